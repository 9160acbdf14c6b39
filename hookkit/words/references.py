"""Reads what a name in a condition or a template stands for."""

from __future__ import annotations

from hookkit.model.plan import Reference
from hookkit.model.view import View
from hookkit.words import jsonpath, subjects, values


def read(reference: Reference, view: View) -> list[object]:
    """A missing value is an empty list. A field or a JSONPath can find several."""
    if reference["subject"] == "field":
        return _field(view, reference["keys"])
    if reference["subject"] == "jsonpath":
        return jsonpath.find(reference["steps"], view.request.payload)
    subject = subjects.ALL[reference["subject"]]
    if reference["name"] in view.context.given and not subject.each and subject.shape != "paths":
        value = view.context.given[reference["name"]]
    else:
        value = subject.read(view, reference["keys"])
    return [] if value is None else [value]


def _field(view: View, keys: tuple[str, ...]) -> list[object]:
    # A rewrite's templates see the input as earlier rewrites left it.
    found: list[object] = [view.tool_input if keys[0] == "tool_input" else view.request.payload.get(keys[0])]
    for key in keys[1:]:
        found = [value.get(key) for value in values.elements(found) if isinstance(value, dict)]
    return [value for value in found if value is not None]
