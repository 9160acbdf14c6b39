"""Words someone's command hook as a rule that runs it, and passes its reply on."""

from __future__ import annotations

import re

from hookkit.errors import HookkitError
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.wiring import entries
from hookkit.hosts.site import Hook
from hookkit.system import json
from hookkit.system.json import JsonObject

# The events whose matcher tests each field. On those under "", the host ignores it.
_MATCHED = {
    "source": "SessionStart ConfigChange",
    "trigger": "Setup PreCompact PostCompact",
    "reason": "SessionEnd",
    "error": "StopFailure",
    "agent_type": "SubagentStart SubagentStop",
    "notification_type": "Notification",
    "load_reason": "InstructionsLoaded",
    "command_name": "UserPromptExpansion",
    "mcp_server_name": "Elicitation ElicitationResult",
    "": "UserPromptSubmit Stop PostToolBatch TeammateIdle TaskCreated TaskCompleted",
}
_RENAMED_TOOLS = {"Task": "Agent"}  # Matchers still take the old name, and payloads have the new.
_UNDERSTOOD = ("type", "command", "args", "timeout", "statusMessage")
_FILLED_IN = {"PLUGIN_ROOT": "plugin", "PLUGIN_DATA": "data", "PROJECT_DIR": "env.CLAUDE_PROJECT_DIR"}


def as_rule(hook: Hook) -> JsonObject:
    """The rule's dotted keys. Raises if a rule would not do the same."""
    event, handler = hook["event"], json.table(hook["hook"])
    if event not in EVENTS or EVENTS[event].has("costly") or event in ("FileChanged", "CwdChanged"):
        raise HookkitError(f"a rule cannot stand in for a hook on {event}")
    if handler.get("type") != "command" or not json.text(handler.get("command")):
        raise HookkitError("it is not a command hook")
    if others := [key for key, value in handler.items() if key not in _UNDERSTOOD and value is not False]:
        raise HookkitError(f"a rule has nothing like its `{others[0]}`")
    if "${user_config." in json.dumps(handler):
        raise HookkitError("only the host can fill in `${user_config...}`")
    if not isinstance(hook["matcher"], str):
        raise HookkitError("its `matcher` is not text")
    timeout = handler.get("timeout", entries.HOST_TIMEOUT)
    conditions = _conditions(event, hook["matcher"])
    return {"on": event, **conditions, "run": _argv(handler), "timeout": timeout, "relay": True}


def _conditions(event: str, matcher: str) -> JsonObject:
    field = next((field for field, events in _MATCHED.items() if event in events.split()), None)
    if EVENTS[event].has("tool"):
        field = "tool"
    if matcher in ("", "*", ".*") or field == "":
        return {}
    if field is None:
        raise HookkitError(f"what a matcher tests on {event} is not known")
    if not entries.is_exact(matcher):
        return {f"if.{field}": {"regex": matcher}}
    names = re.split(r"\s*[|,]\s*", matcher.strip())
    if field == "tool":
        names = list(dict.fromkeys(_RENAMED_TOOLS.get(name, name) for name in names))
    return {f"if.{field}": "|".join(names) if field == "tool" or len(names) == 1 else names}


def _argv(handler: JsonObject) -> list[str]:
    words = [
        str(word).replace("{{", "{{ '{{' }}")
        for word in (handler["command"], *json.listed(handler.get("args")))
    ]
    if "args" not in handler:
        return ["sh", "-c", *words]
    for variable, subject in _FILLED_IN.items():
        words = [word.replace("${CLAUDE_" + variable + "}", "{{ " + subject + " }}") for word in words]
    return words
