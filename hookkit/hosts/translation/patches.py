"""A patch as a `Write` or an `Edit` for each of its files, and back."""

from __future__ import annotations

from collections.abc import Mapping

from hookkit.inspect.patch import Change, Patch
from hookkit.system import json, paths


def calls(text: str, cwd: str, is_over: bool) -> list[json.JsonObject]:
    found = [_call(change, cwd, is_over) for change in Patch(text).changes]
    return found or [{"tool_name": "Edit", "tool_input": {}}]


def _call(change: Change, cwd: str, is_over: bool) -> json.JsonObject:
    path = paths.join(cwd or ".", change.path)
    if change.kind == "add":
        return {"tool_name": "Write", "tool_input": {"file_path": path, "content": change.new_text()}}
    if change.kind == "update":
        texts = {"old_string": "\n".join(change.removed), "new_string": change.new_text()}
        return {"tool_name": "Edit", "tool_input": {"file_path": path, **texts}}
    # A guard on edits must see a deletion. A check after edits must not be given a file that is gone.
    if is_over:
        return {"tool_name": "Delete", "tool_input": {"file_path": paths.absolute(path)}}
    return {"tool_name": "Edit", "tool_input": {"file_path": path}}


def rewritten(text: str, changed: Mapping[int, json.JsonObject]) -> str | None:
    """`changed` has the new fields of each call, by its number. None if a patch cannot say them."""
    patch = Patch(text)
    for number, fields in changed.items():
        for name, value in fields.items():
            if not (patch.changes and isinstance(value, str)) or name == "old_string":
                return None
            change = patch.changes[number]
            if name == "file_path" and not patch.set_path(change, value):
                return None
            if name == ("content" if change.kind == "add" else "new_string") and not patch.set_text(
                change, value
            ):
                return None
    return patch.text()
