"""Takes what a program prints."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from hookkit.system.windows import run


def output(argv: Sequence[str], timeout: float | None, variables: Mapping[str, str | None]) -> bytes | None:
    given = {name: value for name, value in {**os.environ, **variables}.items() if value is not None}
    command, env = run.prepared(list(argv), None, given)
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=env, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout
