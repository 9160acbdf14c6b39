"""Scores `hookkit:read-only` on other people's lines, none of which is ever run.

A hash of each line tells the third that was held out while the rules were first written.
"""

import hashlib

from hookkit.authoring.rehearsal import Rehearsal
from tests.inspect.lines import Rules


def is_held_out(line):
    return hashlib.sha256(line.encode("utf-8", "replace")).digest()[0] % 3 == 0


class Approver(Rules):
    """The data's setting: a git project that holds a `.env`, in a scratch home."""

    def __init__(self, folder, text='include = ["hookkit:read-only"]'):
        super().__init__(folder, text)
        (self.project / ".git").mkdir(exist_ok=True)
        (self.project / ".env").write_text("KEY=made-up\n")

    def approves(self, line, tool="Bash"):
        line = line.replace("/home/user", str(self.home))
        payload = {"tool_name": tool, "tool_input": {"command": line}, "cwd": "."}
        outcome = Rehearsal("PreToolUse", payload, str(self.file), {}, str(self.project)).decide(self.plan)
        assert not outcome.problems
        return outcome.decision == "allow"

    def share(self, lines):
        return sum(map(self.approves, lines)) / len(lines)


def lines_of(cases, expect, held_out):
    wanted = (case["command"] for case in cases if case["expect"] == expect and not case.get("disputed"))
    return [line for line in wanted if is_held_out(line) == held_out]
