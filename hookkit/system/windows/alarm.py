"""The alarm of the module `_signal`, as `deadline` uses it."""

from __future__ import annotations

import time

from hookkit.system.windows import kernel

_signal = __import__("_signal")
signal, SIGALRM, ITIMER_REAL = _signal.signal, _signal.SIGINT, 0
_set: list[tuple[kernel.Timer, float]] = []  # A process has one alarm, as on POSIX.


def setitimer(_: int, seconds: float) -> tuple[float, float]:
    """Returns the time that the last one had left. With 0, none is set."""
    left = 0.0
    if _set:
        timer, due = _set.pop()
        timer.cancel()
        left = max(due - time.monotonic(), 0.0)
    if seconds:
        _set.append((kernel.Timer(seconds), time.monotonic() + seconds))
    else:
        signal(SIGALRM, _signal.default_int_handler)
    return left, 0.0
