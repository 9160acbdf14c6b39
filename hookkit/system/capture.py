"""Runs a program of hookkit's own choosing, for all that it prints."""

from __future__ import annotations

import subprocess


def output(argv: list[str], timeout: float) -> str:
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, check=False)
    return done.stdout.decode("utf-8", "surrogateescape")
