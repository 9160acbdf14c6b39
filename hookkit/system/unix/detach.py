"""Detaches work by forking."""

from __future__ import annotations

import posix
from collections.abc import Callable

from hookkit.system import files, pipes

_REPLY_LIMIT = 1 << 20
_KILL = 9


def detach(work: Callable[[], object]) -> int:
    """Returns the id of the process that does `work`."""
    if pid := posix.fork():
        return pid
    try:
        _leave(None, None, None)
        work()
    finally:
        posix._exit(0)


def carry_on_alone(patience: float, status_if_told: int) -> None:
    """Returns only in a detached process. This one passes on its output, if in time, and exits."""
    (stdout, its_stdout), (stderr, its_stderr) = posix.pipe(), posix.pipe()
    if posix.fork():
        try:
            posix.close(its_stdout)
            posix.close(its_stderr)
            told = b""
            if pipes.is_ready(stderr, patience):
                told = files.read_all(stderr, _REPLY_LIMIT)
                files.write_all(1, files.read_all(stdout, _REPLY_LIMIT))
                files.write_all(2, told)
            posix._exit(status_if_told if told else 0)
        finally:
            posix._exit(1)
    _leave(None, its_stdout, its_stderr)
    for descriptor in (stdout, its_stdout, stderr, its_stderr):
        posix.close(descriptor)
    if posix.fork():  # An orphan is not found by a host that ends its hook's descendants.
        posix._exit(0)


def after_exit(clean_up: Callable[[], object]) -> Callable[[], None]:
    """Keep a process waiting, which cleans up however this one ends. Returns what calls that off."""
    watched, held = posix.pipe()

    def wait() -> None:
        posix.close(held)
        posix.read(watched, 1)
        clean_up()

    def call_off() -> None:
        posix.kill(guard, _KILL)
        posix.waitpid(guard, 0)

    guard = detach(wait)
    return call_off


def _leave(*streams: int | None) -> None:
    """Leave the caller's session, with these as the standard streams."""
    posix.setsid()
    nothing = posix.open("/dev/null", posix.O_RDWR)
    for descriptor, stream in enumerate(streams):
        posix.dup2(nothing if stream is None else stream, descriptor)
