"""The hook calls that a past session made or would have made, as far as its transcript tells."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hookkit.hosts.claude.transcript import rows, steps
from hookkit.system import json
from hookkit.system.json import JsonObject

_AFTER_TOOL = ("PostToolUse", "PostToolUseFailure")
EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", *_AFTER_TOOL, "Stop", "SubagentStop")
FIELDS = (
    *("hook_event_name", "session_id", "cwd", "prompt_id", "agent_id", "permission_mode", "prompt", "error"),
    *(
        "tool_name",
        "tool_input",
        "tool_use_id",
        "tool_response",
        "last_assistant_message",
        "stop_hook_active",
    ),
)
_LONGEST_ROW = 64 << 20


class PastCall(NamedTuple):
    event: str
    payload: JsonObject
    time: str  # In UTC, as ISO 8601.
    branch: str


def opening(path: str) -> PastCall | None:
    """The start of the session. A fork has that of the session that it was copied from."""
    return next(read(path, ()), None)


def read(path: str, wanted: Collection[str]) -> Iterator[PastCall]:
    """Calls that are not `wanted` may be left out. Damaged lines are. Raises OSError."""
    reader = _Conversation(follows_tools=any(event in wanted for event in _AFTER_TOOL))
    kinds = (b"user", b"assistant", b"queued_command", *[b"tool_result"] * reader.follows_tools)
    with rows.open_file(path) as file:
        for start, end, head, _ in rows.lines(file, 0):
            if rows.kind(head) in kinds and end - start <= _LONGEST_ROW:
                row = rows.decode(head) if len(head) == end - start else rows.read(file, start, end)
                yield from reader.calls(row)


class _Conversation:
    def __init__(self, follows_tools: bool) -> None:
        self.follows_tools = follows_tools
        self._common: JsonObject = {}
        self._running: dict[str, JsonObject] = {}
        self._was_sent_back = False

    def calls(self, row: JsonObject) -> Iterator[PastCall]:
        if not json.text(row.get("cwd")):
            return
        is_first = not self._common
        for field, key in (
            ("session_id", "sessionId"),
            ("cwd", "cwd"),
            ("prompt_id", "promptId"),
            ("agent_id", "agentId"),
            ("permission_mode", "permissionMode"),
        ):
            if key in row:
                self._common[field] = row[key]
        found = list(self._of_reply(row) if row.get("type") == "assistant" else self._of_input(row))
        if is_first:
            found.insert(0, ("SubagentStart" if "agentId" in row else "SessionStart", {"source": "startup"}))
        time, branch = json.text(row.get("timestamp")), json.text(row.get("gitBranch"))
        for event, fields in found:
            payload = {**self._common, **fields, "hook_event_name": event}
            yield PastCall(event, payload, time, "" if branch == "HEAD" else branch)

    def _of_reply(self, row: JsonObject) -> Iterator[tuple[str, JsonObject]]:
        for block in rows.blocks(rows.content(row)):
            if block.get("type") == "tool_use":
                name = json.text(block.get("id"))
                call = {"tool_name": block.get("name"), "tool_input": block.get("input"), "tool_use_id": name}
                if self.follows_tools:
                    self._running[name] = call
                yield "PreToolUse", call
        is_last = json.table(row.get("message")).get("stop_reason") == "end_turn"
        if is_last and not steps.is_synthetic(row) and (text := rows.text(row)):
            fields = {"last_assistant_message": text, "stop_hook_active": self._was_sent_back}
            yield "SubagentStop" if "agentId" in row else "Stop", fields

    def _of_input(self, row: JsonObject) -> Iterator[tuple[str, JsonObject]]:
        for block in rows.blocks(rows.content(row)):
            call = self._running.pop(json.text(block.get("tool_use_id")), None)
            if call is None or steps.was_denied(row):
                continue
            if block.get("is_error"):
                yield "PostToolUseFailure", {**call, "error": block.get("content")}
            else:
                yield "PostToolUse", {**call, "tool_response": row.get("toolUseResult")}
        self._was_sent_back |= "hookFeedback" in row or rows.text(row).startswith("Stop hook feedback:")
        if "agentId" not in row and (prompt := steps.typed_prompt(row)):
            self._was_sent_back = False
            yield "UserPromptSubmit", {"prompt": prompt}
