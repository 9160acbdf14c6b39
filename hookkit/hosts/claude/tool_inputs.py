"""The host's built-in tools, for catching misspelt names and fields."""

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
TEXT_FIELDS = ("command", "file_path", "new_string", "old_string", "notebook_path", "url", "prompt", "skill")

_OTHERS = (
    "Artifact CronDelete CronList EnterPlanMode EnterWorktree ExitWorktree ListAgents ListMcpResourcesTool "
    "LSP McpTaskCheck OfferChromeSetup Projects ProposeGoal ProposeSkills PushNotification "
    "ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RefreshMcpTools RemoteTrigger "
    "ReportFindings ScheduleWakeup SendMessage ShowOnboardingRolePicker StructuredOutput SubagentHandback "
    "TaskGet TaskList TaskStop TodoWrite ToolSearch Workflow"
)
TOOL_NAMES = (*INPUT_FIELDS, *_OTHERS.split())
