"""A tool's result in Claude Code's shape, and back as the text that the model reads."""

from __future__ import annotations

from hookkit.hosts.translation.dialect import Dialect
from hookkit.system import json

_TEXT_FIELDS = ("text_result_for_llm", "llmContent", "stdout", "file", "content", "text")


def translate(dialect: Dialect, tool: str, payload: json.JsonObject) -> str:
    """Returns the event that Claude Code would fire."""
    response = payload.pop("tool_response")
    text = as_text(response)
    has_failed = bool(json.table(response).get("error")) or (tool == "Bash" and dialect.has_failed(text))
    if has_failed and "PostToolUseFailure" in dialect.events:
        payload.update(error=text, hook_event_name="PostToolUseFailure")
    elif tool == "Bash":
        payload["tool_response"] = {"stdout": _output(dialect, text), "stderr": "", "interrupted": False}
    elif tool == "Read":
        payload["tool_response"] = {"type": "text", "file": {"content": text}}
    else:
        payload["tool_response"] = [{"type": "text", "text": text}] if tool.startswith("mcp__") else text
    return json.text(payload["hook_event_name"])


def _output(dialect: Dialect, text: str) -> str:
    start, ends = dialect.output_between
    if start and start in text:
        text = text.partition(start)[2]
    for end in ends:
        if end in text:
            text = text.rpartition(end)[0]
    return "" if start and text == "(empty)" else text.removesuffix("\n")


def as_text(result: object) -> str:
    if isinstance(result, list):
        return "\n".join(map(as_text, result))
    if not isinstance(result, dict):
        return "" if result is None else str(result)
    for name in _TEXT_FIELDS:
        if name in result:
            return as_text(result[name]) + json.text(result.get("stderr"))
    return json.dumps(result)
