"""The filters of `{{ value | filter }}`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from hookkit.inspect.commands import escapes
from hookkit.model.plan import FilterUse
from hookkit.system import json, paths
from hookkit.words import redact
from hookkit.words.values import as_text, shown


class Filter:
    """`takes` is what follows its name. `regexes` gives those that the compiler prepares for it."""

    def __init__(
        self,
        takes: Literal["nothing", "number", "text"],
        work: Callable[[object, FilterUse], object],
        regexes: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self.takes = takes
        self.work = work
        self.regexes = regexes


def apply(uses: Sequence[FilterUse], value: object) -> object:
    for use in uses:
        if value is not None or use["name"] == "default":
            value = FILTERS[use["name"]].work(value, use)
    return value


def _lines(value: object, which: slice) -> object:
    if isinstance(value, list):
        return value[which]
    return "\n".join(as_text(value).splitlines()[which])


def _tail(value: object, count: int) -> object:
    return _lines(value, slice(-count, None) if count else slice(0))


def _each(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, list):
        return [change(as_text(item)) for item in value]
    return change(as_text(value))


def _stem(path: str) -> str:
    name = paths.name(path)
    return name.rpartition(".")[0] or name


def _folder(path: str) -> str:
    """In the form that `path` has."""
    return paths.parent(path) if paths.from_value(path) == path else paths.native(paths.parent(path))


def _quote(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_quote, value))
    return escapes.quoted(as_text(value))


FILTERS = {
    "head": Filter("number", lambda value, use: _lines(value, slice(use["number"]))),
    "tail": Filter("number", lambda value, use: _tail(value, use["number"])),
    "cut": Filter("number", lambda value, use: shown(value)[: use["number"]]),
    "name": Filter("nothing", lambda value, _: _each(value, paths.name)),
    "stem": Filter("nothing", lambda value, _: _each(value, _stem)),
    "dir": Filter("nothing", lambda value, _: _each(value, _folder)),
    "json": Filter("nothing", lambda value, _: json.dumps(value, ascii_only=False)),
    "quote": Filter("nothing", lambda value, _: _quote(value)),
    "raw": Filter("nothing", lambda value, _: value),
    "redact": Filter(
        "nothing", lambda value, use: redact.redact(value, use["regexes"]), lambda: redact.sources()
    ),
    "default": Filter("text", lambda value, use: use["text"] if value in (None, "", []) else value),
}
