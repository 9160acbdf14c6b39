"""Goes on with some work in a process that nobody waits for."""

from __future__ import annotations

import posix
from collections.abc import Callable


def detach(work: Callable[[], object]) -> None:
    if posix.fork():
        return
    try:
        posix.setsid()
        nothing = posix.open("/dev/null", posix.O_RDWR)
        for descriptor in (0, 1, 2):
            posix.dup2(nothing, descriptor)
        work()
    finally:
        posix._exit(0)
