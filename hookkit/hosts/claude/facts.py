"""The `session.*` subjects: what a hook's payload and its transcript say about the session."""

from __future__ import annotations

import time
from collections.abc import Callable

from hookkit.hosts.claude import usage_limit
from hookkit.hosts.claude.mod import figures
from hookkit.hosts.claude.transcript import index, rows
from hookkit.hosts.claude.transcript.ledger import HOOK_MARK, Ledger
from hookkit.system import env, files, json
from hookkit.system.json import JsonObject

_LONGEST_LAG = 0.5  # The host writes its transcript in batches, 0.1 s apart.


class Facts:
    """Those of one call."""

    def __init__(self, payload: JsonObject, rules_file: str = "", project: str = "") -> None:
        self.payload = payload
        self._rules_file = rules_file
        self._project = project
        self.awaited: set[str] = set()  # The transcripts whose last reply has been waited for.

    def read(self, name: str) -> object:
        try:
            if name in _READERS:
                return _READERS[name](self)
            session_id = json.text(self.payload.get("session_id"))
            return figures.read(name, session_id, self._project, self._rules_file)
        except (OSError, ValueError):
            return None


def _idle(call: Facts) -> bool | None:
    if "background_tasks" not in call.payload:
        return None
    if call.payload["background_tasks"] or call.payload.get("session_crons"):
        return False
    # A task that ended during the last reply is in neither list, and its result is still to be read.
    return not _session(call)[0].queue


def _context_tokens(call: Facts) -> int | None:
    if isinstance(stated := call.payload.get("context_tokens"), int):
        return stated
    usage = _usage(_context(call)[1])
    return sum(rows.count(usage.get(name)) for name in rows.TOKEN_COUNTS) or None


def _context_percent(call: Facts) -> int | None:
    window = rows.count(json.table(call.payload.get("context_window")).get("context_window_size"))
    if "context_window" not in call.payload and not call.payload.get("agent_id"):
        window = rows.count(call.read("context_window"))
    tokens = _context_tokens(call) if window > 0 else None
    return None if tokens is None else 100 * tokens // window


def _title(call: Facts) -> str | None:
    path = json.text(call.payload.get("transcript_path"))
    return json.text(call.payload.get("session_title")) or index.read(path)[0].title or None


def _skills(call: Facts) -> list[str] | None:
    if _just_compacted(call):
        return None
    return [block[2] for block in _context(call)[0].loaded() if not block[2].endswith(HOOK_MARK)]


def _cache_ttl(call: Facts) -> str | None:
    reply = _context(call)[1]
    usage = _usage(reply)
    written = json.table(usage.get("cache_creation"))
    for lifetime in ("5m", "1h"):
        if written.get(f"ephemeral_{lifetime}_input_tokens"):
            return lifetime
    cached = usage.get("cache_read_input_tokens") or usage.get("cache_creation_input_tokens")
    return (json.text(reply.get("promptCacheRequested")) or None) if cached else None


def _continues(call: Facts) -> str | None:
    return usage_limit.continues(call.payload)


def _spent(call: Facts, *kinds: str) -> int:
    _session(call)  # On Stop, this waits for the last reply.
    path = json.text(call.payload.get("transcript_path"))
    counts = [index.tokens(one) for one in rows.with_subagents(path) if files.exists(one)]
    return sum(count[kind] for count in counts for kind in kinds)


_READERS: dict[str, Callable[[Facts], object]] = {
    "input_tokens": lambda call: _spent(call, *rows.TOKEN_COUNTS[:-1]),
    "cached_tokens": lambda call: _spent(call, "cache_read_input_tokens"),
    "output_tokens": lambda call: _spent(call, "output_tokens"),
    "total_tokens": lambda call: _spent(call, *rows.TOKEN_COUNTS),
    "idle": _idle,
    "context_tokens": _context_tokens,
    "context_percent": _context_percent,
    "title": _title,
    "skills": _skills,
    "cache_ttl": _cache_ttl,
    "continues": _continues,
}


def _usage(reply: JsonObject) -> JsonObject:
    return json.table(json.table(reply.get("message")).get("usage"))


def _just_compacted(call: Facts) -> bool:
    """These events come before the host records the compaction."""
    event = call.payload.get("hook_event_name")
    return event == "PostCompact" or (event == "SessionStart" and call.payload.get("source") == "compact")


def _context(call: Facts) -> tuple[Ledger, JsonObject]:
    """The conversation that the event belongs to: a subagent has its own."""
    if _just_compacted(call):
        return Ledger(), {}
    if not (agent := json.text(call.payload.get("agent_id"))):
        return _session(call)
    path = json.text(call.payload.get("agent_transcript_path"))
    path = path or rows.subagent_path(json.text(call.payload.get("transcript_path")), agent)
    # The host's internal agents have no type, and no transcript to wait for.
    return _read(path, call.payload if call.payload.get("agent_type") else {}, call.awaited)


def _session(call: Facts) -> tuple[Ledger, JsonObject]:
    return _read(
        json.text(call.payload.get("transcript_path")),
        {} if call.payload.get("agent_id") else call.payload,
        call.awaited,
    )


def _read(path: str, payload: JsonObject, awaited: set[str]) -> tuple[Ledger, JsonObject]:
    """Stop often fires before its reply is on disk. If a host is there to write it, wait, once."""
    ledger, reply = index.read(path)
    stopped = payload.get("hook_event_name") in ("Stop", "SubagentStop")
    if stopped and path not in awaited and env.get("CLAUDE_PID"):
        awaited.add(path)
        said = json.text(payload.get("last_assistant_message")).strip()
        deadline = time.monotonic() + _LONGEST_LAG
        while not _ends_with(ledger, reply, said) and time.monotonic() < deadline:
            time.sleep(0.01)
            ledger, reply = index.read(path)
    return ledger, reply


def _ends_with(ledger: Ledger, reply: JsonObject, said: str) -> bool:
    written = rows.text(reply).strip()
    return ledger.reply_is_last and (said.endswith(written) if written else not said)
