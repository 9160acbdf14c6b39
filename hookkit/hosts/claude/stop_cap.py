"""The host's own limit on how often Stop hooks may send the agent back with no tool call between."""

from __future__ import annotations

import time

from hookkit.hosts.claude.transcript import rows
from hookkit.system import env, json
from hookkit.system.json import JsonObject

VARIABLE = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"
_DEFAULT = 8
_LONGEST_LAG = 0.6  # The host writes its transcript in batches, 0.1 s apart.


def refusal(payload: JsonObject, stops: int) -> str:
    """Why the agent cannot be sent back once more, after that many stops in this turn. Empty if it can."""
    cap = _limit()
    if not (0 < cap <= stops and _is_reached(payload, cap)):
        return ""
    return (
        f"stopped: Claude Code sends the agent back at most {cap} times in a row with no tool call between; "
        f"{VARIABLE} changes that"
    )


def _limit() -> int:
    """Zero is none."""
    stated = (env.get(VARIABLE) or "").strip()
    return int(stated) if stated.isdecimal() else _DEFAULT


def _is_reached(payload: JsonObject, cap: int) -> bool:
    """For a turn that was sent back at least `cap` times: whether it called no tool in the last `cap`."""
    path = json.text(payload.get("agent_transcript_path") or payload.get("transcript_path"))
    deadline = time.monotonic() + _LONGEST_LAG
    replies: set[str] = set()  # Since the last tool call. One reply can take several rows.
    offset = 0
    while len(replies) <= cap:
        late = time.monotonic() > deadline
        try:
            offset = _read_on(path, offset, replies)
        except (OSError, ValueError):
            return False
        if late:
            break
        time.sleep(0.02)
    return len(replies) > cap


def _read_on(path: str, offset: int, replies: set[str]) -> int:
    heads: list[bytes] = []
    with rows.open_file(path) as file:
        for _, end, head, finished in rows.lines(file, offset):
            if not finished:
                break
            offset, kind = end, rows.kind(head)
            # The call may be on disk before its result is.
            if kind == b"tool_result" or (kind == b"assistant" and b'"tool_use"' in head):
                heads.clear()
                replies.clear()
            elif kind == b"assistant":
                heads.append(head)
    replies.update(json.text(json.table(rows.decode(head).get("message")).get("id")) for head in heads)
    return offset
