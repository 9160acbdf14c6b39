"""Carries out a matched rule's blocks, each of which adds to the outcome."""

from __future__ import annotations

from hookkit.engine import counting
from hookkit.engine.match import Match
from hookkit.model import jobs
from hookkit.model.firing import Firing
from hookkit.model.jobs import Work
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Block, Counter
from hookkit.model.view import View
from hookkit.system.deadline import Overrun
from hookkit.words.actions import ACTIONS


class Performance:
    """The engine's `Act`."""

    def __init__(self, block: Block, views: list[View], firing: Firing, outcome: Outcome) -> None:
        self.block = block
        self.views = views
        self.firing = firing
        self.outcome = outcome
        self.certain = True
        self.wait = 0.0
        self.bound: Counter | None = None

    def perform(self) -> None:
        if self.block["loops"] and self.views[0].status is not None:
            self.firing.objection = self.firing.objection or self.views[0]
        if counter := self.block["counter"]:
            self.views = counting.admit(self, counter)
            if not self.views:
                return
        if self.block["loops"] and self.bound and not counting.may_go_round(self, self.bound):
            return
        if waits := self.block["waits"]:
            self.wait = waits[min(self.views[0].count or 1, len(waits)) - 1]
        self.firing.keeps_going |= self.block["loops"]
        for name in self.block["actions"]:
            self.firing.actions.append(name)
            if self.firing.rule["on_trial"]:
                continue
            try:
                ACTIONS[name].perform(self, self.block["actions"])
            except Exception as error:
                self.problem(f"`{name}` was skipped", error)

    def enter(self, block: Block, views: list[View], wait: float = 0.0) -> None:
        inner = Performance(block, views, self.firing, self.outcome)
        inner.certain, inner.wait, inner.bound = self.certain, wait, self.bound
        inner.perform()

    def applies(self, block: Block, view: View) -> bool:
        found = Match()
        try:
            if not view.context.deadline.within(found.accepts, block["conditions"], view):
                return False
        except Overrun as error:
            found.doubt = str(error)
        if not found.doubt:
            return True
        self.certain = False
        self.problem(f"the result of `run` could not be judged: {found.doubt}")
        return block["guards"]

    def later(self, work: Work) -> None:
        self.outcome.jobs.append(jobs.Job(self.firing.rule, self.block["key"], self.wait, work, self.firing))

    def problem(self, text: str, error: BaseException | None = None) -> None:
        self.outcome.problem(self.firing.rule, text, error)

    def each_path(self) -> list[View]:
        return list({view.path: view for view in self.views}.values())


def fire(found: Match, outcome: Outcome) -> None:
    firing = Firing(found.views[0])
    if firing.rule["on_trial"]:
        outcome.trials.append(firing)
        outcome = Outcome(outcome.request, outcome.context)  # Nobody hears of its problems.
    else:
        outcome.firings.append(firing)
    performance = Performance(firing.rule["block"], found.views, firing, outcome)
    performance.certain = not found.doubt
    performance.perform()
