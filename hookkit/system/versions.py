"""The versions of the programs that hookkit works with."""

from __future__ import annotations

import re
import subprocess


def version_of(*command: str) -> str:
    """The version number that a program prints; empty if it does not run."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=15)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    found = re.search(r"\d+\.\d+[\w.]*", done.stdout.decode(errors="replace"))
    return found[0] if found and not done.returncode else ""


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
