"""What can be learnt of one process."""

from __future__ import annotations

import sys

from hookkit.system import files, processes

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
    from hookkit.system.windows import kernel
else:
    import posix

_LINUX_PTS = 136  # The major device number of pseudo-terminals.


def own_id() -> int:
    return posix.getpid()


def parent_id() -> int:
    return posix.getppid()


def exists(pid: int) -> bool:
    """One that has ended exists until its parent has collected it."""
    try:
        posix.kill(pid, 0)
    except OSError:
        return False
    return True


def is_running(pid: int) -> bool:
    if sys.platform == "win32":
        return kernel.is_running(pid)
    return exists(pid) and _linux_status(pid)[:1] != ["Z"]


def arguments(pid: int) -> list[str]:
    if sys.platform == "win32":
        return kernel.command_line(pid).replace('"', "").split()
    if files.exists("/proc/self/cmdline"):
        return files.read(f"/proc/{pid}/cmdline").decode("utf-8", "replace").split("\0")
    return processes.ps("-ww", "-o", "args=", "-p", str(pid)).split()


def terminal(pid: int) -> tuple[str | None, bool]:
    """The path of its terminal, and whether the keys pressed there reach it."""
    if sys.platform == "win32":
        return None, False
    if status := _linux_status(pid):  # Slim images have no ps.
        _, _, group, _, device, foreground = status
        if posix.major(int(device)) == _LINUX_PTS:
            return f"/dev/pts/{posix.minor(int(device))}", group == foreground
    try:
        state, name = processes.ps("-o", "stat=", "-o", "tty=", "-p", str(pid)).split()
    except (OSError, ValueError):
        return None, False
    return (None, False) if "?" in name else (f"/dev/{name}", "+" in state)


def session_start(pid: int) -> tuple[int, list[bytes]]:
    """Who started the first process of its session, and with which variables. Only Linux tells."""
    try:
        leader = int(_linux_status(pid)[3])
        return int(_linux_status(leader)[1]), files.read(f"/proc/{leader}/environ").split(b"\0")
    except (OSError, IndexError):
        return 0, []


def _linux_status(pid: int) -> list[str]:
    """Its state, parent, group, session, terminal and that terminal's foreground group."""
    try:
        return files.read(f"/proc/{pid}/stat").rpartition(b")")[2].decode().split()[:6]
    except OSError:
        return []
