"""Compares the paths in a command with those that a pattern names."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.place import MOST_MATCHES, UNKNOWN
from hookkit.inspect.wildcard import Wildcard
from hookkit.inspect.workspace import letter_case
from hookkit.system import files, paths


def names_path(command: Command, word: str, wanted: str) -> bool:
    """Whether the operand `word` is the absolute or `~` path `wanted`, however it is spelt."""
    line = command.line
    if not word or UNKNOWN in word:
        return False
    if wanted.startswith("~"):
        wanted = line.home + wanted[1:]
    named = line.once(("operand", command, word), _operand_spellings, command, word)
    meant = _spellings(command, wanted)
    if not named.isdisjoint(meant):
        return True
    alike = [path for path in named if path.lower() in map(str.lower, meant)]
    return command.place.is_local and any(letter_case.is_ignored(path) for path in alike)


def _operand_spellings(command: Command, word: str) -> set[str]:
    path = paths.join(command.base.folder, word)
    return set() if UNKNOWN in path else _spellings(command, path)


def _spellings(command: Command, path: str) -> set[str]:
    """As it is written, and where its links lead."""
    return {command.line.once(("normal", path), paths.normalize, path), _resolved(command, path)}


def _resolved(command: Command, path: str) -> str:
    if not command.place.is_local:
        return path
    once = command.line.once
    return once(("resolved", path), paths.resolve, path, once("no links", set[str]))


def seen_from(project: str, command: Command) -> Command:
    """The command, as it would be judged if another checkout were the one in use."""
    line = Line(command.line.text, command.line.home, project)
    line.commands, line.once = command.line.commands, command.line.once
    copy = object.__new__(type(command))
    copy.__dict__ = {**command.__dict__, "line": line}
    copy.twin = command.twin and seen_from(project, command.twin)
    return copy


def folders_named(command: Command) -> list[str]:
    """Where a local command runs, and each of its words that is a path, with no glob expanded."""
    base = command.base
    words = [
        word
        for word in (command.twin or command).words
        if "/" in word or files.is_folder(f"{base.folder}/{word}")
    ]
    named = [base.folder, *map(base.path, words[:MOST_MATCHES])]
    return [_resolved(command, path) for path in named if UNKNOWN not in path]


def is_program(command: Command, wanted: Wildcard) -> bool:
    """Whether the program's path matches. A relative pattern starts at the project."""
    path = command.place.program_path(command.words[0])
    if UNKNOWN in path:
        return False
    spellings = [path, _resolved(command, path)]
    roots = [(command.line.home, "~/")]
    if command.place.is_local:
        roots.append((command.line.project, "./"))
    for root, prefix in roots:
        for folder in (root.rstrip("/") + "/", _resolved(command, root) + "/"):
            spellings += [prefix + one[len(folder) :] for one in spellings[:2] if one.startswith(folder)]
    return any(wildcard.matches(wanted, spelling) for spelling in spellings)
