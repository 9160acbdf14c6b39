"""GitHub's Copilot CLI."""

from __future__ import annotations

from hookkit.hosts.translation import copilot_calls
from hookkit.hosts.translation.dialect import (
    ASK,
    BLOCK,
    CONTEXT,
    REFUSE,
    STOP_FIELDS,
    TELL,
    TOOL_FIELDS,
    Dialect,
    Event,
    Settings,
    Tool,
)
from hookkit.system import json

_CONTEXT = "additionalContext"
_OUTPUT = "modifiedResult.resultType=success modifiedResult.textResultForLlm"
_EDIT = "file_path:path content old_string:old_str new_string:new_str"
_GREP = "pattern path:paths glob output_mode type head_limit multiline -i -n -A -B -C"
_EXIT = "completed with exit code "

# fmt: off
EVENTS = {
    "PreToolUse": Event(
        TOOL_FIELDS, deny=REFUSE, ask=ASK, allow="*.permissionDecision=allow", rewrite="*.updatedInput",
        context=CONTEXT, tell=TELL),
    "PermissionRequest": Event(
        TOOL_FIELDS, caveat="also fires for calls that would open no dialog",
        deny="behavior=deny message", allow="behavior=allow"),
    "PostToolUse": Event(
        f"{TOOL_FIELDS} tool_response", deny=_CONTEXT, context=_CONTEXT, output=_OUTPUT, tell=TELL),
    "PostToolUseFailure": Event(
        f"{TOOL_FIELDS} error", caveat="fires for a failed command only if a PostToolUse rule covers Bash",
        deny=_CONTEXT, context=_CONTEXT, tell=TELL),
    "UserPromptSubmit": Event("prompt", deny=BLOCK, context=_CONTEXT, tell=TELL),
    "SessionStart": Event("source", context=_CONTEXT, tell=TELL),
    "SessionEnd": Event("reason"),
    "Stop": Event("stop_hook_active transcript_path", deny=BLOCK, context=BLOCK, tell=TELL),
    "SubagentStart": Event("transcript_path", context=_CONTEXT),
    "SubagentStop": Event(f"{STOP_FIELDS} transcript_path", deny=BLOCK, context=BLOCK),
    "Notification": Event("message title notification_type"),
    "PreCompact": Event("trigger custom_instructions transcript_path"),
}
TOOLS = {
    "Bash": Tool("Bash", "command description"),
    "Read": Tool("Read", "file_path:path"),
    "Write": Tool("Write", "file_path:path content:file_text"),
    "Edit": Tool("Edit", _EDIT, patch="input"),
    "Grep": Tool("Grep", _GREP),
    "Glob": Tool("Glob", "pattern path:paths"),
    "Agent": Tool("Agent", "description prompt subagent_type:agent_type name model"),
    "WebFetch": Tool("WebFetch", "url"),
    "WebSearch": Tool("WebSearch", "query"),
    "AskUserQuestion": Tool("AskUserQuestion"),
    "skill": Tool("Skill", "skill"),
    # A patch comes as `Edit`, with text for its whole input. Only a matcher uses this name.
    "apply_patch": Tool("Edit", also="Write", patch="input"),
    # As PermissionRequest names them.
    "bash": Tool("Bash", "command"),
    "powershell": Tool("PowerShell", "command"),
    "edit": Tool("Edit", "file_path new_string", "Write"),
}
# fmt: on


class Copilot(Dialect):
    name = "copilot"
    title = "Copilot"
    version = "1.0.102"
    events = EVENTS
    tools = TOOLS
    common_fields = "agent_id agent_type"
    renamed = {
        "sessionId": "session_id",
        "transcriptPath": "transcript_path",
        "toolName": "tool_name",
        "toolInput": "tool_input",
        "tool_result": "tool_response",
    }
    values = {"source": {"new": "startup"}}
    output_between = ("", ("<shellId: ",))
    echoes_blocks = True
    loads_plugins = True
    claude_scopes = ("project", "local")
    mcp_names = ("{server}-{tool}", "{server}/{tool}")
    has_aliases_in_regex = True
    settings = Settings(
        ".copilot",
        "hooks/hookkit.json",
        "COPILOT_HOME",
        "Start `copilot` in the project's own folder and trust it, or give `copilot -p` --trust-folder.",
        "config.json",
        preamble={"version": 1},
    )

    def prepare(self, event: str, payload: json.JsonObject) -> None:
        tool = json.text(payload.get("tool_name"))
        if "-" in tool or "/" in tool:
            payload["tool_name"] = copilot_calls.mcp_name(tool, json.text(payload.get("cwd")))
        elif tool == "edit":
            copilot_calls.read_diff(payload)

    def has_failed(self, command_output: str) -> bool:
        _, found, status = command_output.rpartition("<shellId: ")[2].partition(_EXIT)
        return bool(found) and not status.startswith("0>")

    def is_internal(self, event: str, payload: json.JsonObject) -> bool:
        if event == "PermissionRequest":
            return copilot_calls.opens_no_dialogs()
        return event in ("UserPromptSubmit", "Stop") and "agent_id" in payload

    def lines(self, reply: json.JsonObject) -> list[json.JsonObject]:
        told = reply.pop(TELL, None)
        return [{"type": "progress", "message": told}, reply] if told else [reply]
