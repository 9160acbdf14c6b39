"""Where Claude Code does not do what the authors of rules expect."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Sequence

from hookkit.compiler import names
from hookkit.hosts.claude.events import EVENTS

_CONTEXT_LIMIT = 10_000
_SET_BY_HOST = (
    "CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID CLAUDE_PID "
    "CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED CLAUDE_ENV_FILE CLAUDE_CODE_REMOTE "
    "CLAUDE_EFFORT CLAUDE_CONFIG_DIR"
)
_WITH_ENV_FILE = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
# Variables that hook scripts often expect, and what holds the value instead.
_NEVER_SET = {
    r"(CLAUDE_)?TOOL_NAME": "tool",
    r"CLAUDE_(TOOL_|EDITED_)?FILE\w*|(CLAUDE_)?TOOL_INPUT_FILE_PATH": "path",
    r"CLAUDE_(BASH_|TOOL_)?COMMAND": "command",
    r"(CLAUDE_)?TOOL_(OUTPUT|RESULT|RESPONSE)": "tool_response",
    r"CLAUDE_TOOL\w*|TOOL_INPUT\w*": "tool_input",
    r"CLAUDE_(USER_)?PROMPT": "prompt",
    r"CLAUDE_SESSION_ID": "session_id",
    r"CLAUDE_(CWD|WORKING_DIR\w*)": "cwd",
    r"CLAUDE_TRANSCRIPT\w*": "transcript_path",
    r"CLAUDE_(HOOK_)?EVENT\w*": "hook_event_name",
    r"CLAUDE_NOTIFICATION": "message",
    r"CLAUDE_MODEL": "model",
}
# Beside tool calls, the events whose payload gives the size of the context window.
_ALSO_WITH_WINDOW = ("PostToolBatch", "Stop", "StopFailure", "SubagentStop", "Interrupt", "Row", "Press")


def variable_warning(name: str, events: Sequence[str]) -> str | None:
    known = _SET_BY_HOST.split()
    for pattern, instead in _NEVER_SET.items():
        if re.fullmatch(pattern, name):
            return f"the host never sets `{name}`; use `{instead}` from the payload"
    if name == "CLAUDE_ENV_FILE" and not set(events).intersection(_WITH_ENV_FILE):
        return f"the host does not set `{name}` on {events[0]}; it does on SessionStart"
    if name not in known and (close := difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.82)):
        return f"the host never sets `{name}`; did you mean `{close[0]}`?"
    return None


def knows_fact(fact: str, event: str) -> bool:
    if fact == "context_percent":
        return EVENTS[event].has("tool") or event in _ALSO_WITH_WINDOW
    return fact != "idle" or names.offers(EVENTS[event], "background_tasks")


def event_warning(event: str, replies: Collection[str]) -> str | None:
    if event == "FileChanged" and "watchPaths" not in replies:
        return "FileChanged fires only for watched files: list them in `reply.watchPaths` on SessionStart"
    if event == "CwdChanged":
        return "CwdChanged was never seen to fire in a plugin; it does with `init --scope`"
    return None


def context_warning(size: int) -> str | None:
    if size <= _CONTEXT_LIMIT:
        return None
    return (
        f"this context has {size:,} characters, and past {_CONTEXT_LIMIT:,} the model gets only "
        "the first 2,000; shorten it, or move it into a skill"
    )
