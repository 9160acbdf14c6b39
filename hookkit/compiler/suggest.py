"""The nearest valid name, for error messages."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


def nearest(name: str, valid: Iterable[str]) -> str | None:
    by_folded = {candidate.lower(): candidate for candidate in valid}
    close = difflib.get_close_matches(name[:100].lower(), by_folded, n=1, cutoff=0.6)
    return by_folded[close[0]] if close else None


def hint(name: str, valid: Iterable[str]) -> str:
    """The end of a sentence about the unknown `name`: the nearest valid name, or all of them."""
    names = sorted(valid)
    found = nearest(name, names)
    return f"; did you mean `{found}`?" if found else f"; valid names: {', '.join(names) or 'none'}"


def is_close(name: str, valid: Iterable[str]) -> bool:
    return bool(difflib.get_close_matches(name, list(valid), cutoff=0.85))
