"""Reads the `*** Begin Patch` format, in which one call adds, changes, moves and deletes many files."""

from __future__ import annotations

from typing import Literal

Kind = Literal["add", "update", "delete"]

_MOVE = "*** Move to:"
_HEADERS: dict[str, Kind] = {
    "*** Add File:": "add",
    "*** Update File:": "update",
    "*** Delete File:": "delete",
    _MOVE: "update",
}


class Change:
    """What happens to one file. A move is two: the old name is deleted, and the new one updated."""

    def __init__(self, kind: Kind, header: str, path: str, line: int) -> None:
        self.kind = kind
        self.header = header
        self.path = path
        self.line = line
        self.added: dict[int, str] = {}  # By the number of the patch's line.
        self.removed: list[str] = []

    def new_text(self) -> str:
        text = "\n".join(self.added.values())
        return text + "\n" if self.kind == "add" and self.added else text


class Patch:
    """It refuses nothing: a line that an agent might take for a header is one."""

    def __init__(self, text: str) -> None:
        self._lines: list[str | None] = list(text.split("\n"))
        self.changes: list[Change] = []
        for number, line in enumerate(text.split("\n")):
            self._read(number, line.removesuffix("\r"))

    def _read(self, number: int, line: str) -> None:
        current = self.changes[-1] if self.changes else None
        if current and line.startswith("+"):
            current.added[number] = line[1:]
        elif current and line.startswith("-"):
            current.removed.append(line[1:])
        elif current and line.startswith(" ") and current.kind == "update" and number > current.line + 1:
            return  # An unchanged line, whatever it holds.
        else:
            start, colon, path = line.strip().partition(":")
            if (header := start + colon) in _HEADERS:
                if current and header == _MOVE and not (current.added or current.removed):
                    current.kind = "delete"
                self.changes.append(Change(_HEADERS[header], header, path.strip(), number))

    def set_path(self, change: Change, path: str) -> bool:
        """False if a patch cannot say that."""
        self._lines[change.line] = f"{change.header} {path}"
        return path == path.strip() and len(path.splitlines()) == 1

    def set_text(self, change: Change, text: str) -> bool:
        """False if the new lines lie in several places, and it is not clear which goes where."""
        numbers = list(change.added)
        lines = (text.removesuffix("\n") if change.kind == "add" else text).split("\n")
        if len(lines) == len(numbers):
            for number, line in zip(numbers, lines):
                self._lines[number] = "+" + line
            return True
        if not numbers or numbers[-1] - numbers[0] >= len(numbers):
            return False
        self._lines[numbers[0] : numbers[-1] + 1] = [None] * len(numbers)
        self._lines[numbers[0]] = "+" + "\n+".join(lines)
        return True

    def text(self) -> str:
        return "\n".join(line for line in self._lines if line is not None)
