"""The files that a command reaches without naming each: in folders, through `find`, or by a huge glob."""

from __future__ import annotations

import posix

from hookkit.inspect.shell import operands, places
from hookkit.inspect.shell.command import UNKNOWN
from hookkit.system import files as disk
from hookkit.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.workspace.contents import Folder, Listing


def reached(command: Command, written: list[str]) -> list[Folder | Listing]:
    """`written` are the paths that it names and changes."""
    whole = bool(command.name and written and operands.has_setting(command, "whole"))
    found: list[Folder | Listing] = [*_huge_globs(command, whole)]
    huge = operands.huge_globs(command)
    searched = {path for word, folder, _ in huge for path in places.matching(folder, word)}
    taken = [path for path in written if whole and path not in searched]
    pairs = [(path, path) for path in taken if _is_taken_as_folder(command, path)]
    if command.name and written and operands.has_setting(command, "carries"):
        from hookkit.inspect.shell.operand_readers import carried

        pairs += [pair for pair in carried(command) if disk.is_folder(pair[0])]
    if pairs:
        from hookkit.inspect.workspace.contents import Folder

        found += [Folder(source, target) for source, target in pairs]
    if any(operands.SOMEWHERE in path for path in written):
        found += _found_by_find(command, written, whole)
    return found


def _is_taken_as_folder(command: Command, path: str) -> bool:
    """`rm -r link` takes only the link, and `rm -r link/` what is behind it."""
    try:
        kind = posix.lstat(path).st_mode & 0o170000
    except (OSError, ValueError):
        return False
    if kind != 0o120000 or not disk.is_folder(path):
        return kind == 0o040000
    slashed = (word for word in command.words[1:] if word.endswith(("/", "/.")) or word == ".")
    follows = operands.has_setting(command, "follows")
    return follows or any(path in places.matching(command.base, word) for word in slashed)


def _huge_globs(command: Command, whole: bool) -> Iterator[Folder | Listing]:
    for word, folder, writes in operands.huge_globs(command):
        from hookkit.inspect.workspace.contents import Folder, Listing

        fixed = places.moved(folder, word).replace("?", "*").replace("[", "*").partition("*")[0]
        root = fixed.rpartition("/")[0] or "/"
        yield (listing := Listing(places.every_match(folder, word), root, writes))
        if whole and writes:
            yield Folder(root, selects=_Within(root, listing).selects)


class _Within:
    """Selects what is in any of the listing's paths."""

    def __init__(self, root: str, listing: Listing) -> None:
        self._root, self._listing = root, listing
        self._taken: set[str] = set()

    def selects(self, inside: str) -> bool:
        self._taken = self._taken or set(self._listing.paths)
        path = paths.join(self._root, inside)
        while len(path) > len(self._root) and path not in self._taken:
            path = paths.parent(path)
        return path in self._taken


def _found_by_find(command: Command, written: list[str], whole: bool) -> Iterator[Folder]:
    """`find` hands on a stand-in for what it finds. A command that writes the stand-in writes all that."""
    memo = command.line.memo
    if "finds" not in memo:
        memo["finds"] = [one for one in command.line.commands if one.name == "find"]
    for find in [command] if command.name == "find" else _feeding(command) or memo["finds"]:
        from hookkit.inspect.shell import find_tests, repeaters
        from hookkit.inspect.workspace.contents import Folder

        for root, stand_in in zip(repeaters.find_roots(find.words), repeaters.found_by(find)):
            if UNKNOWN not in root and operands.shown(places.moved(command.base, stand_in)) in written:
                for folder in places.matching(find.base, root):
                    selection = find_tests.Selection(find.words, root, folder, whole)
                    yield Folder(folder, selects=selection.selects)


def _feeding(command: Command) -> list[Command]:
    """The `find` that runs the command, or that writes to the `xargs` that does."""
    while command.wrapper:
        command = command.wrapper[0]
        for source in (command, command.stdin):
            if source and not isinstance(source, str) and source.name == "find":
                return [source]
    return []
