"""What a command prints, where the line itself tells."""

from __future__ import annotations

from hookkit.inspect.commands import escapes
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.workspace import branch

_MOST_OUTPUT = 1 << 24


def of(source: Command | str | None) -> str:
    """The text that `source` is or prints."""
    while source is not None and not isinstance(source, str):
        if source.name != "tee" and source.words not in (["cat"], ["cat", "-"]):
            return _printed(source)
        source = source.stdin
    return UNKNOWN if source is None else source


def _printed(command: Command) -> str:
    name, words = command.name, command.words[1:]
    if any(writes for _, writes in command.redirections):
        return UNKNOWN
    if name == "echo":
        return _echo(words, decodes=command.is_zsh)
    if name == "print":
        return _print(words)
    if name == "printf" and words:
        return _printf((words[1:] or [""]) if words[0] == "--" else words)
    if name == "pwd":
        return command.place.folder
    if name == "mktemp":
        return _mktemp(command)
    if (name == "which" and len(words) == 1) or (name == "command" and words[:-1] == ["-v"]):
        return f"{UNKNOWN}/{words[-1]}"
    if (
        command.words == ["git", "rev-parse", "--show-toplevel"]
        and command.place.is_local
        and UNKNOWN not in command.place.folder
    ):
        return branch.top_level(command.place.folder) or UNKNOWN
    return UNKNOWN


def _mktemp(command: Command) -> str:
    """A stand-in for the new name, in its folder."""
    arguments = command.arguments
    folders = arguments.given("-p", "--tmpdir")
    if arguments.operands and not arguments.has("-t", "-p", "--tmpdir"):
        return arguments.operands[0].partition("XXX")[0] + UNKNOWN
    return f"{folders[-1] if folders else '/tmp'}/tmp.{UNKNOWN}"


def _echo(words: list[str], decodes: bool) -> str:
    texts = (at for at, word in enumerate(words) if word[:1] != "-" or word[1:].strip("neE"))
    count = next(texts, len(words))
    text = " ".join(words[count:]) + "\n"
    flags = "".join(words[:count])
    return escapes.decode(text) if "e" in flags or (decodes and "E" not in flags) else text


def _print(words: list[str]) -> str:
    count = next((at for at, word in enumerate(words) if not word.startswith("-")), len(words))
    flags = set("".join(words[:count]))
    text = ("\n" if "l" in flags else " ").join(words[count:]) + "\n"
    if not flags <= set("-lnr"):
        return UNKNOWN
    return text if "r" in flags else escapes.decode(text)


def _printf(words: list[str]) -> str:
    pieces, values = escapes.decode(words[0]).replace("%b", "%s").split("%s"), words[1:]
    if "%" in "".join(pieces) or len(words[0]) * len(words) > _MOST_OUTPUT:
        return UNKNOWN
    slots = len(pieces) - 1
    if not slots:
        return pieces[0]
    values += [""] * (-len(values) % slots if values else slots)
    rounds = (values[at : at + slots] + [""] for at in range(0, len(values), slots))
    return "".join([piece + value for filling in rounds for piece, value in zip(pieces, filling)])
