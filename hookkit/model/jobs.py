"""The work that a rule leaves for after the reply."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Union

from hookkit.model.firing import Firing
from hookkit.model.plan import Named, Run
from hookkit.model.view import View

Keystroke = tuple[Literal["type", "keys", "exit"], str]  # The text, the key, or why the session failed.
Launch = tuple[list[View], list[str]]  # The views that one start of a program stands for, and its arguments.


class Typing:
    name = "keys"

    def __init__(self, steps: list[Keystroke]) -> None:
        self.steps = steps


class Message:
    def __init__(self, name: Literal["notify", "retry"], text: str) -> None:
        self.name = name
        self.text = text


class BackgroundRun:
    name = "run"

    def __init__(self, run: Run, launches: list[Launch]) -> None:
        self.run = run
        self.launches = launches


Work = Union[Typing, Message, BackgroundRun]


class Job:
    def __init__(
        self, rule: Named, block_key: str, wait: float, work: Work, firing: Firing | None = None
    ) -> None:
        self.rule = rule
        self.firing = firing
        self.key = f"{block_key}/{work.name}"
        self.wait = wait
        self.work = work

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.actions()))

    def actions(self) -> Sequence[tuple[str, object]]:
        """What it does, as the rule spells it."""
        if isinstance(self.work, Typing):
            return self.work.steps
        if isinstance(self.work, Message):
            return [(self.work.name, self.work.text)]
        return [("run", argv) for _, argv in self.work.launches]
