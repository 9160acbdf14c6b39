"""Other people's entries in a hooks table, judged as the host judges them."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.compiler import suggest
from hookkit.hosts.claude.events import EVENTS
from hookkit.system.json import JsonObject

_REQUIRED = {
    "command": ("command",),
    "prompt": ("prompt",),
    "agent": ("prompt",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
}
_OPTIONAL = {"args": list, "if": str, "statusMessage": str, "async": bool, "asyncRewake": bool, "once": bool}
_KINDS = {list: "a list", str: "text", bool: "true or false"}


def faults(data: JsonObject) -> Iterator[tuple[bool, str]]:
    """Each fault in a file that `HookFiles` accepted, and whether it stops all its hooks from loading."""
    for event, groups in data.get("hooks", {}).items():
        if event not in EVENTS or EVENTS[event].has("mod"):
            yield False, f"unknown event `{event}`{suggest.hint(event, EVENTS)}"
            continue
        fatal = EVENTS[event].has("gate")
        result = "loads no hook from this file" if fatal else "ignores it"
        for number, group in enumerate(groups, 1):
            for fault in _of_group(group):
                yield fatal, f"entry {number} of {event} {fault}, so Claude Code {result}"


def _of_group(group: object) -> Iterator[str]:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        yield 'must look like { "hooks": [...] } and does not'
        return
    if not isinstance(group.get("matcher", ""), str):
        yield "has a `matcher` that is not text"
    for handler in group["hooks"]:
        kind = handler.get("type") if isinstance(handler, dict) else None
        if not isinstance(kind, str) or kind not in _REQUIRED:
            yield f"has a hook whose `type` is not one of {', '.join(_REQUIRED)}"
            continue
        yield from (
            f"lacks a `{key}` text" for key in _REQUIRED[kind] if not isinstance(handler.get(key), str)
        )
        for key, wanted in _OPTIONAL.items():
            if key in handler and not isinstance(handler[key], wanted):
                yield f"has `{key}` set to what is not {_KINDS[wanted]}"
        seconds = handler.get("timeout", 1)
        if type(seconds) not in (int, float) or seconds <= 0:
            yield "has a `timeout` that is not a number above 0"
