"""Follows a JSONPath that the compiler has turned into steps. A step that does not fit finds nothing."""

from __future__ import annotations

from hookkit.engine.values import as_number
from hookkit.lean import regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Steps = Sequence[tuple[Any, ...]]

_SIDES = {"=": (0,), "==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def find(steps: Steps, start: object) -> list[Any]:
    found = [start]
    for kind, *arguments in steps:
        found = [inner for value in found for inner in _STEPS[kind](value, *arguments)]
    return found


def _children(value: object) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _fields(value: object, names: Sequence[str]) -> list[Any]:
    return [value[name] for name in names if name in value] if isinstance(value, dict) else []


def _indexes(value: object, indexes: Sequence[int]) -> list[Any]:
    return [value[at] for at in indexes if -len(value) <= at < len(value)] if isinstance(value, list) else []


def _descendants(value: object) -> list[Any]:
    found, pending = [], [value]
    while pending:
        found.append(pending.pop())
        pending += reversed(_children(found[-1]))
    return found


def _filter(value: object, comparisons: Sequence[tuple[Steps, str | None, object]]) -> list[Any]:
    return [
        child
        for child in _children(value)
        if all(
            any(_compares(found, operator, wanted) for found in find(steps, child))
            for steps, operator, wanted in comparisons
        )
    ]


def _compares(value: Any, operator: str | None, wanted: Any) -> bool:
    if operator is None:
        return True
    if operator == "=~":
        return isinstance(value, str) and regex.thaw(wanted).search(value) is not None
    if type(wanted) in (int, float):
        value = as_number(value)
    elif type(value) is not type(wanted):
        value = None
    if value is None:
        return operator == "!="
    return (value > wanted) - (value < wanted) in _SIDES[operator]


_STEPS: dict[str, Callable[..., list[Any]]] = {
    "fields": _fields,
    "children": _children,
    "indexes": _indexes,
    "slice": lambda value, *bounds: value[slice(*bounds)] if isinstance(value, list) else [],
    "descendants": _descendants,
    "filter": _filter,
    "union": lambda value, left, right: find(left, value) + find(right, value),
    "length": lambda value: [len(value)] if isinstance(value, (str, list, dict)) else [],
}
