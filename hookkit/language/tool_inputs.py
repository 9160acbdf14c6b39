"""The host's built-in tools, for catching misspelt names and fields."""

INPUT_FIELDS = {
    "Agent": "description prompt subagent_type model run_in_background name team_name mode isolation cwd",
    "AskUserQuestion": "questions answers annotations metadata",
    "Bash": "command timeout description run_in_background dangerouslyDisableSandbox allowed_domains",
    "Edit": "file_path old_string new_string replace_all",
    "Glob": "pattern path",
    "Grep": "pattern path glob output_mode -B -A -C context -n -i -o type head_limit offset multiline",
    "Monitor": "description timeout_ms command allowed_domains ws",
    "NotebookEdit": "notebook_path cell_id new_source cell_type edit_mode",
    "PowerShell": "command timeout description run_in_background",
    "Read": "file_path offset limit pages allow_large",
    "Skill": "skill args",
    "WebFetch": "url prompt offset",
    "WebSearch": "query allowed_domains blocked_domains",
    "Write": "file_path content",
}
TEXT_FIELDS = ("command", "file_path", "new_string", "old_string", "notebook_path", "url", "prompt", "skill")

_OTHERS = (
    "Artifact CronCreate CronDelete CronList EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree "
    "ListMcpResourcesTool LSP McpTaskCheck PushNotification ReadMcpResourceTool ReadNotifications "
    "RemoteTrigger ReportFindings ScheduleWakeup SendMessage StructuredOutput TaskCreate TaskGet TaskList "
    "TaskStop TaskUpdate TodoWrite ToolSearch Workflow"
)
TOOL_NAMES = (*INPUT_FIELDS, *_OTHERS.split())
