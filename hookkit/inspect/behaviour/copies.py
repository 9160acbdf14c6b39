"""What a copy or a move reads, and where each of its files arrives."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command, Named
from hookkit.system import files as disk
from hookkit.system import paths


def files(command: Command, operands: list[str], writes: bool) -> Named:
    """`writes` is about the sources. The target is always written."""
    arguments = command.arguments
    if command.name == "install" and "-d" in arguments.names:
        return [(word, True) for word in operands]
    sources, target = _ends(command, operands)
    if target is None:
        return [(word, writes) for word in operands]
    named = [(word, writes) for word in sources]
    if command.name in ("scp", "rsync"):
        named = [(word, writes) for word in sources if not _is_remote(word)]
        if _is_remote(target):
            return named
    return named + [(word, True) for _, word in _landings(command, sources, target)]


def carried(command: Command) -> list[tuple[str, str]]:
    """Each path that a copy or a move takes, and the path at which it arrives."""
    arguments = command.arguments
    sources, target = _ends(command, arguments.operands[arguments.levels :])
    if target is None or _is_remote(target):
        return []
    return [(path, command.base.path(word)) for path, word in _landings(command, sources, target)]


def _ends(command: Command, operands: list[str]) -> tuple[list[str], str | None]:
    if folders := command.arguments.given("-t", "--target-directory"):
        return operands, folders[-1] + "/"
    return (operands[:-1], operands[-1]) if len(operands) > 1 else (operands, None)


def _landings(command: Command, sources: list[str], target: str) -> list[tuple[str, str]]:
    found = [(word, path) for word in sources for path in command.base.matching(word)]
    is_folder = len(found) > 1 or target.endswith("/") or disk.is_folder(command.base.path(target))
    landings = []
    for word, path in found:
        goes_inside = is_folder and paths.name(word) != "."
        if command.name == "rsync":
            goes_inside = (is_folder or disk.is_folder(path)) and paths.name(word) != "." and word[-1:] != "/"
        if command.name == "ditto":
            goes_inside = goes_inside and not disk.is_folder(path)
        elif command.arguments.has("-T", "--no-target-directory"):
            goes_inside = False
        landings.append((path, f"{target}/{paths.name(path)}" if goes_inside else target))
    return landings


def _is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0]
