"""Gives `reply.updatedToolOutput` the tool's own shape, since the host ignores any other without a word."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.hosts.claude.tools import MCP_PREFIX, SHELLS
from hookkit.words.values import merged


def shaped(value: object, tool: str, old: object) -> object:
    if tool.startswith(MCP_PREFIX) or not isinstance(old, dict):
        return value
    if isinstance(value, dict):
        return merged(old, value)
    if isinstance(value, str) and tool in SHELLS and "stdout" in old:
        return {"stdout": value, "stderr": "", "interrupted": False}
    if isinstance(value, str) and tool == "Read" and old.get("type") == "text":
        return merged(old, {"file": {"content": value}})
    raise HookkitError("this tool's output is a table; change a field, as `reply.updatedToolOutput.FIELD`")
