"""A plugin in a scratch folder, driven through the built bundle as the host and authors drive it."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partialmethod
from pathlib import Path

import pytest

from hookkit.system import programs

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
# The interpreter under test. The tests themselves need 3.11, the bundle only 3.9.
PYTHON = os.path.realpath(os.environ.get("HOOKKIT_TEST_PYTHON") or sys.executable)


WINDOWS = sys.platform == "win32"
_GITS_TOOLS = "sh|bash|git|cat|cp|echo|env|false|head|printf|seq|sleep|test|touch|true"
_MISSING_TOOL = f"`(?:/bin/)?({_GITS_TOOLS})` could not start|git is needed"


def search_path():
    if WINDOWS:
        return os.environ["PATH"]
    return f"{os.path.dirname(PYTHON)}:{os.defpath}"


def environment(home):
    """The least that a program needs."""
    found = {"PATH": search_path(), "HOME": str(home)}
    if WINDOWS:
        found |= {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "PATHEXT")}
        found["USERPROFILE"] = str(home)
    return found


def starting(program):
    """The arguments that start a bundle, as Windows' launchers do, or any other program."""
    is_bundle = WINDOWS and "hookkit" in os.path.basename(program) and not str(program).endswith(".exe")
    return [PYTHON, *programs.for_bundle(str(program))[1:]] if is_bundle else [program]


def unsigned(text):
    """Without the names of the rule and the plugin that end each refusal."""
    return re.sub(r"(\s|\\n)\[hookkit rule [^]]*\]", "", text)


def recorded(name):
    return json.loads((DATA / "payloads" / f"{name}.json").read_text())


class _EitherSeparator(str):
    """Text from Windows, in which a test may spell a path with `/`."""

    __hash__ = str.__hash__

    def _in_one_form(self, method, other):
        return method(self.replace("\\", "/"), other.replace("\\", "/") if isinstance(other, str) else other)

    __eq__ = partialmethod(_in_one_form, str.__eq__)
    __ne__ = partialmethod(_in_one_form, str.__ne__)
    __contains__ = partialmethod(_in_one_form, str.__contains__)
    startswith = partialmethod(_in_one_form, str.startswith)
    count = partialmethod(_in_one_form, str.count)


Said = _EitherSeparator if WINDOWS else str


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def reply(self):
        return json.loads(unsigned(self.stdout)) if self.stdout else {}

    @property
    def specific(self):
        return self.reply.get("hookSpecificOutput", {})

    @property
    def decision(self):
        """ "deny", "ask", "allow", "block" or None."""
        return (
            self.specific.get("permissionDecision")
            or self.specific.get("decision", {}).get("behavior")
            or self.reply.get("decision")
        )

    @property
    def reason(self):
        return Said(
            self.specific.get("permissionDecisionReason")
            or self.specific.get("decision", {}).get("message")
            or self.reply.get("reason", "")
        )

    @property
    def context(self):
        return Said(self.specific.get("additionalContext", ""))

    @property
    def told(self):
        return Said(self.reply.get("systemMessage", ""))

    @property
    def silent(self):
        return (self.status, self.stdout, self.stderr) == (0, "", "")


class Plugin:
    """`root` is the plugin, with a `home` and a `project` of its own under `scratch`."""

    def __init__(self, scratch, bundle, cache, name="demo"):
        self.root = scratch / name
        self.home = scratch / "home"
        self.project = scratch / "project"
        self.executable = self.root / "hooks" / "hookkit"
        for folder in (self.executable.parent, self.home, self.project):
            folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(bundle, self.executable)
        manifest = {"name": name, "version": "0.1.0", "description": "A test", "author": {"name": "test"}}
        self.write(".claude-plugin/plugin.json", json.dumps(manifest))
        self.env = {
            **environment(self.home),
            "XDG_CACHE_HOME": str(cache),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def rules(self, text):
        self.write("rules.toml", text)
        return self

    def run(self, *arguments, stdin="", env=None, cwd=None, executable="", timeout=60):
        """Run the bundle. A None in `env` unsets that variable."""
        if executable is None and WINDOWS:  # From `shutil.which`.
            pytest.skip("it needs a program that is not on PATH")
        done = subprocess.run(
            [*starting(executable or self.executable), *arguments],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            env={name: value for name, value in {**self.env, **(env or {})}.items() if value is not None},
            cwd=cwd or self.project,
            capture_output=True,
            timeout=timeout,
        )
        stdout, stderr = done.stdout.decode(), done.stderr.decode()
        if WINDOWS and (missing := re.search(_MISSING_TOOL, stdout + stderr)):
            pytest.skip(f"it needs {missing[1] or 'git'}, which comes with Git for Windows")
        return Result(done.returncode, Said(stdout), Said(stderr))

    def payload(self, recording, **fields):
        """A recorded payload, moved into this project."""
        return {**recorded(recording), "cwd": str(self.project), "session_id": "session-1", **fields}

    def fire(self, recording, env=None, **fields):
        payload = self.payload(recording, **fields)
        return self.run(payload["hook_event_name"], stdin=json.dumps(payload), env=env)

    def tool(self, name, tool_input, event="PreToolUse", **fields):
        return self.fire(event, tool_name=name, tool_input=tool_input, **fields)

    def bash(self, command, **fields):
        return self.tool("Bash", {"command": command}, **fields)
