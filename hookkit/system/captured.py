"""Asks a program something."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

if sys.platform == "win32":
    from hookkit.system.windows import captured as own
else:
    from hookkit.system.unix import captured as own


def output(
    argv: Sequence[str], timeout: float | None, variables: Mapping[str, str | None] | None = None
) -> bytes | None:
    """What it prints. None if it is missing, fails or takes too long. A variable that is None is unset."""
    try:
        return own.output(argv, timeout, variables or {})
    except (OSError, ValueError):
        return None
