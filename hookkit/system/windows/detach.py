"""Goes on with some work in a second hookkit, which nobody waits for."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import IO, NoReturn

from hookkit.system.windows import kernel, parcel, programs

OPTION = "--detached"
_READY = b"\0"
_PATIENCE = 1.0
_PAUSE = 0.05


def detach(work: Callable[[], object]) -> int:
    """Returns the id of the process that does `work`."""
    return _start(work, subprocess.DEVNULL).pid


def relay(answer: Callable[[], int]) -> int:
    """Have another process give the `answer`. Passes on its output and status, if they come in time."""
    deadline = time.monotonic() + _PATIENCE
    with tempfile.TemporaryFile() as stderr:
        worker = _start(lambda: os._exit(answer()), stderr, keeps_stdout=True)
        try:
            stdout, _ = worker.communicate(timeout=max(deadline - time.monotonic(), _PATIENCE / 2))
        except subprocess.TimeoutExpired:
            return 0
        stderr.seek(0)
        os.write(1, stdout)
        os.write(2, stderr.read())
    return worker.returncode


def carry_on_alone(patience: float, status_if_told: int) -> None:
    """A call cannot move in mid-course. One that may need to has gone through `relay` at its start."""


def after_exit(clean_up: Callable[[], object]) -> Callable[[], None]:
    pid = os.getpid()

    def wait() -> None:
        while kernel.is_running(pid):
            time.sleep(_PAUSE)
        clean_up()

    return _start(wait, subprocess.DEVNULL).kill


def _start(work: object, stderr: int | IO[bytes], keeps_stdout: bool = False) -> subprocess.Popen[bytes]:
    """Returns once the other process has all that it needs, for the host may then delete the plugin."""
    try:
        data = parcel.pack(lambda: _work_quietly(work, keeps_stdout))
    except (pickle.PicklingError, TypeError, ValueError, RecursionError) as error:
        raise OSError(f"the work cannot be handed over: {error}") from None

    def spawn(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*programs.for_bundle(sys.argv[0]), OPTION],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            creationflags=flags | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP,
        )

    try:
        worker = spawn(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # The host's job does not let its processes go.
        worker = spawn(0)
    assert worker.stdin and worker.stdout
    with worker.stdin:
        worker.stdin.write(data)
    worker.stdin = None
    if worker.stdout.read(1) != _READY:
        raise OSError("a second hookkit did not start")
    return worker


def _work_quietly(work: object, keeps_stdout: bool) -> None:
    assert callable(work)
    os.write(1, _READY)
    if not keeps_stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    work()


def take_over() -> NoReturn:
    """What the second hookkit does."""
    try:
        parcel.unpack(sys.stdin.buffer.read())()
    finally:
        os._exit(0)
