"""`plus` and `minus`."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.words import moments, values


def add(value: object, other: object, sign: int) -> float:
    total = round(_amount(value) + sign * _amount(other), 9)  # 0.1 and 0.2 make 0.3.
    if total - total != 0:
        raise HookkitError("the sum is too large")
    return int(total) if total == int(total) else total


def _amount(value: object) -> float:
    """A missing value is zero, a list is its sum, and a time is its seconds."""
    if value is None or value == "":
        return 0
    if isinstance(value, list):
        return sum(map(_amount, value))
    if (number := values.as_number(value)) is not None:
        return number
    try:
        return moments.seconds(values.as_text(value).strip())
    except ValueError:
        raise HookkitError("`plus` and `minus` need numbers or times") from None
