"""The process of the host that fired this hook."""

from __future__ import annotations

import posix

from hookkit.system import env, files

_LINUX_PTS = 136  # The major device number of pseudo-terminals.


def pid() -> int | None:
    """It stays the same across `/clear`. None when a hook is run by hand."""
    stated = env.get("CLAUDE_PID") or ""
    return int(stated) if stated.isdecimal() and len(stated) < 10 else None


def is_gone() -> bool:
    if not (host := pid()):
        return False
    try:
        posix.kill(host, 0)
    except OSError:
        return True
    return _linux_status()[:1] == ["Z"]


def has_no_ui() -> bool:
    """Whether it was started with -p or by an SDK."""
    entry = env.get("CLAUDE_CODE_ENTRYPOINT") or ""
    return env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0" or entry.startswith("sdk")


def terminal() -> tuple[str | None, bool]:
    """The path of its terminal, and whether the keys pressed there reach it."""
    if status := _linux_status():  # Slim images have no ps.
        _, _, group, _, device, foreground = status
        if posix.major(int(device)) == _LINUX_PTS:
            return f"/dev/pts/{posix.minor(int(device))}", group == foreground
    import subprocess

    try:
        listed = subprocess.run(["ps", "-o", "stat=", "-o", "tty=", "-p", str(pid())], capture_output=True)
        state, name = listed.stdout.decode().split()
    except (OSError, ValueError):
        return None, False
    return (None, False) if "?" in name else (f"/dev/{name}", "+" in state)


def _linux_status() -> list[str]:
    """Its state, parent, group, session, terminal and that terminal's foreground group."""
    try:
        return files.read(f"/proc/{pid()}/stat").rpartition(b")")[2].decode().split()[:6]
    except OSError:
        return []
