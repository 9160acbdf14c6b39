"""Ends a program together with everything that it started."""

from __future__ import annotations

import contextlib
import glob
import os
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator

_GRACE = 0.5


def end_tree(leader: int, pipe: int | None = None, grace: float = _GRACE) -> None:
    """`leader` leads a process group. Children that have left it are found by their parents, or on
    Linux by the `pipe`, an inode, that they inherited."""
    family = family_of({leader, *_holders(pipe)}, leader)
    _signal(leader, family, signal.SIGTERM)
    deadline = time.monotonic() + grace
    while (family := family_of(family, leader)) and time.monotonic() < deadline:
        time.sleep(0.02)
    _signal(leader, family, signal.SIGKILL)


def ask_to_end(pid: int) -> None:
    if os.name != "nt":  # There the signal would leave it no time to tidy up.
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGTERM)


def remind_of_children(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGCHLD)


def _holders(pipe: int | None) -> Iterator[int]:
    for descriptor in glob.iglob("/proc/[0-9]*/fd/*") if pipe else ():
        with contextlib.suppress(OSError):
            if os.readlink(descriptor) == f"pipe:[{pipe}]":
                yield from {int(descriptor.split("/")[2])} - {os.getpid()}


def _signal(group: int, pids: Iterable[int], number: int) -> None:
    for target in (-group, *pids):
        with contextlib.suppress(OSError):
            os.kill(target, number)


def family_of(known: set[int], group: int) -> set[int]:
    """Those of `known` and of `group` that still run, and their descendants."""
    table = _running()
    found = {pid for pid, _, its_group in table if pid in known or its_group == group}
    while children := {pid for pid, parent, _ in table if parent in found} - found:
        found |= children
    return found


def ps(*options: str) -> str:
    program = "/bin/ps" if os.path.exists("/bin/ps") else "ps"
    return subprocess.run([program, *options], capture_output=True).stdout.decode("utf-8", "replace")


def _running() -> list[tuple[int, int, int]]:
    """Each process with its parent and its group."""
    rows = []
    if os.path.exists("/proc/self/stat"):
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/stat", "rb") as stat:
                rows.append([pid.encode(), *stat.read().rpartition(b")")[2].split()[:3]])
    else:
        listing = ps("-A", "-o", "pid=", "-o", "stat=", "-o", "ppid=", "-o", "pgid=")
        rows = [line.split() for line in listing.encode().splitlines()]
    return [(int(row[0]), int(row[2]), int(row[3])) for row in rows if len(row) == 4 and row[1][:1] != b"Z"]
