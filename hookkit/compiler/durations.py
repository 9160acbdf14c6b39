"""Lengths of time as people write them: `90s`, `2m`, `1h30m`."""

from __future__ import annotations

_UNITS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0, "d": 86400.0}
_LONGEST = 20 * _UNITS["d"]  # The host's timers overflow at 24 days.


def seconds(value: object) -> float:
    """A number is seconds. Raises ValueError with the forms that are accepted."""
    import re

    text = f"{value}".replace(" ", "").lower()
    part = r"(\d+(?:\.\d+)?)(ms|s|m|h|d|$)"
    if not isinstance(value, (str, int, float)) or not re.fullmatch(f"(?:{part})+", text):
        raise ValueError(f'`{value}` is not a length of time; write "500ms", "10s", "2m" or "1h30m"')
    total = sum(float(number) * _UNITS[unit or "s"] for number, unit in re.findall(part, text))
    if total > _LONGEST:
        raise ValueError(f"`{value}` is longer than the limit of 20 days")
    return total
