"""Reads a time. It stands alone because `datetime` is slow to load."""

from datetime import datetime


def seconds(text: str) -> float:
    """Since 1970. Raises ValueError."""
    return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
