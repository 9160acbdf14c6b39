"""Every hook event: the fields of its payload, and how it is answered. A new event is a new row."""

from __future__ import annotations

from hookkit.model.vocabulary import Trait

OLDEST_HOST = "2.1.128"

# Fields are separated by spaces. `a.b` lies inside `a`, `a.*` may hold anything, `a=x|y` lists its values.
COMMON_FIELDS = (
    "session_id transcript_path cwd hook_event_name prompt_id agent_id agent_type model effort.level "
    "context_window.context_window_size "
    "permission_mode=default|acceptEdits|plan|auto|dontAsk|bypassPermissions"
)
# Every event whose reply is JSON has these. The host accepts `suppressOutput` too, and ignores it.
COMMON_REPLIES = "terminalSequence:sequence"
# The host reads these fields only beside another part of the reply.
REPLY_NEEDS = {
    "stopReason": "reply.continue",
    "content": "reply.action",
    "interrupt": "deny",
    "suppressOriginalPrompt": "deny",
    "updatedPermissions": "allow",
}

_TOOL = "tool_name tool_input.* mcp_server.name mcp_server.source mcp_server.built_in"
_STOP = "stop_hook_active last_assistant_message background_tasks.* session_crons.*"
_TASK = "task_id task_subject task_description teammate_name team_name"
_SWITCH = (
    "from_model to_model requested_model context_tokens prompt_cache_warm cache_ttl=5m|1h "
    "estimated_cache_write_usd pricing=configured|catalog|default"
)
_ELICIT = "mcp_server_name elicitation_id mode=form|url"
_ROW = "columns working"
_HALT = "continue:flag stopReason:text"
_ANSWER = "action:accept|decline|cancel content:any"
_ERRORS = (
    "authentication_failed|oauth_org_not_allowed|account_on_hold|verification_required|billing_error|"
    "rate_limit|overloaded|invalid_request|model_not_found|server_error|unknown|max_output_tokens|"
    "cloud_credential_error"
)


class EventRow:
    """
    `deny` is the form of a refusal: "permission", "behavior", "block", "decline" or "exit".
    `actions` are those of `ask`, `allow`, `context`, `rewrite`, `retry` and `show` that the host carries out.
    `replies` are the `reply.FIELD`s, as `name:shape`. `traits` are the `Trait`s.
    """

    def __init__(
        self, when: str, fields: str, deny: str = "", actions: str = "", replies: str = "", traits: str = ""
    ) -> None:
        self.when = when
        self.fields = fields
        self.deny = deny
        self.actions = actions
        self.replies = replies
        self.traits = traits

    def has(self, trait: Trait) -> bool:
        return trait in self.traits.split()

    def takes(self, action: str) -> bool:
        return bool(self.deny) if action == "deny" else action in self.actions.split()

    def field_values(self) -> dict[str, list[str]]:
        """Each field, with the values that it can have if they are few."""
        entries = (field.partition("=") for field in f"{COMMON_FIELDS} {self.fields}".split())
        return {name: values.split("|") if values else [] for name, _, values in entries}

    def companions(self) -> dict[str, str]:
        needs = {f"reply.{field}": needed for field, needed in REPLY_NEEDS.items()}
        return {"rewrite": "allow", **needs} if self.deny == "behavior" else needs

    def reply_shapes(self) -> dict[str, str]:
        common = "" if self.has("plain") or self.has("mod") else COMMON_REPLIES
        entries = (field.partition(":") for field in f"{self.replies} {common}".split())
        return {name: shape for name, _, shape in entries}


# fmt: off
EVENTS = {
    "PreToolUse": EventRow(
        "before a tool runs", f"{_TOOL} tool_use_id",
        "permission", "ask allow context rewrite", _HALT, "tool gate"),
    "PreSkillShellCommand": EventRow(
        "before a shell command in a skill's text runs",
        "tool_name tool_input.command tool_use_id command_name command_source invoked_by=user|claude|other",
        "permission", traits="tool gate newer"),
    "PermissionRequest": EventRow(
        "a permission dialog is about to open", f"{_TOOL} permission_suggestions.*",
        "behavior", "allow rewrite", "interrupt:flag updatedPermissions:list", "tool gate mute"),
    "PermissionDenied": EventRow(
        "auto mode refused a tool call", f"{_TOOL} tool_use_id reason",
        replies="retry:flag", traits="tool mute"),
    "PostToolUse": EventRow(
        "a tool succeeded", f"{_TOOL} tool_use_id tool_response.* duration_ms",
        "block", "context",
        f"updatedToolOutput:output updatedMCPToolOutput:any classifierContext:text {_HALT}", "tool"),
    "PostToolUseFailure": EventRow(
        "a tool failed", f"{_TOOL} tool_use_id error is_interrupt duration_ms",
        "block", "context", traits="tool"),
    "PostToolBatch": EventRow(
        "a batch of tool calls is done", "tool_calls.*",
        "block", "context", _HALT),
    "UserPromptSubmit": EventRow(
        "a prompt is submitted, by a person or by the host",
        "prompt session_title attachments.* source=user|sdk|system|loop_wakeup|schedule_wakeup|poll_event",
        "block", "context", f"sessionTitle:text suppressOriginalPrompt:flag {_HALT}", "files"),
    "UserPromptExpansion": EventRow(
        "a slash command is expanded",
        "prompt command_name command_args command_source expansion_type=slash_command|mcp_prompt",
        "block", "context", f"suppressOriginalPrompt:flag {_HALT}"),
    "SessionStart": EventRow(
        "a session starts, resumes, or is cleared or compacted",
        "source=startup|resume|clear|compact|fork session_title seconds_since_last_response context_tokens "
        "prompt_cache_likely_expired estimated_cache_write_usd",
        actions="context",
        replies="sessionTitle:text initialUserMessage:text watchPaths:list reloadSkills:flag"),
    "SessionEnd": EventRow(
        "a session ends", "reason=clear|resume|logout|prompt_input_exit|other",
        traits="last"),
    "Setup": EventRow(
        "the host runs with --init-only, or with -p and --init or --maintenance", "trigger=init|maintenance",
        traits="mute"),
    "Stop": EventRow(
        "the agent has finished its turn", _STOP,
        "block", "context", _HALT, "loops turn-end"),
    "StopFailure": EventRow(
        "an API error ended the turn", f"error={_ERRORS} error_details last_assistant_message",
        actions="retry", traits="turn-end mute"),
    "Interrupt": EventRow(
        "the turn was interrupted",
        "source=user|session|system reason=stop|permission_denied|rewind|other via=terminal|client",
        traits="mute newer"),
    "SubagentStart": EventRow(
        "a subagent starts", "",
        actions="context", traits="mute"),
    "SubagentStop": EventRow(
        "a subagent has finished", f"{_STOP} agent_transcript_path",
        "block", "context", "continue:flag", "loops mute"),
    "TeammateIdle": EventRow(
        "a teammate is about to go idle", "teammate_name team_name",
        "exit", traits="loops mute"),
    "TaskCreated": EventRow(
        "a task is being created", _TASK,
        "exit", traits="mute"),
    "TaskCompleted": EventRow(
        "a task is being marked done", _TASK,
        "exit", traits="mute"),
    "Notification": EventRow(
        "the host notifies the person", "message title notification_type",
        traits="mute"),
    "MessageDisplay": EventRow(
        "part of a reply is about to be shown", "turn_id message_id index final delta",
        replies="displayContent:text", traits="costly mute newer"),
    "PreCompact": EventRow(
        "before the conversation is compacted", "trigger=manual|auto custom_instructions",
        "block", "context", traits="mute leaks plain"),
    "PostCompact": EventRow(
        "after the conversation is compacted", "trigger=manual|auto compact_summary",
        traits="mute leaks"),
    "PreModelSwitch": EventRow(
        "before the model changes", f"{_SWITCH} source=command|picker|sdk",
        "permission", "ask allow", traits="newer"),
    "PostModelSwitch": EventRow(
        "after the model changes", f"{_SWITCH} source=command|picker|sdk|auto|resume",
        actions="context", traits="newer"),
    "Elicitation": EventRow(
        "an MCP server asks the person for input", f"{_ELICIT} message url requested_schema.*",
        "decline", replies=_ANSWER, traits="mute curt"),
    "ElicitationResult": EventRow(
        "the person has answered an MCP server", f"{_ELICIT} action=accept|decline|cancel content.*",
        "decline", replies=_ANSWER, traits="mute curt"),
    "ConfigChange": EventRow(
        "a settings file changed",
        "file_path source=user_settings|project_settings|local_settings|policy_settings|skills",
        "block", traits="files mute curt"),
    "InstructionsLoaded": EventRow(
        "a CLAUDE.md or rules file is loaded",
        "file_path globs trigger_file_path parent_file_path memory_type=User|Project|Local|Managed "
        "load_reason=session_start|nested_traversal|path_glob_match|include|compact",
        traits="files mute"),
    "CwdChanged": EventRow(
        "the working directory changed", "old_cwd new_cwd",
        replies="watchPaths:list", traits="mute"),
    "FileChanged": EventRow(
        "a watched file changed", "file_path event=change|add|unlink",
        replies="watchPaths:list", traits="files mute"),
    "DirectoryAdded": EventRow(
        "a working directory is added", "directory source=slash_command|register_repo_root",
        traits="mute leaks newer"),
    "WorktreeCreate": EventRow(
        "a worktree is wanted, and the hook must make it", "name",
        "exit", replies="worktreePath:text", traits="costly mute leaks plain"),
    "WorktreeRemove": EventRow(
        "a worktree that a hook made must be removed by one", "worktree_path",
        "exit", traits="costly mute curt"),
    "Row": EventRow(
        "the row above the prompt is drawn", _ROW,
        actions="show", traits="mod costly"),
    "Press": EventRow(
        "a button in the row is pressed", f"{_ROW} button",
        traits="mod costly"),
}
# fmt: on
