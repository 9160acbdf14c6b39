"""A thin tmux client. It knows nothing of what runs in a pane."""

from __future__ import annotations

import functools
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence

from hookkit.errors import HookkitError
from hookkit.system.terminal import one_line

_TIMEOUT = 20.0
_MESSAGE_MILLISECONDS = "8000"


class Server:
    """The server at `socket`, or the user's default one."""

    def __init__(self, socket: str | None = None, env: Mapping[str, str] | None = None) -> None:
        # -u: without it, tmux mangles its output under a locale that is not UTF-8.
        self.argv = ["tmux", "-u", *(["-S", socket] if socket else [])]
        self._env = env

    def run(self, *commands: Sequence[str], stdin: str = "") -> str:
        """Run `commands` in one call, so that nothing comes between them. Raises HookkitError."""
        words = [word for command in commands for word in (";", *map(_whole, command))][1:]
        try:
            done = subprocess.run(
                [*self.argv, *words],
                input=stdin.encode("utf-8", "replace"),
                capture_output=True,
                env=self._env,
                timeout=_TIMEOUT,
            )
        except FileNotFoundError:
            raise HookkitError("tmux is not on PATH") from None
        except subprocess.TimeoutExpired:
            raise HookkitError("tmux does not answer") from None
        except OSError as error:
            raise HookkitError(f"tmux cannot be started: {error}") from None
        if done.returncode:
            raise HookkitError(f"tmux failed: {one_line(done.stderr.decode('utf-8', 'replace'))}")
        return done.stdout.decode("utf-8", "replace")


class Pane:
    """One pane. `target` is its id, such as `%3`."""

    def __init__(self, server: Server, target: str) -> None:
        self.server = server
        self.target = target

    def value(self, name: str) -> str:
        """One of tmux's format variables, such as `pane_tty`."""
        return self.server.run(self._query(name)).strip()

    def capture(self) -> tuple[str, tuple[int, int]]:
        """The live screen with its colour codes, even in copy mode, and the cursor's column and row."""
        capture = self._command("capture-pane", "-p", "-e")
        output = self.server.run(self._query("cursor_x"), self._query("cursor_y"), capture)
        column, row, screen = output.split("\n", 2)
        return screen, (int(column or 0), int(row or 0))

    def paste(self, text: str) -> None:
        """A bracketed paste: the program takes newlines as text, not as Enter."""
        buffer = f"hookkit-{os.getpid()}"
        paste = self._command("paste-buffer", "-p", "-d", "-b", buffer)
        self.server.run(["load-buffer", "-b", buffer, "-"], self._leave_modes(), paste, stdin=text)

    def press(self, key: str, cursor: tuple[int, int] | None = None) -> bool:
        """False if the cursor has left `cursor`, and nothing was sent. tmux checks and sends in one step."""
        send = self._command("send-keys", *self._from_no_client, "--", key)
        if cursor:
            is_there = f"#{{==:#{{cursor_x}} #{{cursor_y}},{cursor[0]} {cursor[1]}}}"
            send = self._command("if-shell", "-F", is_there, shlex.join(send), "display-message -p moved")
        commands = self._unsynchronized(send) if self.value("pane_synchronized") == "1" else [send]
        return not self.server.run(self._leave_modes(), *commands)

    def show_if_watched(self, message: str) -> None:
        """Put `message` on the status line of whoever is attached, if anyone is."""
        # tmux expands `#` as a format and `%` as a time.
        literal = one_line(message).replace("#", "##").replace("%", "%%")
        try:
            self.server.run(self._command("display-message", "-d", _MESSAGE_MILLISECONDS, "--", literal))
        except HookkitError:
            pass

    @functools.cached_property
    def _from_no_client(self) -> list[str]:
        """tmux takes keys for the latest client's, and from 3.7 on refuses them if that only watches."""
        return ["-c", ""] if "[-c " in self.server.run(["list-commands", "send-keys"]) else []

    def _command(self, name: str, *arguments: str) -> list[str]:
        return [name, "-t", self.target, *arguments]

    def _query(self, name: str) -> list[str]:
        return self._command("display-message", "-p", f"#{{{name}}}")

    def _leave_modes(self) -> list[str]:
        """Copy mode swallows keys, and strips a paste of its brackets."""
        return self._command("copy-mode", "-q")

    def _unsynchronized(self, command: list[str]) -> list[list[str]]:
        """With synchronize-panes on, a key would reach every pane of the window."""
        option = "synchronize-panes"
        own = self.server.run(self._command("show-options", "-p", "-v", option)).strip()
        restore = [option, own] if own else ["-u", option]
        return [
            self._command("set-option", "-p", option, "off"),
            command,
            self._command("set-option", "-p", *restore),
        ]


def require_system() -> None:
    if sys.platform == "win32":
        raise HookkitError("this needs tmux, which Windows does not have; run Claude Code in WSL for it")


def current_pane() -> Pane | None:
    """The pane that the environment names. A child inherits the name without owning the pane."""
    socket = os.environ.get("TMUX", "").rsplit(",", 2)[0]
    target = os.environ.get("TMUX_PANE")
    return Pane(Server(socket), target) if socket and target else None


def _whole(word: str) -> str:
    """tmux ends a command at any argument that ends in a semicolon."""
    return word[:-1] + "\\;" if word.endswith(";") else word
