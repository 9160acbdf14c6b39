"""Cursor, from its documentation alone: nothing here was tested in it."""

from __future__ import annotations

from hookkit.hosts.translation.dialect import BLOCK, TOOL_FIELDS, Dialect, Event, Settings, Tool
from hookkit.system import json

_DENY = "permission=deny user_message agent_message"
_CONTEXT = "additional_context"

# fmt: off
EVENTS = {
    "PreToolUse": Event(f"{TOOL_FIELDS} tool_use_id", deny=_DENY, rewrite="updated_input"),
    "PostToolUse": Event(
        f"{TOOL_FIELDS} tool_use_id tool_response duration_ms", deny=_CONTEXT, context=_CONTEXT),
    "UserPromptSubmit": Event("prompt attachments", deny="continue=false user_message"),
    "SessionStart": Event("source", context=_CONTEXT),
    "SessionEnd": Event("reason"),
    "Stop": Event("stop_hook_active", deny=BLOCK, context=BLOCK),
    "SubagentStop": Event("stop_hook_active agent_type agent_transcript_path", deny=BLOCK, context=BLOCK),
    "PreCompact": Event("trigger", tell="user_message"),
}
TOOLS = {
    "Shell": Tool("Bash", "command", folder="working_directory"),
    "Read": Tool("Read", "file_path"),
    "Write": Tool("Write", "file_path content"),
    "Delete": Tool("Edit", "file_path"),
    "Grep": Tool("Grep", "pattern path glob"),
    "Task": Tool("Agent", "description prompt subagent_type"),
}
# fmt: on


class Cursor(Dialect):
    name = "cursor"
    title = "Cursor"
    events = EVENTS
    tools = TOOLS
    common_fields = "transcript_path prompt_id model"
    renamed = {
        "conversation_id": "session_id",
        "generation_id": "prompt_id",
        "tool_output": "tool_response",
        "duration": "duration_ms",
        "subagent_type": "agent_type",
    }
    echoes_blocks = True
    claude_scopes = ("user", "project", "local")
    mcp_names = ("MCP:{tool}",)
    reviews_all = True
    settings = Settings("", "", "", "Turn on third-party configs in its settings. hookkit is untested there.")

    def prepare(self, event: str, payload: json.JsonObject) -> None:
        roots = payload.get("workspace_roots")
        if not payload.get("cwd") and isinstance(roots, list) and roots:
            payload["cwd"] = roots[0]
        if event == "SessionStart":
            payload.setdefault("source", "startup")
        elif "loop_count" in payload:
            payload["stop_hook_active"] = bool(payload["loop_count"])
        tool, tool_input = json.text(payload.get("tool_name")), json.table(payload.get("tool_input"))
        if tool.startswith("MCP:"):  # It does not say which server.
            payload["tool_name"] = "mcp__cursor__" + tool.removeprefix("MCP:")
        elif tool in ("Read", "Write", "Delete") and "path" in tool_input:  # Neither name is documented.
            tool_input.setdefault("file_path", tool_input["path"])
        if tool == "Write" and "new_string" in tool_input:
            payload["tool_name"] = "Edit"

    def is_internal(self, event: str, payload: json.JsonObject) -> bool:
        return event == "Stop" and payload.get("status") in ("aborted", "error")
