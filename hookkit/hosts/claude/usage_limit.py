"""Whether the host will carry on by itself once a plan's usage limit resets. No payload says so."""

from __future__ import annotations

import time

from hookkit.hosts.claude.transcript import rows
from hookkit.system import env, json
from hookkit.system.json import JsonObject

_PROMISE = "set to continue automatically "
_LOOKS = 4
_PAUSE = 0.3  # The host writes its promise just after the error, and in batches.


def continues(payload: JsonObject) -> str | None:
    """When, in the host's words: "at 3pm"."""
    if payload.get("error") != "rate_limit" or payload.get("agent_id"):
        return None
    path = json.text(payload.get("transcript_path"))
    if not env.get("CLAUDE_PID"):
        return _promised(path)
    for _ in range(_LOOKS):
        time.sleep(_PAUSE)
        if when := _promised(path):
            return when
    return None


def _promised(transcript: str) -> str | None:
    for row in rows.latest(transcript):
        if row.get("type") == "assistant":
            break
        if row.get("type") == "system" and (when := json.text(row.get("content")).partition(_PROMISE)[2]):
            return when
    return None
