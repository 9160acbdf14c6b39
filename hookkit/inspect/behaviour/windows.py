"""The files of Windows' own programs."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command, Named


def robocopy(command: Command, operands: list[str], writes: bool) -> Named:
    """`robocopy FROM TO [NAMES]`. `writes` is about what it takes."""
    arguments = command.arguments
    end = min((at for _, _, _, at in arguments.flags if at > 2), default=len(command.words))
    before = [word for word, at in zip(arguments.operands, arguments.positions) if at < end]
    names = ["/" + name for name in before[2:]] or [""]
    ends = zip(operands, (writes, True))
    return [(folder + name, is_written) for folder, is_written in ends for name in names]
