"""The filters of `{{ value | filter }}`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from hookkit.errors import HookkitError
from hookkit.inspect import wildcard
from hookkit.inspect.commands import escapes
from hookkit.model.plan import FilterUse
from hookkit.system import json, paths
from hookkit.words import redact, sums
from hookkit.words.values import as_text, elements, shown


class Filter:
    """
    `takes` is what follows its name.
    `work` is given the value, the filter as it is written, and the value of its operand.
    `regexes` gives those that the compiler prepares for it.
    """

    def __init__(
        self,
        takes: Literal["nothing", "number", "operand", "text", "field"],
        work: Callable[[object, FilterUse, object], object],
        regexes: Callable[[], Sequence[str]] = tuple,
        takes_missing: bool = False,
    ) -> None:
        self.takes = takes
        self.work = work
        self.regexes = regexes
        self.takes_missing = takes_missing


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


def _items(value: object) -> list[object]:
    """A text's items are its lines, less the blank ones."""
    if isinstance(value, str):
        return [line.removesuffix("\r") for line in value.split("\n") if line.strip()]
    if isinstance(value, (list, dict)):
        return list(value)
    return [] if value is None else [value]


def _count(value: object) -> int:
    if isinstance(value, str) and value:
        return value.removesuffix("\n").count("\n") + 1
    return len(_items(value))


def _matching(value: object, pattern: wildcard.Wildcard) -> list[object]:
    return [item for item in _items(value) if wildcard.matches(pattern, as_text(item))]


def _parse(value: object, field: str) -> object:
    try:
        found = json.loads(value.removeprefix("\ufeff")) if isinstance(value, str) else value
    except ValueError as error:
        raise HookkitError(f"`parse` needs JSON: {error}") from None
    for key in filter(None, field.split(".")):
        if isinstance(found, list) and key.isdecimal():
            found = found[int(key)] if int(key) < len(found) else None
        elif isinstance(found, list):
            found = elements([json.table(item).get(key) for item in elements(found)])
        else:
            found = json.table(found).get(key)
    return found


def _join(value: object, gap: str) -> str:
    return gap.replace("\\n", "\n").replace("\\t", "\t").join(map(as_text, _items(value)))


FILTERS = {
    "head": Filter("number", lambda value, use, _: _lines(value, slice(use["number"]))),
    "tail": Filter("number", lambda value, use, _: _tail(value, use["number"])),
    "cut": Filter("number", lambda value, use, _: shown(value)[: use["number"]]),
    "name": Filter("nothing", lambda value, *_: _each(value, paths.name)),
    "stem": Filter("nothing", lambda value, *_: _each(value, _stem)),
    "dir": Filter("nothing", lambda value, *_: _each(value, _folder)),
    "json": Filter("nothing", lambda value, *_: json.dumps(value, ascii_only=False)),
    "quote": Filter("nothing", lambda value, *_: _quote(value)),
    "raw": Filter("nothing", lambda value, *_: value),
    "redact": Filter(
        "nothing", lambda value, use, _: redact.redact(value, use["regexes"]), lambda: redact.sources()
    ),
    "default": Filter(
        "text", lambda value, use, _: use["text"] if value in (None, "", []) else value, takes_missing=True
    ),
    "lines": Filter("nothing", lambda value, *_: _items(value)),
    "matching": Filter("text", lambda value, use, _: _matching(value, wildcard.parse(use["text"]))),
    "parse": Filter("field", lambda value, use, _: _parse(value, use["text"])),
    "count": Filter("nothing", lambda value, *_: _count(value), takes_missing=True),
    "join": Filter("text", lambda value, use, _: _join(value, use["text"])),
    "plus": Filter("operand", lambda value, _, other: sums.add(value, other, 1), takes_missing=True),
    "minus": Filter("operand", lambda value, _, other: sums.add(value, other, -1), takes_missing=True),
}
