"""Compiles `show`, a cell of the row above the prompt."""

from __future__ import annotations

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.compiler.names import Names, reference
from hookkit.compiler.templates import compile_template
from hookkit.model.plan import Condition, Show
from hookkit.words.cells import COLORS, LINES, STATUS_PARTS


def compile_show(value: object, location: Location, names: Names, is_button: bool) -> Show:
    table = shapes.table("show", {"text": value} if isinstance(value, str) else value, 'show.text = "..."')
    shapes.known_keys(table, ("text", "status", "color", "line"), location)
    if ("text" in table) == ("status" in table):
        raise Invalid("`show` needs one of `show.text` and `show.status`")
    show: Show = {"text": "", "status": "", "color": "", "line": 1, "is_button": is_button}
    with location / "text":
        show["text"] = compile_template(shapes.text("show.text", table.get("text", "")), names)
    with location / "status":
        show["status"] = _one_of("status", table, STATUS_PARTS)
    with location / "color":
        show["color"] = _one_of("color", table, COLORS)
        if show["color"] and is_button:
            raise Invalid("a button has no color of its own")
    line = table.get("line", 1)
    if type(line) is int and 1 <= line <= LINES:
        show["line"] = line
    else:
        (location / "line").error(f"`show.line` takes a whole number from 1 to {LINES}")
    return show


def _one_of(key: str, table: shapes.Table, valid: tuple[str, ...]) -> str:
    value = shapes.text(f"show.{key}", table.get(key, ""))
    if key in table and value not in valid:
        raise unknown(key, value, valid)
    return value


def is_pressed(rule_key: str) -> Condition:
    """Holds on a press of that rule's button."""
    button = reference("button", "field", ["button"])
    return {**button, "filters": [], "required": True, "kind": "value", "tests": [("is", rule_key, False)]}
