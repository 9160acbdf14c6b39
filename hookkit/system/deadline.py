"""Cuts off a condition that takes too long, such as a runaway regex."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TypeVar

if sys.platform == "win32":
    from hookkit.system.windows import alarm as _signal
else:
    _signal = __import__("_signal")

T = TypeVar("T")

SECONDS = 2.0
_IN_ALL = 20.0  # So that many slow conditions still end before the host's timeout.
_SHORTEST = 0.02


class Overrun(BaseException):
    """Not an Exception, so that no handler on the way mistakes it for its own."""


class Deadline:
    """The time that one call has for its conditions."""

    def __init__(self) -> None:
        self._left = _IN_ALL
        self._allowed = SECONDS

    def within(self, work: Callable[..., T], *arguments: object, seconds: float = SECONDS) -> T:
        self._allowed = max(min(seconds, self._left / 3), _SHORTEST)
        _signal.signal(_signal.SIGALRM, self._ring)
        _signal.setitimer(_signal.ITIMER_REAL, self._allowed)
        try:
            return work(*arguments)
        finally:
            unused, _ = _signal.setitimer(_signal.ITIMER_REAL, 0)
            self._left -= self._allowed - unused

    def _ring(self, *_: object) -> None:
        self._left /= 2  # Where one has run away, the next is likely to.
        raise Overrun(f"it took more than {self._allowed:.2g} s")
