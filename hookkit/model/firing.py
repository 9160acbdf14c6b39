"""The record of a rule that has matched."""

from __future__ import annotations

from hookkit.model.view import View


class Firing:
    """What a rule did, and enough to take back what it stored."""

    def __init__(self, view: View) -> None:
        self.rule = view.rule
        self.overwritten = view.overwritten
        self.actions: list[str] = []
        self.counted: list[tuple[str, str]] = []
        self.rounds: set[str] = set()  # The allowances that it draws on, unless it is dropped.
        self.keeps_going = False
        self.unchecked = ""  # Why its `run` gave no verdict.
        self.objection: View | None = None  # The result of a `run` that would send the agent back.
