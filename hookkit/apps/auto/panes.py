"""Where the host runs: in the caller's tmux pane, or on a tmux server of its own."""

from __future__ import annotations

import contextlib
import marshal
import shlex
import subprocess
import sys
import time
from typing import NamedTuple

from hookkit.errors import HookkitError
from hookkit.system import files, process, processes, shared_locks, tmux, tty
from hookkit.system.portable import os

_GRACE = 3.0  # For the host to write its transcript and run its SessionEnd hooks.
_REMINDER = 0.2
_CENSUS = 1.0
_UNKNOWN = -1
_CLEAR = b"\x1b[H\x1b[2J"  # tmux keeps what was there in the pane's history.
_MAIN_SCREEN = b"\x1b[?1049l"
# Colours, cursor, bracketed paste, focus and mouse reports, extended keys.
_PLAIN_MODES = b"\x1b[0m\x1b[?25h\x1b[?2004;1004;1000;1002;1003;1006l\x1b[>4m"
# Runs in the private pane. A file carries what tmux would cut short, change or show in `ps`.
_BECOME_HOST = """import marshal,os,signal,sys
argv,env,stdin,stderr,cwd=marshal.load(open(sys.argv[1],"rb"));os.remove(sys.argv[1])
os.dup2(os.open(stderr,os.O_WRONLY),2);os.dup2(os.open(stdin,os.O_RDONLY),0);os.chdir(cwd)
env.update((name,os.environ[name]) for name in ("TERM","TMUX","TMUX_PANE"))
for number in signal.SIGPIPE,signal.SIGXFSZ:signal.signal(number,signal.SIG_DFL)
os.execve(argv[0],argv,env)"""


class Launch(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    stdin: str
    stderr: str


class Seat:
    pane: tmux.Pane
    pid = 0
    status: int | None = None  # The host's, once it has exited.
    last_screen = ""
    _children: frozenset[int] = frozenset()
    _counted = 0.0

    def start(self, launch: Launch) -> None:
        raise NotImplementedError

    def poll(self) -> None:
        raise NotImplementedError

    def note_children(self) -> None:
        """A host that is killed leaves its commands running, with no parent to find them by."""
        if time.monotonic() > self._counted + _CENSUS:
            self._counted = time.monotonic()
            if self.pid in (family := processes.family_of({self.pid}, self.pid)):
                self._children = frozenset(family - {self.pid})

    def close(self) -> None:
        """Leave nothing running. A forked copy of this process may be the one to call it."""
        if self.pid and self.status is None:
            processes.end_tree(self.pid, grace=_GRACE)
        elif self.status:
            for child in self._children:
                processes.end_tree(child)


class CallersPane(Seat):
    def __init__(self, pane: tmux.Pane, terminal: tty.Terminal, lock: int) -> None:
        self.pane = pane
        self._terminal = terminal
        self._lock = lock

    def start(self, launch: Launch) -> None:
        os.write(self._terminal.descriptor, _CLEAR)  # Old output must not be taken for the host's.
        with open(launch.stdin, "rb") as stdin, open(launch.stderr, "wb") as stderr:
            self._host = subprocess.Popen(
                launch.argv, env=launch.env, stdin=stdin, stdout=self._terminal.descriptor, stderr=stderr
            )
        self.pid = self._host.pid

    def poll(self) -> None:
        self.status = self._host.poll()
        if self.status:
            with contextlib.suppress(HookkitError):
                self.last_screen = self.pane.capture()[0]
        self._terminal.keep_ctrl_c()  # As a key, it would stop one turn and leave the job waiting.

    def close(self) -> None:
        super().close()
        self._terminal.restore()
        with contextlib.suppress(OSError, HookkitError):  # The pane may be gone.
            leave = _MAIN_SCREEN if self.pane.value("alternate_on") == "1" else b""
            os.write(self._terminal.descriptor, leave + _PLAIN_MODES)
        os.close(self._lock)


class PrivateServer(Seat):
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._server = tmux.Server(folder + "/tmux")
        self._server.argv += ["-f", os.devnull]
        self._reminded = time.monotonic()

    def start(self, launch: Launch) -> None:
        orders = self._folder + "/launch"
        files.replace(orders, marshal.dumps((*launch, os.getcwd())))
        program = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BECOME_HOST, orders]
        session = ["new-session", "-d", "-x", "160", "-y", "50", "-P", "-F", "#{pane_id} #{pane_pid} #{pid}"]
        remain = ["set-option", "-g", "remain-on-exit", "on"]
        target, pid, server = self._server.run(["start-server"], remain, [*session, *program]).split()
        self.pane, self.pid, self._server_pid = tmux.Pane(self._server, target), int(pid), int(server)
        notice = f"hookkit: to watch: tmux -S {shlex.quote(self._folder + '/tmux')} attach"
        if wait_for_terminal(block=False):
            print(notice, file=sys.stderr, flush=True)
        elif pane := tmux.current_pane():
            pane.show_if_watched(notice)

    def poll(self) -> None:
        if not process.exists(self.pid):
            self._collect()
        elif time.monotonic() > self._reminded + _REMINDER:
            # tmux 3.3 can miss the signal that a child has ended, and then leaves it a zombie.
            self._reminded = time.monotonic()
            processes.remind_of_children(self._server_pid)

    def _collect(self) -> None:
        self.status = _UNKNOWN
        with contextlib.suppress(HookkitError):  # Somebody may have killed the server.
            self.status = int(self.pane.value("pane_dead_status") or _UNKNOWN)
            # tmux's own note of the end pushes the top line into the history.
            shown = self._server.run(["capture-pane", "-p", "-J", "-S", "-1", "-t", self.pane.target])
            self.last_screen = shown.partition("Pane is dead")[0]

    def close(self) -> None:
        super().close()
        with contextlib.suppress(HookkitError):
            self._server.run(["kill-server"])


def callers_pane() -> CallersPane | None:
    """The pane that this process runs in front of, unless another job has it. TMUX may be stale."""
    with contextlib.suppress(OSError, HookkitError):
        if (pane := tmux.current_pane()) and (terminal := tty.Terminal(pane.value("pane_tty"))).is_in_front():
            lock = tty.lock_file(terminal.descriptor)
            if shared_locks.take(lock, wait=False):
                return CallersPane(pane, terminal, lock)
            os.close(lock)
    return None


def wait_for_terminal(block: bool = True) -> bool:
    """Whether printing is safe. Text over another job's screen would keep that job from exiting."""
    for terminal in filter(os.isatty, (1, 2)):
        with contextlib.suppress(OSError), open(tty.lock_file(terminal), "wb") as lock:
            if not shared_locks.take(lock.fileno(), is_shared=True, wait=block):
                return False
    return True
