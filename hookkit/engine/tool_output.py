"""Gives `reply.updatedToolOutput` the tool's own shape, since the host ignores any other without a word."""

from __future__ import annotations

from hookkit.engine.actions import merged
from hookkit.errors import HookkitError
from hookkit.language.tools import SHELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Call


def shaped(value: object, call: Call) -> object:
    old = call.payload.get("tool_response")
    if call.tool.startswith("mcp__") or not isinstance(old, dict):
        return value
    if isinstance(value, dict):
        return merged(old, value)
    if isinstance(value, str) and call.tool in SHELLS and "stdout" in old:
        return {"stdout": value, "stderr": "", "interrupted": False}
    if isinstance(value, str) and call.tool == "Read" and old.get("type") == "text":
        return merged(old, {"file": {"content": value}})
    raise HookkitError("this tool's output is a table; change a field, as `reply.updatedToolOutput.FIELD`")
