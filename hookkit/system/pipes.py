"""Waits for a pipe."""

import select


def is_ready(descriptor: int, seconds: float) -> bool:
    """Whether data, or the end of it, arrives in that time."""
    return bool(select.select([descriptor], [], [], seconds)[0])
