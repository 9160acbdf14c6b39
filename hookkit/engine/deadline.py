"""Cuts off a condition that takes too long, such as a runaway regex."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

SECONDS = 2.0
_signal = __import__("_signal")
_overruns = 0


class Overrun(BaseException):
    """Not an Exception, so that no handler on the way mistakes it for its own."""


def _ring(*_: object) -> None:
    global _overruns
    _overruns += 1
    raise Overrun(f"it took more than {SECONDS:g} s")


def within(work: Callable[..., T], *arguments: object) -> T:
    _signal.signal(_signal.SIGALRM, _ring)
    # Each overrun leaves less for the next, so that many of them still end before the host's timeout.
    _signal.setitimer(_signal.ITIMER_REAL, max(SECONDS / (1 + _overruns) ** 2, 0.02))
    try:
        return work(*arguments)
    finally:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
