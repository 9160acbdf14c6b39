"""The `session.*` subjects: what a hook's payload and its transcript say about the session."""

from __future__ import annotations

import time

from hookkit.host import index, rows
from hookkit.host.ledger import HOOK_MARK, Ledger
from hookkit.lean import env

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.host.rows import Row

FACTS = {
    "idle": "on Stop: no background task, scheduled wake-up or queued notification is left",
    "context_tokens": "the tokens in context, as of the model's latest reply",
    "context_percent": "`context_tokens` as a whole percentage of the model's window",
    "title": "the name given to the session, as by /rename",
    "skills": "the names of the skills and commands whose text is in context",
    "cache_ttl": 'how long the prompt cache lives after a request: "5m" or "1h"',
    "continues": 'on StopFailure: when the host will carry on after a usage limit, such as "at 3pm"',
}
_LONGEST_LAG = 0.5  # The host writes its transcript in batches, 0.1 s apart.
_awaited: set[str] = set()


def fact(name: str, payload: Row) -> object:
    """The value of `session.NAME`, or None if it is not known."""
    try:
        return _READERS[name](payload)
    except (OSError, ValueError):
        return None


def _idle(payload: Row) -> bool | None:
    if "background_tasks" not in payload:
        return None
    if payload["background_tasks"] or payload.get("session_crons"):
        return False
    # A task that ended during the last reply is in neither list, and its result is still to be read.
    return not _session(payload)[0].queue


def _context_tokens(payload: Row) -> int | None:
    if isinstance(stated := payload.get("context_tokens"), int):
        return stated
    usage = _usage(_context(payload)[1])
    return sum(rows.count(usage.get(name)) for name in rows.TOKEN_COUNTS) or None


def _context_percent(payload: Row) -> int | None:
    window = rows.count(rows.table(payload.get("context_window")).get("context_window_size"))
    tokens = _context_tokens(payload) if window > 0 else None
    return None if tokens is None else 100 * tokens // window


def _title(payload: Row) -> str | None:
    path = rows.string(payload.get("transcript_path"))
    return rows.string(payload.get("session_title")) or index.read(path)[0].title or None


def _skills(payload: Row) -> list[str] | None:
    if _just_compacted(payload):
        return None
    return [block[2] for block in _context(payload)[0].loaded() if not block[2].endswith(HOOK_MARK)]


def _cache_ttl(payload: Row) -> str | None:
    reply = _context(payload)[1]
    usage = _usage(reply)
    written = rows.table(usage.get("cache_creation"))
    for lifetime in ("5m", "1h"):
        if written.get(f"ephemeral_{lifetime}_input_tokens"):
            return lifetime
    cached = usage.get("cache_read_input_tokens") or usage.get("cache_creation_input_tokens")
    return (rows.string(reply.get("promptCacheRequested")) or None) if cached else None


def _continues(payload: Row) -> str | None:
    from hookkit.host.usage_limit import continues

    return continues(payload)


_READERS = {
    "idle": _idle,
    "context_tokens": _context_tokens,
    "context_percent": _context_percent,
    "title": _title,
    "skills": _skills,
    "cache_ttl": _cache_ttl,
    "continues": _continues,
}


def _usage(reply: Row) -> Row:
    return rows.table(rows.table(reply.get("message")).get("usage"))


def _just_compacted(payload: Row) -> bool:
    """These events come before the host records the compaction."""
    event = payload.get("hook_event_name")
    return event == "PostCompact" or (event == "SessionStart" and payload.get("source") == "compact")


def _context(payload: Row) -> tuple[Ledger, Row]:
    """The conversation that the event belongs to: a subagent has its own."""
    if _just_compacted(payload):
        return Ledger(), {}
    if not (agent := rows.string(payload.get("agent_id"))):
        return _session(payload)
    path = rows.string(payload.get("agent_transcript_path"))
    path = path or rows.subagent_path(rows.string(payload.get("transcript_path")), agent)
    # The host's internal agents have no type, and no transcript to wait for.
    return _read(path, payload if payload.get("agent_type") else {})


def _session(payload: Row) -> tuple[Ledger, Row]:
    return _read(rows.string(payload.get("transcript_path")), {} if payload.get("agent_id") else payload)


def _read(path: str, payload: Row) -> tuple[Ledger, Row]:
    """Stop often fires before its reply is on disk. If a host is there to write it, wait, once."""
    ledger, reply = index.read(path)
    stopped = payload.get("hook_event_name") in ("Stop", "SubagentStop")
    if stopped and path not in _awaited and env.get("CLAUDE_PID"):
        _awaited.add(path)
        said = rows.string(payload.get("last_assistant_message")).strip()
        deadline = time.monotonic() + _LONGEST_LAG
        while not _ends_with(ledger, reply, said) and time.monotonic() < deadline:
            time.sleep(0.01)
            ledger, reply = index.read(path)
    return ledger, reply


def _ends_with(ledger: Ledger, reply: Row, said: str) -> bool:
    written = rows.text(reply).strip()
    return ledger.reply_is_last and (said.endswith(written) if written else not said)
