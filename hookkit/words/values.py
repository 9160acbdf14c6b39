"""How any value reads as text, as a number and as a truth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hookkit.system import json


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ascii_only=False)


def as_number(value: object) -> float | None:
    if isinstance(value, str):
        text = value.strip()
        if not 0 < len(text) < 100 or text.strip("0123456789+-.eE"):
            return None
        try:
            return int(text) if text.lstrip("+-").isdigit() else float(text)
        except ValueError:
            return None
    return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def as_truth(value: object) -> bool:
    if isinstance(value, str):
        return bool(value) and value[:6].lower() != "false" and as_number(value) != 0
    return bool(value)


def shown(value: object) -> str:
    """A list's items stand between commas, so one that holds a comma is put in quotes."""
    if not isinstance(value, list):
        return as_text(value)
    return ", ".join(map(_as_item if len(value) > 1 else as_text, value))


def _as_item(value: object) -> str:
    return json.dumps(value, ascii_only=False) if isinstance(value, str) and "," in value else as_text(value)


def single(values: list[object]) -> object:
    """Several values are a list, and none is None."""
    return values[0] if len(values) == 1 else values or None


def merged(old: object, new: Mapping[str, object]) -> dict[str, object]:
    result = dict(json.table(old))
    for name, value in new.items():
        result[name] = merged(result.get(name), value) if isinstance(value, dict) else value
    return result


def elements(values: Sequence[object]) -> list[object]:
    """`values` with each list replaced by what is in it, and nulls left out."""
    found: list[object] = []
    for value in values:
        if isinstance(value, list):
            found += elements(value)
        elif value is not None:
            found.append(value)
    return found
