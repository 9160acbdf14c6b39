"""Calls the bundle as another agent would, with payloads and variables that were recorded from it."""

import json

from tests.harness.agents import patch
from tests.harness.plugin import DATA, unsigned

RECORDED = ("codex", "copilot", "qwen", "gemini")
GEMINI_EVENTS = {
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "UserPromptSubmit": "BeforeAgent",
    "Stop": "AfterAgent",
}
SHELLS = {"codex": "Bash", "copilot": "Bash", "qwen": "run_shell_command", "gemini": "run_shell_command"}


class Caller:
    def __init__(self, name, plugin):
        self.name = name
        self.plugin = plugin

    def recording(self, name):
        text = (DATA / "agents" / self.name / f"{name}.json").read_text()
        return json.loads(text.replace("/home/example/project", self.plugin.project.as_posix()))

    def fire(self, recording, env=None, **fields):
        """`recording` may start with Claude Code's name for the event."""
        event, dash, rest = recording.partition("-")
        if self.name == "gemini":
            event = GEMINI_EVENTS.get(event, event)
        payload = {**self.recording(event + dash + rest), **fields}
        for key in payload.keys() & {"session_id", "sessionId"}:
            payload[key] = "session-1"
        variables = {"CLAUDE_PROJECT_DIR": None, **self.recording("environment")["env"], **(env or {})}
        variables.update(CLAUDE_PLUGIN_DATA=None)
        return self.send(event, payload, variables)

    def send(self, event, payload, env):
        return self.plugin.run(event, stdin=json.dumps(payload), env=env)

    def tool(self, name, tool_input, event="PreToolUse", **fields):
        return self.fire(f"{event}-{SHELLS[self.name]}", tool_name=name, tool_input=tool_input, **fields)

    def bash(self, command, **fields):
        return self.tool(SHELLS[self.name], {"command": command}, **fields)

    def patch(self, *lines, **fields):
        if self.name == "codex":
            return self.tool("apply_patch", {"command": patch(*lines)}, **fields)
        return self.tool("Edit", patch(*lines), **fields)

    def write(self, path, line, **fields):
        if self.name == "codex":
            return self.patch(f"*** Add File: {path}", f"+{line}", **fields)
        if self.name == "copilot":
            return self.tool("Write", {"path": path, "file_text": f"{line}\n"}, **fields)
        return self.tool("write_file", {"file_path": path, "content": f"{line}\n"}, **fields)

    def read(self, path):
        if self.name == "codex":
            return self.tool("view_image", {"path": path})
        if self.name == "copilot":
            return self.tool("Read", {"path": path})
        return self.tool("read_file", {"file_path": path})


def answer(result):
    """The reply proper, which is the last line."""
    return json.loads(unsigned(result.stdout).splitlines()[-1]) if result.stdout else {}


def refusal(result):
    """The reason for which a tool call is denied, or None."""
    reply = answer(result)
    specific = reply.get("hookSpecificOutput", {})
    if specific.get("permissionDecision") == "deny":
        return specific["permissionDecisionReason"]
    return reply["reason"] if reply.get("decision") == "deny" else None
