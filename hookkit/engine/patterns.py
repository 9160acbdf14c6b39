"""The pattern of a test, finished for this call. It is None if its template lacks a value."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands import pattern as command_patterns
from hookkit.inspect.commands import pattern_text
from hookkit.inspect.workspace import patterns as path_patterns
from hookkit.model.plan import Condition, Test
from hookkit.model.view import View
from hookkit.words import templates

KINDS = ("command", "path", "template")


def command(test: Test, view: View) -> command_patterns.CommandPattern | None:
    if test[0] == "template" and (text := templates.render_pattern(test[1], view, command_patterns.escape)):
        return view.context.memo.once(("command", text), pattern_text.parse, text)
    return test[1] if test[0] == "command" else None


def path(test: Test, view: View) -> path_patterns.PathPattern | None:
    if test[0] == "template" and (text := templates.render_pattern(test[1], view, wildcard.escape)):
        return view.context.memo.once(("path", text), path_patterns.parse, text)
    return test[1] if test[0] == "path" else None


def glob(test: Test, view: View) -> str | None:
    if test[0] == "template":
        return templates.render_pattern(test[1], view, wildcard.escape)
    return test[1] if test[0] == "glob" else None


def is_strict(condition: Condition, view: View) -> bool:
    """Whether the condition wins an approval, or an exemption from a guard."""
    if condition["required"]:
        return view.rule["allows"]
    return view.rule["guards"] and not view.rule["allows"]
