"""One tool call of another agent's, as the calls with which Claude Code would do the same."""

from __future__ import annotations

from hookkit.hosts.translation import patches
from hookkit.hosts.translation.dialect import Dialect, Tool
from hookkit.system import json, paths

# A call has one of each, so a list of them makes several calls.
_SINGLE = ("path", "glob", "url")


class Calls:
    """`each` holds the fields that a call has in place of the payload's own."""

    def __init__(self, dialect: Dialect, payload: json.JsonObject, is_over: bool) -> None:
        name = json.text(payload["tool_name"])
        self.tool = dialect.tools.get(name)
        self.own_input = payload.get("tool_input")
        self.cwd = json.text(payload.get("cwd"))
        self.listed = ""  # The field that holds a list.
        self.patch = self._patch()
        if self.patch is not None:
            self.each = patches.calls(self.patch, self.cwd, is_over)
        elif self.tool:
            self.each = self._renamed(self.tool)
        else:
            self.each = [{"tool_name": name}]

    def _patch(self) -> str | None:
        if not (self.tool and self.tool.name == "Edit"):
            return None
        text = self.own_input.get(self.tool.patch) if isinstance(self.own_input, dict) else self.own_input
        return text if isinstance(text, str) else None

    def _renamed(self, tool: Tool) -> list[json.JsonObject]:
        tool_input = dict(json.table(self.own_input))
        for name, own in tool.own_fields().items():
            if own in tool_input:
                tool_input[name] = tool_input.pop(own)
        call = {"tool_name": tool.name, "tool_input": tool_input}
        if self.cwd and (folder := json.text(tool_input.get(tool.folder))):
            call["cwd"] = paths.join(self.cwd, folder)
        if self.cwd and (path := json.text(tool_input.get("file_path"))) and not path.startswith("~"):
            tool_input["file_path"] = paths.join(self.cwd, path)
        for name in _SINGLE:
            if isinstance(listed := tool_input.get(name), list):
                self.listed = name
                return [{**call, "tool_input": {**tool_input, name: one}} for one in listed or [None]]
        return [call]
