"""The host's built-in tools, for catching misspelt names and fields and for making up a call."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.hosts.claude.tools import READERS, SHELLS, WRITERS
from hookkit.system.json import JsonObject

INPUT_FIELDS = {
    "Agent": "description prompt subagent_type model effort run_in_background name team_name mode isolation",
    "AskUserQuestion": "questions answers annotations metadata",
    "Bash": "command timeout description run_in_background dangerouslyDisableSandbox allowed_domains",
    "CronCreate": "cron prompt recurring durable",
    "Edit": "file_path old_string new_string replace_all",
    "ExitPlanMode": "plan planFilePath allowedPrompts",
    "Glob": "pattern path",
    "Grep": "pattern path glob output_mode -B -A -C context -n -i -o type head_limit offset multiline",
    "Monitor": "description timeout_ms command allowed_domains ws",
    "NotebookEdit": "notebook_path cell_id new_source cell_type edit_mode",
    "PowerShell": "command timeout description run_in_background",
    "Read": "file_path offset limit pages allow_large",
    "Skill": "skill args",
    "TaskCreate": "subject description activeForm metadata",
    "TaskUpdate": "taskId subject description activeForm status addBlocks addBlockedBy owner metadata",
    "WebFetch": "url prompt offset",
    "WebSearch": "query allowed_domains blocked_domains mode",
    "Write": "file_path content",
}
ABSOLUTE_FIELDS = ("cwd", "file_path", "tool_input.file_path", "tool_input.notebook_path", "transcript_path")
TEXT_FIELDS = ("command", "file_path", "new_string", "old_string", "notebook_path", "url", "prompt", "skill")

_OTHERS = (
    "Artifact CronDelete CronList EnterPlanMode EnterWorktree ExitWorktree ListAgents ListMcpResourcesTool "
    "LSP McpTaskCheck OfferChromeSetup Projects ProposeGoal ProposeSkills PushNotification "
    "ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RefreshMcpTools RemoteTrigger "
    "ReportFindings ScheduleWakeup SendMessage ShowOnboardingRolePicker StructuredOutput SubagentHandback "
    "TaskGet TaskList TaskStop TodoWrite ToolSearch Workflow"
)
TOOL_NAMES = (*INPUT_FIELDS, *_OTHERS.split())


def tool_call(short: JsonObject, payload: JsonObject, choices: Sequence[str]) -> JsonObject:
    tool_input = dict(payload.get("tool_input", {}))
    path = short.get("path", short.get("writes"))
    fitting: Sequence[str] = ()
    if "command" in short or "command" in tool_input:
        fitting = SHELLS
    elif "writes" in short or {"content", "new_string"} & {*short, *tool_input}:
        fitting = ("Edit",) if "new_string" in tool_input else ("Write", *WRITERS)
    elif path is not None or "file_path" in tool_input:
        fitting = ("Read", "Write", *WRITERS, *READERS)
    candidates = [tool for tool in fitting if tool in choices]
    if "command" not in short:
        candidates += choices
    tool = short.get("tool") or payload.get("tool_name") or (candidates or fitting or SHELLS)[0]
    path_field, content_field = WRITERS.get(tool, (READERS.get(tool, "file_path"), "content"))
    given = {"command": short.get("command"), path_field: path, content_field: short.get("content")}
    tool_input.update((name, value) for name, value in given.items() if value is not None)
    return {"tool_name": tool, "tool_input": tool_input}
