"""Asks git which files it tracks or ignores. Its own answer is the only exact one."""

from __future__ import annotations

from hookkit.system import capture, programs

_SECONDS = 2.0


def listed(folder: str, flags: list[str], pathspecs: list[str]) -> set[str]:
    """By their paths from the top of the working tree. Empty if git cannot tell."""
    git = programs.find("git")
    if not git:
        return set()
    # A repository's file monitor is a program of its own choosing.
    start = [git, "-C", folder, "-c", "core.fsmonitor=", "ls-files", "-z", "--full-name"]
    return set(capture.output([*start, *flags, "--", *pathspecs], _SECONDS).split("\0"))
