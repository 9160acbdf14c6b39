"""OpenAI's Codex CLI. One field that it does not know voids a whole reply, even a denial."""

from __future__ import annotations

from hookkit.hosts.translation.dialect import (
    APPROVE,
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
from hookkit.system import paths

# It takes new input only beside `allow`, which does not skip its dialog.
_REWRITE = "*.permissionDecision=allow *.updatedInput"
_NO_STATUS = "fires after a failed command too, and gives no exit status"

# fmt: off
EVENTS = {
    "PreToolUse": Event(
        f"{TOOL_FIELDS} tool_use_id", deny=REFUSE, rewrite=_REWRITE, context=CONTEXT, tell=TELL),
    "PermissionRequest": Event(TOOL_FIELDS, deny=DECLINE, allow=APPROVE, tell=TELL),
    "PostToolUse": Event(
        f"{TOOL_FIELDS} tool_use_id tool_response", caveat=_NO_STATUS,
        deny=CONTEXT, context=CONTEXT, output=BLOCK, tell=TELL),
    "UserPromptSubmit": Event("prompt", deny=BLOCK, context=CONTEXT, halt=HALT, tell=TELL),
    "SessionStart": Event("source", context=CONTEXT, tell=TELL),
    "SessionEnd": Event("reason", caveat="is given 3 s"),
    "Stop": Event(STOP_FIELDS, deny=BLOCK, context=BLOCK, halt=HALT, tell=TELL),
    "Interrupt": Event(caveat="is given 3 s", tell=TELL),
    "SubagentStart": Event(context=CONTEXT),
    "SubagentStop": Event(f"{STOP_FIELDS} agent_transcript_path", deny=BLOCK, context=BLOCK),
    "PreCompact": Event("trigger"),
    "PostCompact": Event("trigger"),
}
TOOLS = {
    "Bash": Tool("Bash", "command"),
    "apply_patch": Tool(
        "Edit", "file_path content old_string new_string", "Write", patch="command", aliases="Edit Write"),
    "view_image": Tool("Read", "file_path:path", aliases=""),
    "spawn_agent": Tool("Agent", "prompt:message subagent_type:agent_type model"),
    "collaborationspawn_agent": Tool("Agent", "prompt:message name:task_name", aliases=""),
    "request_user_input": Tool("AskUserQuestion", "questions", aliases=""),
}
# fmt: on


class Codex(Dialect):
    name = "codex"
    title = "Codex"
    version = "0.177.4"
    events = EVENTS
    tools = TOOLS
    common_fields = "transcript_path prompt_id agent_id agent_type model permission_mode"
    renamed = {"turn_id": "prompt_id"}
    reads_by_shell = True
    loads_plugins = True
    has_aliases_in_regex = True
    blocks_on_failure = True
    reviews_all = True
    settings = Settings(
        ".codex",
        "hooks.json",
        "CODEX_HOME",
        "Start `codex` and trust the hooks, again after a `sync` that changes them. It skips them till then.",
        "config.toml",
    )

    def project(self) -> str | None:
        """The payload's `cwd` is the call's own folder. The hook is started in the session's."""
        return paths.absolute(".")
