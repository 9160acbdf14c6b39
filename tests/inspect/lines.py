"""Short ways to ask the scanner, and the engine, about a line. Nothing here runs one."""

import json
import os

import pytest

from hookkit.authoring.loading import load
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.compiler.plan import event_plans
from hookkit.inspect.bash.line import scan
from hookkit.inspect.commands import approval, guesses, pattern, pattern_text
from hookkit.inspect.powershell.line import launch
from tests.harness.plugin import ROOT

HOME = "/home/someone"
PROJECT = HOME + "/code/app"


def commands(line, cwd=PROJECT):
    return scan(line, str(cwd), HOME, PROJECT, None, launch).commands


def ran(line):
    """Each command's words, with `?` for what is known only at run time."""
    return [" ".join(command.words).replace("\0", "?") for command in commands(line) if command.words]


def denies(text, line):
    parsed = pattern_text.parse(text)
    return any(
        guesses.appear(parsed, command) if command.name is None else pattern.matches(parsed, command)
        for command in commands(line)
    )


def allows(texts, line):
    parsed = [pattern_text.parse(text) for text in texts]
    needing = [command for command in commands(line) if command.needs_allow]
    return bool(needing) and all(any(approval.allows(one, command) for one in parsed) for command in needing)


def corpus(name):
    """The lines of a third party's data set, which is kept outside the repository."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not beside the repository")
    lines = path.read_text().split("\n")[:-1]
    return [json.loads(line) for line in lines] if name.endswith(".jsonl") else lines


class Rules:
    """Rules judged in this process, for a project at `folder`/home/project."""

    def __init__(self, folder, text):
        self.home = folder.resolve() / "home"
        self.project = self.home / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.file = folder / "rules.toml"
        self.file.write_text(text)
        self.plan = event_plans(load(str(self.file)).rules)["PreToolUse"]

    def fired(self, line="", tool="Bash", **tool_input):
        """The ids of the rules that act."""
        payload = {"tool_name": tool, "tool_input": tool_input or {"command": line}, "cwd": "."}
        outcome = Rehearsal("PreToolUse", payload, str(self.file), {}, str(self.project)).decide(self.plan)
        return [firing.rule["id"].rpartition("/")[2] for firing in outcome.firings]
