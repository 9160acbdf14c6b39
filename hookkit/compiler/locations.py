"""Where a key stands in a rules file, and the problems found there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Union

from hookkit.compiler import suggest

Keys = tuple[Union[str, int], ...]

_STRING = r"""'''.*?'{3,5}|\"\"\"(?:[^\\]|\\.)*?"{3,5}|'[^'\n]*'|"(?:[^"\\\n]|\\.)*\""""
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}\n=]", re.DOTALL)
_DEPTHS = {"[": 1, "{": 1, "]": -1, "}": -1}
_KEY = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|([\w-]+)""")


class Problem:
    def __init__(self, file: str, line: int, text: str) -> None:
        self.file = file
        self.line = line
        self.text = text

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.text}" if self.line else f"{self.file}: {self.text}"


class Document:
    """One rules file. tomli keeps no positions, so they are worked out here when one is asked for."""

    def __init__(self, name: str, text: str, errors: list[Problem]) -> None:
        self.name = name
        self.text = text
        self.errors = errors
        self._lines: dict[Keys, int] | None = None
        self._reported: set[tuple[Keys, str]] = set()

    def line_of(self, keys: Keys) -> int:
        if self._lines is None:
            self._lines = {}
            for found, line in self._statements():
                while found and found not in self._lines:
                    self._lines[found], found = line, found[:-1]
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return self._lines.get(keys, 1)

    def _statements(self) -> Iterator[tuple[Keys, int]]:
        table: Keys = ()
        rules = -1
        line, counted, start, depth, in_value = 1, 0, 0, 0, False
        for token in _TOKEN.finditer(self.text):
            mark = token[0]
            depth += _DEPTHS.get(mark, 0)
            if mark == "\n" and not depth:
                start, in_value = token.end(), False
            elif mark in ("=", "]") and not depth and not in_value:
                keys = _keys(self.text[start : token.start()])
                line, counted, in_value = line + self.text.count("\n", counted, start), start, True
                if mark == "]":
                    rules += keys == ("rule",)
                    table = ("rule", rules, *keys[1:]) if keys[:1] == ("rule",) else keys
                yield (table if mark == "]" else table + keys), line

    def report(self, keys: Keys, text: str) -> None:
        if (keys, text) not in self._reported:
            self._reported.add((keys, text))
            self.errors.append(Problem(self.name, self.line_of(keys), text))


@cache
def _keys(written: str) -> Keys:
    return tuple("".join(key) for key in _KEY.findall(written))


class Invalid(Exception):
    """Raised inside `with location:`, which reports it and goes on, so that one run finds every error."""


def unknown(what: str, name: str, valid: Iterable[str]) -> Invalid:
    return Invalid(f"unknown {what} `{name}`{suggest.hint(name, valid)}")


class Location:
    def __init__(self, document: Document, keys: Keys = ()) -> None:
        self.document = document
        self.keys = keys

    def __truediv__(self, key: str | int) -> Location:
        return Location(self.document, (*self.keys, key))

    def __enter__(self) -> Location:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, (Invalid, RecursionError)):
            self.error(str(error) if isinstance(error, Invalid) else "this is nested too deeply")
            return True
        return False

    def __str__(self) -> str:
        return f"{self.document.name}:{self.document.line_of(self.keys)}"

    def error(self, text: str) -> None:
        self.document.report(self.keys, text)

    def warning(self, text: str) -> Problem:
        return Problem(self.document.name, self.document.line_of(self.keys), text)
