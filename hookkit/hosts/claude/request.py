"""Reads Claude Code's payload and variables as a `Request`."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.errors import HookkitError
from hookkit.hosts.claude import (
    facts,
    forks,
    own_prompts,
    relay,
    scopes,
    stop_cap,
    tool_files,
    tool_output,
    tools,
)
from hookkit.hosts.claude.transcript import steps
from hookkit.inspect import activity
from hookkit.inspect.workspace import mcp_files
from hookkit.inspect.workspace.contents import Group
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.model.request import Answer, Request
from hookkit.system import env, json, paths

PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR"


class ClaudeRequest:
    host = "claude"
    parts: Sequence[Request] = ()

    def __init__(self, event: str, payload: json.JsonObject, rules_file: str) -> None:
        self.event = event
        self.payload = payload
        self.session_id = json.text(payload.get("session_id"))
        self.agent = json.text(payload.get("agent_id"))
        self.turn = json.text(payload.get("prompt_id"))
        self.tool = json.text(payload.get("tool_name"))
        self.tool_input = json.table(payload.get("tool_input"))
        self._activity: activity.Activity | None = None
        self._rules_file = rules_file
        self._facts: facts.Facts | None = None

        cwd = json.text(payload.get("cwd"))
        project = started_in = _absolute(env.get(PROJECT_VARIABLE) or cwd)
        if paths.name(folder := paths.parent(rules_file)).startswith("hookkit"):
            project = scopes.project_of(folder, started_in)
        self.workspace = Workspace(project, _absolute(cwd) if cwd else started_in, env.home())

    def activity(self) -> activity.Activity:
        if self._activity is None:
            self._activity = activity.Activity(self)
        return self._activity

    def shell_line(self) -> tuple[str, object]:
        if self.tool not in tools.SHELLS:
            return "", None
        return "powershell" if self.tool == "PowerShell" else "bash", self.tool_input.get("command")

    def shell_variables(self) -> dict[str, str]:
        return {PROJECT_VARIABLE: self.workspace.project}

    def named_files(self) -> list[tuple[str, bool]]:
        cwd, home = self.workspace.cwd, self.workspace.home
        if self.tool:
            return tool_files.of_tool(self.tool, self.tool_input, cwd, home)
        return tool_files.of_event(self.payload, cwd, home)

    def taken_folders(self, written: list[str]) -> Sequence[Group]:
        return mcp_files.folders_taken(self.tool, written) if self.tool.startswith(tools.MCP_PREFIX) else ()

    def folder(self) -> str:
        named = [] if "prompt" in self.payload else self.activity().files(None)
        return named[0][0] if named else self.workspace.cwd

    def content(self, tool_input: json.JsonObject) -> object:
        fields = tools.WRITERS.get(self.tool)
        # ElicitationResult has a field of the same name.
        return tool_input.get(fields[1]) if fields else self.payload.get("content")

    def fact(self, name: str) -> object:
        if self._facts is None:
            self._facts = facts.Facts(self.payload, self._rules_file, self.workspace.project)
        return self._facts.read(name)

    def ancestors(self) -> list[str] | None:
        return forks.ancestors(self.payload)

    def data_folder(self) -> str | None:
        return env.get("CLAUDE_PLUGIN_DATA")

    def as_tool_output(self, value: object) -> object:
        return tool_output.shaped(value, self.tool, self.payload.get("tool_response"))

    def read_answer(self, status: int, stdout: str, stderr: str) -> Answer:
        return relay.read(self.event, status, stdout, stderr)

    def last_prompt(self) -> str | None:
        return steps.last_prompt(json.text(self.payload.get("transcript_path")))

    def is_internal(self) -> bool:
        return self.event == "SubagentStop" and self.payload.get("agent_type") == ""

    def is_from_person(self) -> bool:
        prompt = str(self.payload.get("prompt", ""))
        if self.payload.get("source", "user") not in ("user", "sdk"):
            return False
        return not (prompt.lstrip().startswith("<task-notification>") or own_prompts.is_own(prompt))

    def follows_block(self) -> bool | None:
        return bool(self.payload["stop_hook_active"]) if "stop_hook_active" in self.payload else None

    def why_no_more_blocks(self, so_far: int) -> str:
        return stop_cap.refusal(self.payload, so_far)

    def can_ask(self) -> bool:
        return self.payload.get("permission_mode") != "dontAsk"


def _absolute(folder: str) -> str:
    try:
        return paths.absolute(folder)
    except OSError:
        raise HookkitError("the payload names no folder, and the current one is gone") from None
