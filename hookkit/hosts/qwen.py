"""Qwen Code."""

from __future__ import annotations

from hookkit.hosts.translation.dialect import (
    APPROVE,
    ASK,
    BLOCK,
    CONTEXT,
    DECLINE,
    HALT,
    REFUSE,
    STOP_FIELDS,
    TELL,
    TOOL_FIELDS,
    Dialect,
    Event,
    Settings,
    Tool,
)

_CALL = f"{TOOL_FIELDS} tool_use_id"
_SHELL = "command description timeout run_in_background:is_background"

# fmt: off
EVENTS = {
    "PreToolUse": Event(_CALL, deny=REFUSE, ask=ASK, rewrite="*.updatedInput", context=CONTEXT, halt=HALT),
    "PermissionRequest": Event(TOOL_FIELDS, deny=DECLINE, allow=APPROVE, rewrite="*.decision.updatedInput"),
    "PermissionDenied": Event(f"{_CALL} reason"),
    "PostToolUse": Event(
        f"{_CALL} tool_response duration_ms",
        deny=CONTEXT, context=CONTEXT, output="*.updatedToolOutput.llmContent", halt=HALT),
    "PostToolUseFailure": Event(f"{_CALL} error is_interrupt duration_ms", deny=CONTEXT, context=CONTEXT),
    "PostToolBatch": Event(
        "tool_calls", caveat="has Qwen's own names in `tool_calls`", deny=BLOCK, context=CONTEXT, halt=HALT),
    "UserPromptSubmit": Event("prompt", deny=BLOCK, context=CONTEXT, halt=HALT),
    "UserPromptExpansion": Event("prompt command_name command_args", deny=BLOCK, context=CONTEXT),
    "SessionStart": Event("source model", context=CONTEXT),
    "SessionEnd": Event("reason", caveat="does not fire under `-p`"),
    # Here it takes `continue: false` for a refusal to stop.
    "Stop": Event(f"{STOP_FIELDS} background_tasks session_crons", deny=BLOCK, context=BLOCK, tell=TELL),
    "StopFailure": Event("error error_details"),
    "SubagentStart": Event(context=CONTEXT),
    "SubagentStop": Event(STOP_FIELDS, deny=BLOCK, context=BLOCK),
    "Notification": Event("message title notification_type"),
    "PreCompact": Event("trigger custom_instructions", deny=BLOCK, context=CONTEXT),
    "PostCompact": Event("trigger compact_summary"),
    "InstructionsLoaded": Event("file_path"),
}
TOOLS = {
    "run_shell_command": Tool("Bash", _SHELL, folder="directory"),
    "monitor": Tool("Monitor", "command description", folder="directory"),
    "read_file": Tool("Read", "file_path offset limit pages"),
    "write_file": Tool("Write", "file_path content"),
    "edit": Tool("Edit", "file_path old_string new_string replace_all"),
    "notebook_edit": Tool("NotebookEdit", "notebook_path cell_id new_source cell_type edit_mode"),
    "grep_search": Tool("Grep", "pattern path glob head_limit:limit"),
    "glob": Tool("Glob", "pattern path"),
    "web_fetch": Tool("WebFetch", "url prompt"),
    "web_search": Tool("WebSearch", "query"),
    "agent": Tool("Agent", "description prompt subagent_type run_in_background"),
    "skill": Tool("Skill", "skill args"),
    "ask_user_question": Tool("AskUserQuestion", "questions"),
    "enter_plan_mode": Tool("EnterPlanMode"),
    "exit_plan_mode": Tool("ExitPlanMode", "plan"),
    "cron_create": Tool("CronCreate", "cron prompt recurring"),
    "todo_write": Tool("TodoWrite"),
}
# fmt: on


class Qwen(Dialect):
    name = "qwen"
    title = "Qwen"
    version = "0.35.1"
    events = EVENTS
    tools = TOOLS
    common_fields = "transcript_path prompt_id agent_id agent_type permission_mode"
    renamed = {"crons": "session_crons"}
    values = {"permission_mode": {"yolo": "bypassPermissions", "auto_edit": "acceptEdits"}}
    output_between = ("Output (stdout and stderr combined): ", ("\nExecution Error: ",))
    loads_plugins = True
    project_in_shell = "$QWEN_PROJECT_DIR"
    milliseconds_from = 1000
    blocks_on_failure = True
    settings = Settings(
        ".qwen",
        "settings.json",
        "QWEN_HOME",
        "Start `qwen` and approve the project's hooks, again after a `sync` that changes them.",
        "hookApprovals.json",
    )
