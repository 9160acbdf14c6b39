"""What git knows about a folder."""

from __future__ import annotations

import os


def ask(folder: str, *arguments: str) -> str | None:
    """git's output; None if it fails or is not installed."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments], stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError:
        return None
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")
