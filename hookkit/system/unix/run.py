"""Runs a program in a process group of its own."""

from __future__ import annotations

import posix
import select
import time
from collections.abc import Callable

from hookkit.system import files, processes

Take = Callable[[bytes], None]

_SPARE = 63
_LONGEST_PAUSE = 0.02
_signal = __import__("_signal")
_ENDINGS = (_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP)


def run(
    argv: list[str], data: bytes, folder: str, timeout: float, take: Take, stderr: int | None
) -> int | None:
    """The exit status, or None after a timeout. `take` is given stdout, and stderr unless that has a file."""
    posix.chdir(files.encoded(folder).replace(b"\0", b"?"))
    pid, stdin, stdout = _spawn(argv, stderr)
    pipe = posix.fstat(stdout).st_ino

    def end_too(number: int, _: object) -> None:
        _end(pid, pipe)
        posix._exit(128 + number)

    handlers = [_signal.signal(number, end_too) for number in _ENDINGS]
    try:
        status = _attend(pid, stdin, data, stdout, take, timeout)
    finally:
        posix.close(stdout)
        for number, handler in zip(_ENDINGS, handlers):
            _signal.signal(number, handler)
    if status is None:
        _end(pid, pipe)
    return status


def _spawn(argv: list[str], stderr: int | None) -> tuple[int, int, int]:
    (its_stdin, stdin), (stdout, its_stdout) = posix.pipe(), posix.pipe()
    # The spare copy marks a child that has left its parent and sent its output elsewhere.
    copies = ((its_stdin, 0), (its_stdout, 1), (stderr or its_stdout, 2), (its_stdout, _SPARE))
    wiring = [(posix.POSIX_SPAWN_DUP2, *pair) for pair in copies]
    encoded = [files.encoded(argument) for argument in argv]
    try:
        pid = posix.posix_spawnp(
            encoded[0],
            encoded,
            posix.environ,
            file_actions=wiring,
            setpgroup=0,
            setsigdef=(_signal.SIGPIPE, _signal.SIGXFSZ),  # Python ignores these for itself.
        )
    except BaseException:
        posix.close(stdin)
        posix.close(stdout)
        raise
    finally:
        posix.close(its_stdin)
        posix.close(its_stdout)
    posix.set_blocking(stdin, False)
    return pid, stdin, stdout


def _attend(pid: int, stdin: int, data: bytes, stdout: int, take: Take, timeout: float) -> int | None:
    """Feed and read the program until it exits. A child of its own that keeps the pipe is not awaited."""
    end = time.monotonic() + timeout
    unsent, writers, readers = memoryview(data), [stdin], [stdout]
    status, pause = None, _LONGEST_PAUSE
    while time.monotonic() < end:
        if status is None and (done := posix.waitpid(pid, posix.WNOHANG))[0]:
            code = posix.waitstatus_to_exitcode(done[1])
            status, end = (code if code >= 0 else 128 - code), min(end, time.monotonic() + 0.1)
        readable, writable, _ = select.select(readers, writers, [], pause if status is None else 0)
        pause = min(pause * 2, _LONGEST_PAUSE)
        if readable:
            chunk = posix.read(stdout, 1 << 16)
            take(chunk)
            if not chunk:  # The program is most likely about to exit.
                readers, pause = [], 0.0001
        elif status is not None:
            break
        if writable:
            try:
                unsent = unsent[posix.write(stdin, unsent[: 1 << 16]) :]
            except BrokenPipeError:
                unsent = unsent[:0]
            if not unsent:
                posix.close(writers.pop())
    if writers:
        posix.close(stdin)
    return status


def _end(pid: int, pipe: int) -> None:
    processes.end_tree(pid, pipe)
    try:
        posix.waitpid(pid, 0)
    except ChildProcessError:
        pass
