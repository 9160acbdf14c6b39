"""Which agent is calling. The payload decides, since an agent inherits its parent's variables."""

from __future__ import annotations

from hookkit.hosts import others
from hookkit.hosts.claude import host as claude
from hookkit.model.host import Host
from hookkit.system import env, json

# Gemini is wired with its own names.
EVENT_NAMES = {
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "BeforeAgent": "UserPromptSubmit",
    "AfterAgent": "Stop",
    "PreCompress": "PreCompact",
}


def sender(event: str, payload: json.JsonObject) -> str:
    transcript = json.text(payload.get("transcript_path")).replace("\\", "/")
    is_claudes = "/.claude/projects/" in transcript or _is_in_moved_settings(transcript)
    tool = json.text(payload.get("tool_name", "None"))
    if is_claudes and (tool[:1].isupper() or tool.startswith("mcp__") or env.get("CLAUDECODE")):
        return "claude"
    return others.name_of_sender(event, payload)


def _is_in_moved_settings(transcript: str) -> bool:
    folder = (env.get("CLAUDE_CONFIG_DIR") or "").replace("\\", "/").rstrip("/")
    return bool(folder) and transcript.startswith(folder + "/projects/")


def named(name: str) -> Host:
    return claude.Claude() if name == "claude" else others.host(name)
