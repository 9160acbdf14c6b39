"""What an action can see and do."""

from __future__ import annotations

from typing import Protocol

from hookkit.model.firing import Firing
from hookkit.model.jobs import Work
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Block, Counter
from hookkit.model.view import View


class Act(Protocol):
    """One block in the doing."""

    block: Block
    views: list[View]
    firing: Firing
    outcome: Outcome
    certain: bool  # Whether all that led here could be judged. If not, nothing is allowed.
    wait: float
    bound: Counter | None  # The counter that bounds this block's loop.

    def enter(self, block: Block, views: list[View], wait: float = 0.0) -> None:
        """Do an inner block."""

    def applies(self, block: Block, view: View) -> bool:
        """Whether an inner block's conditions hold. In doubt, only a guard's do."""

    def later(self, work: Work) -> None: ...

    def problem(self, text: str, error: BaseException | None = None) -> None: ...

    def each_path(self) -> list[View]: ...
