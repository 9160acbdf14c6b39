"""Resolves a name in a condition or a template to the subject that gives its value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

from hookkit.compiler import jsonpath, suggest
from hookkit.compiler.locations import Invalid, unknown
from hookkit.model.plan import Reference
from hookkit.model.vocabulary import Event, Vocabulary
from hookkit.words.keys import TESTS
from hookkit.words.subjects import SUBJECTS


@cache
def fields_of(event: Event) -> dict[str, list[str]]:
    return event.field_values()


@cache
def _first_names(event: Event) -> frozenset[str]:
    return frozenset(field.partition(".")[0] for field in fields_of(event))


def _has_subject(event: Event, name: str) -> bool:
    if name not in SUBJECTS:
        return False
    needs = SUBJECTS[name].needs
    return not needs or event.has("tool") or (needs == "files" and event.has("files"))


def offers(event: Event, name: str) -> bool:
    """Whether the first word of a name can have a value on this event."""
    return name in _first_names(event) or _has_subject(event, name)


def reference(name: str, subject: str, keys: Sequence[str] = ()) -> Reference:
    return {"name": name, "subject": subject, "keys": tuple(keys), "steps": []}


class Names:
    """Knows which names have a value in one part of a rule."""

    def __init__(self, vocabulary: Vocabulary, events: Sequence[str], after_run: bool = False) -> None:
        self.vocabulary = vocabulary
        self.events = {name: vocabulary.events[name] for name in events}
        self.after_run = after_run
        self.groups: set[str | int] = set()  # Of the rule's regexes.
        self.used: set[str] = set()  # The subjects that any part of the rule names.

    def following_run(self) -> Names:
        names = Names(self.vocabulary, list(self.events), after_run=True)
        names.groups, names.used = set(self.groups), self.used
        return names

    def offers(self, name: str) -> bool:
        return any(offers(event, name) for event in self.events.values())

    def resolve(self, words: Sequence[str], others: Iterable[str] = ()) -> Reference:
        """`others` are further names that would have been valid here."""
        first, written = words[0], ".".join(words)
        if first.startswith("$"):
            return _jsonpath(written)
        _require_no_index(words)
        self._require_offered(first, others)
        if not any(_has_subject(event, first) for event in self.events.values()):
            self._require_field(words)
            return reference(written, "field", words)
        if SUBJECTS[first].shape == "named":
            self._require_one_name(words)
        elif len(words) > 1:
            raise unknown("test", words[1], TESTS)
        self.used.add(first)
        return reference(written, first, words[1:])

    def _require_offered(self, name: str, others: Iterable[str]) -> None:
        events = list(self.events.values())
        if self.offers(name):
            return
        elsewhere = [other for other, event in self.vocabulary.events.items() if offers(event, name)]
        advice = [f"these have: {', '.join(elsewhere[:6])}"] if elsewhere else []
        if events[0].has("tool") and name in " ".join(self.vocabulary.input_fields.values()).split():
            advice.append(f"did you mean `tool_input.{name}`?")
        if advice:
            raise Invalid("; ".join([f"{' or '.join(list(self.events)[:3])} has no `{name}`", *advice]))
        valid = {
            word for event in events for word in (*_first_names(event), *SUBJECTS) if offers(event, word)
        }
        raise unknown("field", name, {*valid, *others})

    def _require_field(self, words: Sequence[str]) -> None:
        known = {field for event in self.events.values() for field in fields_of(event)}
        fields = {field for field in known if field.partition(".")[0] == words[0]}
        if len(words) == 1 or ".".join(words) in fields:
            return
        if f"{words[0]}.*" in fields:
            self._require_no_misspelt_test(words)
        elif words[0] in fields or ".".join(words[:2]) in fields:
            raise unknown("test", words[-1], TESTS)
        else:
            raise unknown("field", ".".join(words), fields)

    def _require_no_misspelt_test(self, words: Sequence[str]) -> None:
        """`tool_input.url = { regx = ... }` is also a way to write the field `tool_input.url.regx`."""
        inside_text = words[0] == "tool_input" and words[1] in self.vocabulary.text_fields
        if len(words) > 2 and (inside_text or suggest.is_close(words[-1].lower(), TESTS)):
            raise unknown("test", words[-1], TESTS)

    def _require_one_name(self, words: Sequence[str]) -> None:
        if len(words) == 1:
            raise Invalid(f"`{words[0]}` needs a name, as in `{words[0]}.NAME`")
        if len(words) > 2:
            raise unknown("test", words[2], TESTS)
        if "[" in words[1]:
            raise Invalid(f"`{words[0]}.NAME` takes no index; the filter `head 1` gives a list's first item")
        if words[0] == "session" and words[1] not in self.vocabulary.facts:
            raise unknown("field", ".".join(words), (f"session.{fact}" for fact in self.vocabulary.facts))


def _require_no_index(words: Sequence[str]) -> None:
    """`a[0].b`, `a.0.b` and `a.*.b` would be taken for the names of fields, which no payload has."""
    if words[0] not in SUBJECTS and any(re.fullmatch(r"\d+|\*|[\w-]*\[.*", word) for word in words):
        path = re.sub(r"\.(\d+)\b", r"[\1]", ".".join(words))
        raise Invalid(f"only a JSONPath takes an index or a star: write `'$.{path}'`")


def _jsonpath(text: str) -> Reference:
    steps = jsonpath.compile_path(text)
    keys = [step[1][0] for step in steps if step[0] == "fields" and len(step[1]) == 1]
    if steps and len(keys) == len(steps):
        return reference(text, "field", keys)
    return {**reference(text, "jsonpath"), "steps": steps}
