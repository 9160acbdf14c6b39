"""The versions of the programs that hookkit works with."""

from __future__ import annotations

import re

from hookkit.system import captured


def version_of(*command: str) -> str:
    """The version number that a program prints; empty if it does not run."""
    found = re.search(
        r"\d+\.\d+[\w.]*", (captured.output(command, timeout=15) or b"").decode(errors="replace")
    )
    return found[0] if found else ""


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
