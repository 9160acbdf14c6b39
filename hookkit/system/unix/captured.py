"""Takes what a program prints, without `subprocess`, whose import costs more than a whole call."""

from __future__ import annotations

import posix
import time
from collections.abc import Mapping, Sequence

from hookkit.system import files, pipes

_LONGEST_PAUSE = 0.02
_signal = __import__("_signal")


def output(argv: Sequence[str], timeout: float | None, variables: Mapping[str, str | None]) -> bytes | None:
    end = time.monotonic() + (float("inf") if timeout is None else timeout)
    stdout, its_stdout = posix.pipe()
    try:
        try:
            pid = _spawn(argv, variables, its_stdout)
        finally:
            posix.close(its_stdout)
        status = None
        try:
            printed = _read(stdout, end)
            status = None if printed is None else _wait(pid, end)
        finally:
            if status is None:
                posix.kill(pid, _signal.SIGKILL)
                posix.waitpid(pid, 0)
        return printed if status == 0 else None
    finally:
        posix.close(stdout)


def _spawn(argv: Sequence[str], variables: Mapping[str, str | None], stdout: int) -> int:
    environment = dict(posix.environ)
    for name, value in variables.items():
        if value is None:
            environment.pop(name.encode(), None)
        else:
            environment[name.encode()] = files.encoded(value)
    encoded = [files.encoded(argument) for argument in argv]
    silenced = [(posix.POSIX_SPAWN_OPEN, stream, files.NOWHERE, posix.O_RDWR, 0) for stream in (0, 2)]
    return posix.posix_spawnp(
        encoded[0],
        encoded,
        environment,
        file_actions=[(posix.POSIX_SPAWN_DUP2, stdout, 1), *silenced],
        setsigdef=(_signal.SIGPIPE, _signal.SIGXFSZ),  # Python ignores these for itself.
    )


def _read(stdout: int, end: float) -> bytes | None:
    chunks = []
    while (left := end - time.monotonic()) > 0:
        if pipes.is_ready(stdout, min(left, 60)):
            chunks.append(posix.read(stdout, 1 << 16))
            if not chunks[-1]:
                return b"".join(chunks)
    return None


def _wait(pid: int, end: float) -> int | None:
    pause = 0.00005  # It has closed its output, so it is most likely about to exit.
    while not (done := posix.waitpid(pid, posix.WNOHANG))[0]:
        if time.monotonic() >= end:
            return None
        time.sleep(pause := min(pause * 2, _LONGEST_PAUSE))
    return done[1]
