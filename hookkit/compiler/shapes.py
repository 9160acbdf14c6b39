"""Checks that a TOML value is of the kind that its key takes."""

from __future__ import annotations

from collections.abc import Collection

from hookkit.compiler import durations
from hookkit.compiler.locations import Invalid, Location, unknown

Table = dict[str, object]

_KINDS = {
    bool: "true or false",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a table",
}


def wrong(key: str, wanted: str, value: object) -> Invalid:
    return Invalid(f"`{key}` takes {wanted}, not {_KINDS.get(type(value), 'a date or time')}")


def text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(key, "text in quotes", value)
    return value


def flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong(key, "true or false, without quotes", value)
    return value


def table(key: str, value: object, example: str) -> Table:
    if not isinstance(value, dict):
        raise wrong(key, f"keys of its own, as in `{example}`", value)
    if not value:
        raise Invalid(f"`{key}` is empty")
    return value


def listed(key: str, value: object) -> list[object]:
    """One value or a list of them."""
    if value == []:
        raise Invalid(f"`{key}` is an empty list")
    return value if isinstance(value, list) else [value]


def texts(key: str, value: object) -> list[str]:
    return [text(key, item) for item in listed(key, value)]


def seconds(key: str, value: object) -> float:
    try:
        return durations.seconds(value)
    except ValueError as error:
        raise Invalid(f"`{key}`: {error}") from None


def known_keys(values: Table, valid: Collection[str], location: Location) -> None:
    for key in values:
        if key not in valid:
            (location / key).error(str(unknown("key", key, valid)))
