"""Follows a JSONPath that the compiler has turned into steps. A step that does not fit finds nothing."""

from __future__ import annotations

from hookkit.model.plan import Comparison, PathStep
from hookkit.system import regex
from hookkit.words.values import as_number

_SIDES = {"=": (0,), "==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def find(steps: list[PathStep], start: object) -> list[object]:
    found = [start]
    for step in steps:
        found = [inner for value in found for inner in _follow(step, value)]
    return found


def _follow(step: PathStep, value: object) -> list[object]:
    if step[0] == "children":
        return _children(value)
    if step[0] == "descendants":
        return _descendants(value)
    if step[0] == "filter":
        return [child for child in _children(value) if all(_holds(test, child) for test in step[1])]
    if step[0] == "union":
        return find(step[1], value) + find(step[2], value)
    if step[0] == "fields" and isinstance(value, dict):
        return [value[name] for name in step[1] if name in value]
    if step[0] == "indexes" and isinstance(value, list):
        return [value[at] for at in step[1] if -len(value) <= at < len(value)]
    if step[0] == "slice" and isinstance(value, list):
        return value[step[1] : step[2] : step[3]]
    if step[0] == "length" and isinstance(value, (str, list, dict)):
        return [len(value)]
    return []


def _children(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _descendants(value: object) -> list[object]:
    found, pending = [], [value]
    while pending:
        found.append(pending.pop())
        pending += reversed(_children(found[-1]))
    return found


def _holds(comparison: Comparison, child: object) -> bool:
    return any(_compares(comparison, value) for value in find(comparison[0], child))


def _compares(comparison: Comparison, value: object) -> bool:
    _, operator, wanted = comparison
    if operator is None:
        return True
    if isinstance(wanted, tuple):
        return isinstance(value, str) and regex.thaw(wanted).search(value) is not None
    if isinstance(wanted, str):
        if isinstance(value, str):
            return (value > wanted) - (value < wanted) in _SIDES[operator]
    elif wanted is not None:
        number = as_number(value)
        if isinstance(wanted, bool):
            number = value if isinstance(value, bool) else None
        if number is not None:
            return (number > wanted) - (number < wanted) in _SIDES[operator]
    return operator == "!="
