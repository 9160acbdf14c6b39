"""How a job can end."""

from __future__ import annotations

from typing import NamedTuple

SUCCESS, FAILED, API_FAILED, NOT_STARTED, TIMED_OUT, SIGNALLED = 0, 1, 3, 4, 124, 128


class Ending(NamedTuple):
    status: int
    cause: str = ""
