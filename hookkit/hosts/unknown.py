"""An agent that hookkit does not know. It is sent refusals, in the form that most take, and no approvals."""

from __future__ import annotations

from hookkit.hosts.claude import tools
from hookkit.hosts.claude.tool_inputs import TOOL_NAMES
from hookkit.hosts.translation.dialect import BLOCK, CONTEXT, DECLINE, REFUSE, TELL, Dialect, Event
from hookkit.model.outcome import Outcome
from hookkit.system import json

_REMEDY = (
    "Remove hookkit from its hooks, or set HOOKKIT_HOST=claude if they work exactly as Claude Code's do."
)


class Unknown(Dialect):
    name = "unknown"
    title = "This agent"
    refuses_by_status = True
    events = {
        "PreToolUse": Event(deny=REFUSE, context=CONTEXT, tell=TELL),
        "PermissionRequest": Event(deny=DECLINE, tell=TELL),
        "PostToolUse": Event(deny=BLOCK, context=CONTEXT, tell=TELL),
        "UserPromptSubmit": Event(deny=BLOCK, context=CONTEXT, tell=TELL),
        "SessionStart": Event(context=CONTEXT, tell=TELL),
        "Stop": Event(deny=BLOCK, context=BLOCK, tell=TELL),
    }


def is_readable(payload: json.JsonObject) -> bool:
    """Whether it holds a tool call as Claude Code would put it."""
    tool, tool_input = json.text(payload.get("tool_name")), payload.get("tool_input")
    if not isinstance(tool_input, dict):
        return False
    if tool in tools.SHELLS:
        return "command" in tool_input
    if tool in tools.WRITERS or tool == "Read":
        return "file_path" in tool_input or "notebook_path" in tool_input
    return tool in TOOL_NAMES or tool.startswith(tools.MCP_PREFIX)


def own_up(outcome: Outcome) -> None:
    """For rules that guard a tool call. They must not pass for working."""
    if outcome.request.event not in ("PreToolUse", "PermissionRequest"):
        return
    if is_readable(outcome.request.payload):
        outcome.problem(None, f"this agent is not one that it knows, and may ignore the rules. {_REMEDY}")
    else:
        text = f"this agent is not one that it knows, so the rules cannot judge the call. {_REMEDY}"
        outcome.problem(None, text)
        outcome.say("deny", f"hookkit: {text}")
