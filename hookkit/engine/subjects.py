"""The values that conditions test and templates insert. A missing one is an empty list."""

from __future__ import annotations

from hookkit.engine.values import elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.engine.call import View


def read(subject: str, key: Any, view: View) -> list[Any]:
    if subject == "field":
        return _field(view, key)
    if subject == "jsonpath":
        from hookkit.engine.jsonpath import find

        return find(key, view.call.payload)
    value = _READERS[subject](view, key)
    return [] if value is None else [value]


def _field(view: View, names: tuple[str, ...]) -> list[Any]:
    # A rewrite's templates see the input as earlier rewrites left it.
    payload = view.call.payload
    found: list[Any] = [view.tool_input if names[0] == "tool_input" else payload.get(names[0])]
    for name in names[1:]:
        found = [value.get(name) for value in elements(found) if isinstance(value, dict)]
    return [value for value in found if value is not None]


def _content(view: View, _: None) -> object:
    from hookkit.language.tools import WRITERS

    fields = WRITERS.get(view.call.tool)
    # ElicitationResult has a field of the same name.
    return view.tool_input.get(fields[1]) if fields else view.call.payload.get("content")


def _state(view: View, name: str) -> object:
    if name in view.overwritten:
        return view.overwritten[name]
    return view.call.session.table("values").get(name)


def _match(view: View, group: int | str) -> str | None:
    for found in reversed(view.regex_matches):
        if group in found.re.groupindex or group in range(found.re.groups + 1):
            return found[group]
    return None


def _now(view: View, _: None) -> str:
    import time

    stamp = time.strftime("%Y-%m-%dT%H:%M:%S%z")
    return f"{stamp[:-2]}:{stamp[-2:]}"


def _of_scope(view: View, name: str) -> object:
    from hookkit.engine.scopes import value_of

    return value_of(name, view)


def _plugin(view: View, _: None) -> str:
    from hookkit.effects.folders import plugin_folder

    return view.rule["plugin"] or plugin_folder(view.call.rules_file)


_READERS: dict[str, Callable[[View, Any], object]] = {
    "tool": lambda view, _: view.call.tool or None,
    "command": lambda view, _: view.tool_input.get("command"),
    "content": _content,
    "scope": _of_scope,
    "env": lambda view, name: view.call.env(name),
    "state": _state,
    "session": lambda view, name: view.call.fact(name),
    "output": lambda view, _: view.output,
    "status": lambda view, _: view.status,
    "match": _match,
    "count": lambda view, _: view.count,
    "now": _now,
    "payload": lambda view, _: view.call.payload,
    "project": lambda view, _: view.project,
    "plugin": _plugin,
    "data": lambda view, _: view.call.data_folder(),
}
