"""Runs `hookkit auto` as a user would: from PATH, with or without a tmux pane around it."""

import contextlib
import os
import shlex
import subprocess
from pathlib import Path

from tests.harness.host import wait_until

PATIENCE = 90


class Driver:
    """`root` is a scratch home with `project` and `tmp` in it. `claude` is what that name should run."""

    def __init__(self, root, env, bundle, claude):
        self.root = root
        self.project = root / "project"
        self.bin = root / ".local" / "bin"
        self.bin.mkdir(parents=True)
        for name, target in (("hookkit", bundle), ("claude-auto", bundle), ("claude", claude)):
            (self.bin / name).symlink_to(target)
        self.env = {**env, "PATH": f"{self.bin}:{env['PATH']}"}
        self.started = []

    def spawn(self, argv, env=None, stdin=subprocess.DEVNULL, cwd=None):
        process = subprocess.Popen(
            list(map(str, argv)),
            env={**self.env, **(env or {})},
            cwd=cwd or self.project,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def start(self, *arguments, **how):
        return self.spawn([self.bin / "hookkit", "auto", *arguments], **how)

    def finish(self, process, stdin=None):
        stdout, stderr = process.communicate(stdin, timeout=PATIENCE)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout.decode(), stderr.decode())

    def run(self, *arguments, stdin=None, **how):
        if stdin is not None:
            how["stdin"] = subprocess.PIPE
        return self.finish(self.start(*arguments, **how), stdin and stdin.encode())

    def until(self, condition):
        assert wait_until(condition, PATIENCE)

    def tmux(self, *arguments, socket=None):
        command = ["tmux", "-u", "-S", socket or self.root / "x.sock", "-f", os.devnull, *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def in_pane(self, script):
        """Run a script in a pane that outlives it. `pane_status` waits for it."""
        (self.root / "script").write_text(script)
        line = (
            f"trap : INT; export PATH={shlex.quote(self.env['PATH'])}; stty -g >~/before; sh ~/script; "
            "status=$?; stty -g >~/after; echo $status >~/status; exec cat"
        )
        self.tmux("new-session", "-d", "-x", "140", "-y", "50", "-c", self.project, "sh", "-c", line)

    def screen(self, socket=None):
        return self.tmux("capture-pane", "-p", "-J", socket=socket)

    def pane_status(self):
        self.until(lambda: self.text("status"))
        return int(self.text("status"))

    def text(self, name):
        return (self.root / name).read_text() if (self.root / name).exists() else ""

    def folders(self):
        return list((self.root / "tmp").glob("hookkit-auto-*"))

    def processes(self):
        """The command lines of all that runs with this home, but for the pane's own. Linux only."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"HOME={self.root}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                    found.append((folder / "cmdline").read_bytes().replace(b"\0", b" ").decode().strip())
        return [line for line in found if line and line != "cat" and "x.sock" not in line]

    def assert_nothing_left(self):
        is_clean = wait_until(lambda: not self.processes() and not self.folders(), 30)
        assert is_clean, (self.processes(), self.folders())

    def close(self):
        self.tmux("kill-server")
        for process in self.started:
            process.terminate()
            process.wait()
