"""Puts a `rewrite` back into the agent's own terms."""

from __future__ import annotations

from collections.abc import Mapping

from hookkit.hosts.translation import patches
from hookkit.hosts.translation.calls import Calls
from hookkit.system import json

_READ_ONLY = ("urls",)  # hookkit made it out of another field.


def own_input(calls: Calls, inputs: Mapping[int, json.JsonObject]) -> object:
    """`inputs` has the new input of each call, by its number. None if the tool cannot take them.

    A field that the tool lacks, such as a timeout, is left out.
    """
    if calls.tool is None:
        return inputs[0]
    changed = {number: _changes(calls.each[number]["tool_input"], new) for number, new in inputs.items()}
    found = dict(json.table(calls.own_input))
    if calls.patch is not None:
        text = patches.rewritten(calls.patch, changed)
        return {**found, calls.tool.patch: text} if text and found else text
    own_fields = calls.tool.own_fields()
    for number, fields in changed.items():
        for name in fields.keys() & own_fields:
            own = own_fields[name]
            if own in _READ_ONLY:
                return None
            if name == calls.listed:
                found[own] = [*found[own][:number], fields[name], *found[own][number + 1 :]]
            else:
                found[own] = fields[name]
    return found


def _changes(old: json.JsonObject, new: json.JsonObject) -> json.JsonObject:
    return {name: value for name, value in new.items() if old.get(name) != value}
