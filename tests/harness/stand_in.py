"""A program in a private tmux pane that shows one fixed screen and records every byte it is sent."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness.host import wait_until

_PROGRAM = r"""
import os, sys, tty
tty.setraw(0)
screen = open(sys.argv[1], "rb").read()
os.write(1, b"\x1b[?2004h" + screen)
with open(sys.argv[2], "ab", 0) as received:
    while data := os.read(0, 4096):
        received.write(data)
"""
EMPTY_BOX = "────\r\n❯\xa0\r\n────\x1b[2;3H"


class StandIn:
    def __init__(self, root):
        self.root = root
        self.socket = str(root / "x.sock")

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.socket, "-f", os.devnull, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def start(self, screen, name="host", how=("new-session", "-d", "-x", "140", "-y", "50")):
        """Returns the environment that a hook of this program would have."""
        (self.root / "screen").write_text(screen)
        program = [sys.executable, "-c", _PROGRAM, str(self.root / "screen"), str(self.root / name)]
        pane, self.pid, server = self.tmux(
            *how, "-P", "-F", "#{pane_id} #{pane_pid} #{pid}", *program
        ).split()
        assert wait_until((self.root / name).exists)
        self.status("idle")
        return {
            "TMUX": f"{self.socket},{server},0",
            "TMUX_PANE": pane,
            "CLAUDE_PID": self.pid,
            "CLAUDE_CONFIG_DIR": str(self.root),
            "XDG_STATE_HOME": str(self.root),
            "CLAUDE_CODE_ENTRYPOINT": "cli",
            "CLAUDE_CODE_SESSION_ATTENDED": "1",
        }

    def status(self, status):
        (self.root / "sessions").mkdir(exist_ok=True)
        (self.root / "sessions" / f"{self.pid}.json").write_text(json.dumps({"status": status}))

    def received(self, name="host"):
        return (self.root / name).read_bytes()


@contextlib.contextmanager
def stand_in():
    # A short path, because a tmux socket's must fit in about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="hk", ignore_cleanup_errors=True) as scratch:
        program = StandIn(Path(scratch))
        try:
            yield program
        finally:
            with contextlib.suppress(subprocess.CalledProcessError):
                program.tmux("kill-server")
