"""The agents other than Claude Code, and the signs by which each is known."""

from __future__ import annotations

from collections.abc import Callable, Collection

from hookkit.hosts import codex, copilot, cursor, gemini, qwen, unknown
from hookkit.hosts.translation import host as translation
from hookkit.hosts.translation.dialect import Dialect
from hookkit.model.host import Host
from hookkit.system import env, json, paths

# Each module is loaded only when it is needed.
_DIALECTS: dict[str, Callable[[], Dialect]] = {
    "codex": lambda: codex.Codex(),
    "copilot": lambda: copilot.Copilot(),
    "qwen": lambda: qwen.Qwen(),
    "gemini": lambda: gemini.Gemini(),
    "cursor": lambda: cursor.Cursor(),
}
NAMES = tuple(_DIALECTS)

_GEMINI_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress")
_NEVER_CLAUDES = {"timestamp", "sessionId", "hookEventName", "toolName", "toolInput", "toolArgs", "tool"}
_WORTH_GUARDING = {"command", "cmd", "path", "file_path", "filePath"}


def dialect(name: str) -> Dialect:
    return _DIALECTS[name]() if name in _DIALECTS else unknown.Unknown()


def dialects(names: Collection[str] = NAMES) -> list[Dialect]:
    return [dialect(name) for name in NAMES if name in names]


def host(name: str) -> Host:
    return translation.Translator(dialect(name))


def name_of_sender(event: str, payload: json.JsonObject) -> str:
    if name := _known(event, payload):
        return name
    return "unknown" if _is_foreign(event, payload) and env.get("HOOKKIT_HOST") != "claude" else "claude"


def _known(event: str, payload: json.JsonObject) -> str:
    """A variable counts only beside a sign in the payload, and only if the agent sets it for hooks alone."""
    transcript = json.text(payload.get("transcript_path")).replace("\\", "/")
    if payload.get("host") in NAMES:  # A recording.
        return json.text(payload["host"])
    if "cursor_version" in payload:
        return "cursor"
    if "timestamp" not in payload:
        is_unsaved = "model" in payload and payload.get("transcript_path", "") is None
        has_turn = "turn_id" in payload and event != "MessageDisplay"
        return "codex" if has_turn or is_unsaved or paths.name(transcript).startswith("rollout-") else ""
    if payload.get("hook_event_name") in _GEMINI_EVENTS or "/.gemini/" in transcript:
        return "gemini"
    if (session := env.get("GEMINI_SESSION_ID")) and session == payload.get("session_id"):
        return "gemini"
    if "permission_mode" in payload:
        return "qwen" if "/.qwen/" in transcript or env.get("QWEN_PROJECT_DIR") else ""
    return "copilot" if env.get("COPILOT_PROJECT_DIR") else ""


def _is_foreign(event: str, payload: json.JsonObject) -> bool:
    """A payload that someone wrote by hand, with a few of Claude Code's fields, is not."""
    if not _NEVER_CLAUDES.isdisjoint(payload) or payload.get("hook_event_name", event) != event:
        return True
    tool = json.text(payload.get("tool_name"))
    if not tool or unknown.is_readable(payload):
        return False
    return not (tool[0].isupper() and _WORTH_GUARDING.isdisjoint(json.table(payload.get("tool_input"))))
