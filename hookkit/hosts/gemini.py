"""Google's Gemini CLI."""

from __future__ import annotations

from hookkit.hosts.translation.dialect import (
    CONTEXT,
    HALT,
    STOP_FIELDS,
    TELL,
    TOOL_FIELDS,
    Dialect,
    Event,
    Settings,
    Tool,
)
from hookkit.system import json

_DENY = "decision=deny reason"

# It can ask, but under `-p` it then waits for ever, and no payload says which mode it is in.
# fmt: off
EVENTS = {
    "PreToolUse": Event(TOOL_FIELDS, "BeforeTool", deny=_DENY, rewrite="*.tool_input", halt=HALT, tell=TELL),
    "PostToolUse": Event(
        f"{TOOL_FIELDS} tool_response", "AfterTool",
        deny=CONTEXT, context=CONTEXT, output=_DENY, halt=HALT, tell=TELL),
    "PostToolUseFailure": Event(
        f"{TOOL_FIELDS} error", "AfterTool", deny=CONTEXT, context=CONTEXT, tell=TELL),
    "UserPromptSubmit": Event("prompt", "BeforeAgent", deny=_DENY, context=CONTEXT, halt=HALT, tell=TELL),
    "SessionStart": Event("source", context=CONTEXT, tell=TELL),
    "SessionEnd": Event("reason", caveat="can fire several times", tell=TELL),
    "Stop": Event(STOP_FIELDS, "AfterAgent", deny=_DENY, context=_DENY, halt=HALT, tell=TELL),
    "Notification": Event("message notification_type", tell=TELL),
    "PreCompact": Event("trigger", "PreCompress", "fires only for `/compress`", tell=TELL),
}
TOOLS = {
    "run_shell_command": Tool(
        "Bash", "command description run_in_background:is_background", folder="dir_path"),
    "read_file": Tool("Read", "file_path"),
    "read_many_files": Tool("Grep", "glob:include"),
    "write_file": Tool("Write", "file_path content"),
    "replace": Tool("Edit", "file_path old_string new_string replace_all:allow_multiple"),
    "grep_search": Tool("Grep", "pattern path:dir_path glob:include_pattern"),
    "glob": Tool("Glob", "pattern path:dir_path"),
    "list_directory": Tool("Glob", "path:dir_path"),
    "web_fetch": Tool("WebFetch", "prompt url:urls"),
    "google_web_search": Tool("WebSearch", "query"),
    "invoke_agent": Tool("Agent", "prompt subagent_type:agent_name"),
    "activate_skill": Tool("Skill", "skill:name"),
    "ask_user": Tool("AskUserQuestion", "questions"),
    "enter_plan_mode": Tool("EnterPlanMode"),
    "exit_plan_mode": Tool("ExitPlanMode"),
    "write_todos": Tool("TodoWrite"),
}
# fmt: on


class Gemini(Dialect):
    name = "gemini"
    title = "Gemini"
    version = "0.72.0"
    events = EVENTS
    tools = TOOLS
    common_fields = "transcript_path"
    renamed = {"prompt_response": "last_assistant_message"}
    values = {"notification_type": {"ToolPermission": "permission_prompt"}}
    output_between = ("Output: ", ("\nProcess Group PGID: ", "\nExit Code: "))
    echoes_blocks = True
    mcp_names = ("mcp_{server}_{tool}",)
    project_in_shell = "."
    shows_hook_names = True
    milliseconds_from = 0
    settings = Settings(
        ".gemini",
        "settings.json",
        "GEMINI_CLI_HOME",
        "Start `gemini` in the project's own folder, and trust it.",
        "trustedFolders.json",
        below="/.gemini",
    )

    def prepare(self, event: str, payload: json.JsonObject) -> None:
        if event == "Stop":
            payload.pop("prompt", None)
        if mcp := json.table(payload.get("mcp_context")):
            payload["tool_name"] = f"mcp__{mcp.get('server_name')}__{mcp.get('tool_name')}"
        elif payload.get("tool_name") == "web_fetch":  # Its addresses are somewhere in the prompt.
            tool_input = json.table(payload.get("tool_input"))
            urls = [word for word in json.text(tool_input.get("prompt")).split() if "://" in word]
            payload["tool_input"] = {"urls": urls, **tool_input}

    def has_failed(self, command_output: str) -> bool:
        """It states the exit status only if that is not 0, in one of the last lines."""
        return any(line.startswith("Exit Code: ") for line in command_output.rsplit("\n", 3)[1:])

    def is_internal(self, event: str, payload: json.JsonObject) -> bool:
        return event == "PreCompact" and payload.get("trigger") == "auto"  # That is before every request.
