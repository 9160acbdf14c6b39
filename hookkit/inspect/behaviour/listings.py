"""Names that one command lists and another is handed. A stand-in goes in their place until a rule asks."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.inspect.behaviour import find, git, listers
from hookkit.inspect.commands import place
from hookkit.inspect.commands.command import Command, Found, Line
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.programs import table
from hookkit.inspect.workspace.contents import Folder

# Those whose functions a row may name after `lists=`.
MODULES = {"find": find, "git": git, "listers": listers}
_KEEPING_ALL = ("sort", "uniq", "tac", "cat")


def printed_by(source: Command | str | None) -> list[str]:
    """Empty if it is no list of names."""
    while isinstance(source, Command) and _passes_on(source):
        source = source.stdin
    return [stand_in for stand_in, _ in _found(source) if stand_in] if isinstance(source, Command) else []


def fed_to(command: Command) -> list[str]:
    """Through a pipe, or by `< <(...)`."""
    writers = [pipe.writer for pipe in command.sources if pipe.is_file and command.stdin == UNKNOWN]
    return printed_by(writers[-1] if writers else command.stdin)


def written_by(command: Command, written: list[str], whole: bool) -> Iterator[Folder]:
    """A command that writes a stand-in writes all that it stands for. An empty one is always written."""
    own = _found(command)
    for stand_in, folders in own or command.line.once("listed", _all_found, command.line):
        is_written = place.shown(command.base.path(stand_in)) in written if stand_in else bool(own)
        if folders and is_written:
            yield from folders(whole)


def _passes_on(command: Command) -> bool:
    has_only_flags = all(word.startswith("-") for word in command.words[1:])
    return command.name == "tee" or (command.name in _KEEPING_ALL and has_only_flags)


def _all_found(line: Line) -> list[Found]:
    return [one for command in line.commands if command.place.is_local for one in _found(command)]


def _found(command: Command) -> list[Found]:
    if command.name != "git" and not table.program(command.name or "").has("lists"):
        return []  # Its options need not be read.
    found: list[Found] = []
    for lister in command.arguments.program.listed("lists"):
        module, _, function = lister.partition(".")
        found += getattr(MODULES[module], function)(command)
    return found
