"""Asks a program something."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

if sys.platform == "win32":
    from hookkit.system.windows import run


def output(argv: Sequence[str], timeout: float | None, env: Mapping[str, str] = os.environ) -> bytes | None:
    """What it prints. None if it is missing, fails or takes too long."""
    try:
        command: str | Sequence[str] = argv
        if sys.platform == "win32":
            command, env = run.prepared(list(argv), None, env)
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=env, timeout=timeout
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout
