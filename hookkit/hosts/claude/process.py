"""The process of the host that fired this hook."""

from __future__ import annotations

import time

from hookkit.errors import HookkitError
from hookkit.system import env, files, process, programs

_EXIT_SECONDS = 15


def pid() -> int | None:
    """It stays the same across `/clear`. None when a hook is run by hand."""
    stated = env.get("CLAUDE_PID") or ""
    return int(stated) if stated.isdecimal() and len(stated) < 10 else None


def is_gone() -> bool:
    host = pid()
    return bool(host and not process.is_running(host))


def wait_for_exit() -> None:
    deadline = time.monotonic() + _EXIT_SECONDS
    while not is_gone():
        if time.monotonic() > deadline:
            raise HookkitError("the session did not end after /exit")
        time.sleep(0.03)


def has_no_ui() -> bool:
    """Whether it was started with -p or by an SDK."""
    entry = env.get("CLAUDE_CODE_ENTRYPOINT") or ""
    return env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0" or entry.startswith("sdk")


def terminal() -> tuple[str | None, bool]:
    """The path of its terminal, and whether the keys pressed there reach it."""
    host = pid()
    return process.terminal(host) if host else (None, False)


def is_plainly_in_its_pane() -> bool:
    """Whether it runs in the tmux pane that the environment names, if that shows without asking tmux."""
    socket, *numbers = (env.get("TMUX") or "").rsplit(",", 2)
    if has_no_ui() or not (host := pid()):
        return False
    starter, variables = process.session_start(host)
    if numbers[:1] != [str(starter)] or files.encoded(f"TMUX_PANE={env.get('TMUX_PANE')}") not in variables:
        return False
    return bool(terminal()[0] and files.exists(socket) and programs.find("tmux"))


def arguments() -> list[str]:
    host = pid()
    return process.arguments(host) if host else []
