"""Writes a rule as a person would."""

from __future__ import annotations

import json

from hookkit.system.json import JsonObject


def rule(table: JsonObject) -> str:
    """The keys of `table` are dotted, and need no quotes."""
    return "[[rule]]\n" + "".join(f"{key} = {_value(value)}\n" for key, value in table.items())


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(inner)}" for key, inner in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, str) and not any(
        letter < " " or letter == "\x7f" for letter in value.replace("\n", "")
    ):
        if "\n" in value and "'''" not in value:
            return f"'''\n{value}'''"
        if "\\" in value and "'''" not in value:
            return f"'''{value}'''" if "'" in value else f"'{value}'"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
