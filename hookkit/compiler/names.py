"""Resolves a name in a condition or a template to the subject that gives its value."""

from __future__ import annotations

import re
from functools import cache

from hookkit.compiler.places import Invalid, unknown
from hookkit.language.events import EVENTS
from hookkit.language.tool_inputs import INPUT_FIELDS, TEXT_FIELDS
from hookkit.language.words import SCOPED, SUBJECTS, TESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

_ANYWHERE = ("branch", "exists", "env", "state", "session")


@cache
def fields_of(event: str) -> dict[str, list[str]]:
    return EVENTS[event].field_values()


@cache
def _first_names(event: str) -> frozenset[str]:
    return frozenset(field.partition(".")[0] for field in fields_of(event))


def _has_subject(event: str, name: str) -> bool:
    has_files = "file_path" in fields_of(event) or event == "UserPromptSubmit"
    return name in _ANYWHERE or EVENTS[event].has("tool") or (name == "path" and has_files)


def offers(event: str, name: str) -> bool:
    """Whether the first word of a name can have a value on this event."""
    return name in _first_names(event) or (name in SUBJECTS and _has_subject(event, name))


def resolve(names: Sequence[str], events: Sequence[str], others: Iterable[str] = ()) -> tuple[str, Any]:
    """The subject and its key. `others` are further names that would have been valid here."""
    first, written = names[0], ".".join(names)
    if first.startswith("$"):
        return _jsonpath(written)
    _require_no_index(names)
    _require_offered(first, events, others)
    is_subject = first in SUBJECTS and any(_has_subject(event, first) for event in events)
    if not is_subject:
        _require_field(names, events)
        return "field", tuple(names)
    if SUBJECTS[first].shape == "named":
        return first, _named(names)
    if len(names) > 1:
        raise unknown("test", names[1], TESTS)
    return ("scope", first) if first in SCOPED else (first, None)


def _require_no_index(names: Sequence[str]) -> None:
    """`a[0].b`, `a.0.b` and `a.*.b` would be taken for the names of fields, which no payload has."""
    if names[0] not in SUBJECTS and any(re.fullmatch(r"\d+|\*|[\w-]*\[.*", name) for name in names):
        path = re.sub(r"\.(\d+)\b", r"[\1]", ".".join(names))
        raise Invalid(f"only a JSONPath takes an index or a star: write `'$.{path}'`")


def _require_offered(name: str, events: Sequence[str], others: Iterable[str]) -> None:
    if any(offers(event, name) for event in events):
        return
    elsewhere = [event for event in EVENTS if offers(event, name)]
    advice = [f"these have: {', '.join(elsewhere[:6])}"] if elsewhere else []
    if EVENTS[events[0]].has("tool") and any(name in fields.split() for fields in INPUT_FIELDS.values()):
        advice.append(f"did you mean `tool_input.{name}`?")
    if advice:
        raise Invalid("; ".join([f"{' or '.join(events[:3])} has no `{name}`", *advice]))
    valid = {word for event in events for word in (*_first_names(event), *SUBJECTS) if offers(event, word)}
    raise unknown("field", name, {*valid, *others})


def _require_field(names: Sequence[str], events: Sequence[str]) -> None:
    fields = {field for event in events for field in fields_of(event) if field.partition(".")[0] == names[0]}
    if len(names) == 1 or ".".join(names) in fields:
        return
    if f"{names[0]}.*" in fields:
        _require_no_misspelt_test(names)
    elif names[0] in fields or ".".join(names[:2]) in fields:
        raise unknown("test", names[-1], TESTS)
    else:
        raise unknown("field", ".".join(names), fields)


def _require_no_misspelt_test(names: Sequence[str]) -> None:
    """`tool_input.url = { regx = ... }` is also a way to write the field `tool_input.url.regx`."""
    if len(names) > 2:
        import difflib

        inside_text = names[0] == "tool_input" and names[1] in TEXT_FIELDS
        if inside_text or difflib.get_close_matches(names[-1].lower(), TESTS, cutoff=0.85):
            raise unknown("test", names[-1], TESTS)


def _named(names: Sequence[str]) -> str:
    if len(names) == 1:
        raise Invalid(f"`{names[0]}` needs a name, as in `{names[0]}.NAME`")
    if len(names) > 2:
        raise unknown("test", names[2], TESTS)
    if "[" in names[1]:
        raise Invalid(f"`{names[0]}.NAME` takes no index; the filter `head 1` gives a list's first item")
    if names[0] == "session":
        from hookkit.host.session import FACTS

        if names[1] not in FACTS:
            raise unknown("field", ".".join(names), (f"session.{fact}" for fact in FACTS))
    return names[1]


def _jsonpath(text: str) -> tuple[str, Any]:
    from hookkit.compiler.jsonpath import compile_path

    steps = compile_path(text)
    if steps and all(step[0] == "fields" and len(step[1]) == 1 for step in steps):
        return "field", tuple(step[1][0] for step in steps)
    return "jsonpath", steps
