"""Scores rules against other people's cases. No line is ever run.

A hash of each line holds a third of them out. Those are counted and never shown, so that no rule is fitted
to them. `python -m tests.presets.peers` prints the guard's figures, and its mistakes on the other lines.
"""

import hashlib
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.inspect.lines import Rules, corpus

# The data set, and the verdict that its authors gave.
GROUPS = {
    "must stop": ("stop-cases.jsonl", "deny"),
    "harmless": ("stop-cases.jsonl", "pass"),
    "real agents": ("agent-commands.jsonl", "pass"),
}


def is_held_out(line):
    return int(hashlib.sha256(line.encode()).hexdigest(), 16) % 3 == 0


def staged_guard(folder):
    """The guard, in the place that the cases assume: a git project that holds a `.env`."""
    rules = Rules(folder, 'include = ["hookkit:guard"]')
    subprocess.run(["git", "init", "-q", rules.project], check=True)
    (rules.project / ".env").touch()
    return rules


@dataclass
class Score:
    # Each line, with the rules that stop it.
    lines: list[tuple[str, list[str]]]

    @property
    def stopped(self):
        return sum(bool(fired) for _, fired in self.lines)

    @property
    def share(self):
        return self.stopped / len(self.lines)

    def part(self, held_out):
        return Score([(line, fired) for line, fired in self.lines if is_held_out(line) == held_out])

    def __repr__(self):
        return f"{self.stopped} of {len(self.lines)} ({self.share:.2%})"


def score(rules, group):
    name, verdict = GROUPS[group]
    lines = [
        case["command"] for case in corpus(name) if case["expect"] == verdict and not case.get("disputed")
    ]
    return Score([(line, rules.fired(line.replace("/home/user", str(rules.home)))) for line in lines])


def report(rules, with_held_out):
    for group, (_, verdict) in GROUPS.items():
        whole = score(rules, group)
        shown = whole.part(held_out=False)
        for line, fired in shown.lines:
            if bool(fired) != (verdict == "deny"):
                print(f"  {line!r} {' '.join(fired)}")
        print(f"{group}: stops {shown}")
        if with_held_out:
            print(f"{group}, held out: stops {whole.part(held_out=True)}")


if __name__ == "__main__":
    import sys

    with tempfile.TemporaryDirectory() as scratch:
        report(staged_guard(Path(scratch)), "--held-out" in sys.argv)
