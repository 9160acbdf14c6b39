"""The files that a command reaches without naming each: in folders, from a listing, or by a huge glob."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.inspect.behaviour import copies, listings, operands
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import SOMEWHERE
from hookkit.inspect.workspace import contents
from hookkit.inspect.workspace.contents import Group, Listing
from hookkit.system import files, paths


def reached(command: Command, written: list[str]) -> list[Group]:
    """`written` are the paths that it names and changes."""
    changes = bool(command.name and written)
    whole = changes and operands.has_setting(command, "whole")
    found = list(_huge_globs(command, whole))
    searched = {path for word, start, _ in command.huge_globs for path in start.matching(word)}
    taken = [path for path in written if whole and path not in searched]
    found += [contents.Folder(path) for path in taken if _is_taken_as_folder(command, path)]
    if changes and operands.has_setting(command, "carries"):
        found += [
            contents.Folder(*ends)
            for ends in copies.carried(command.twin or command)
            if files.is_folder(ends[0])
        ]
    if any(SOMEWHERE in path for path in written) or (changes and command.arguments.program.has("lists")):
        found += listings.written_by(command, written, whole)
    return found


def _is_taken_as_folder(command: Command, path: str) -> bool:
    """`rm -r link` takes only the link, and `rm -r link/` what is behind it."""
    if not files.is_folder(path):
        return False
    if files.kind(path) == "d" or operands.has_setting(command, "follows"):
        return True
    slashed = (word for word in command.words[1:] if word.endswith(("/", "/.")) or word == ".")
    return any(path in command.base.matching(word) for word in slashed)


def _huge_globs(command: Command, whole: bool) -> Iterator[Group]:
    for word, start, writes in command.huge_globs:
        fixed = start.path(word).replace("?", "*").replace("[", "*").partition("*")[0]
        root = fixed.rpartition("/")[0] or "/"
        listing = contents.Listing(start.every_match(word), root, writes)
        yield listing
        if whole and writes:
            yield contents.Folder(root, selects=_Within(root, listing).selects)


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
