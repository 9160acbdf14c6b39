"""Finishes a test that holds a template. What the template inserts is literal."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.errors import HookkitError
from hookkit.inspect import wildcard
from hookkit.model.plan import Template, ValueTest
from hookkit.model.view import View
from hookkit.system import regex
from hookkit.words import templates, values


def finish(template: Template, sample: ValueTest, view: View) -> list[ValueTest]:
    """One test for each item of a list that stands alone, and none if a value is missing or empty."""
    if sample[0] == "wildcard":
        return [("wildcard", wildcard.parse(text)) for text in _texts(template, view, wildcard.escape)]
    if sample[0] == "regex":
        sources, ignores_case = _texts(template, view, _in_regex), regex.ignores_case(sample[1])
        return [
            (
                "regex",
                *view.context.memo.once(("regex", source, ignores_case), regex.freeze, source, ignores_case),
            )
            for source in sources
        ]
    texts = _texts(template, view, str)
    if sample[0] == "contains" or sample[0] == "is":
        return [(sample[0], text.lower() if sample[2] else text, sample[2]) for text in texts]
    if sample[0] == "above" or sample[0] == "below" or sample[0] == "every":
        return [(sample[0], _number(sample[0], text)) for text in texts]
    return []


def _texts(template: Template, view: View, escape: Callable[[str], str]) -> list[str]:
    if slot := templates.lone_slot(template):
        items = map(values.as_text, values.elements(templates.values_of(slot, view)))
        return [escape(item) for item in items if item]
    text = templates.render_pattern(template, view, escape)
    return [text] if text else []


def _in_regex(text: str) -> str:
    return "".join(character if character.isalnum() else "\\" + character for character in text)


def _number(test: str, text: str) -> float:
    if (number := values.as_number(text)) is None:
        raise HookkitError(f"the template in `{test}` gave no number")
    return number
