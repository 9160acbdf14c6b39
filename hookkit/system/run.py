"""Runs a program without a shell, within a time limit and a bound on its output."""

from __future__ import annotations

import posix
import select
import time

from hookkit.system import files, json, processes

TIMED_OUT = 124
_KEPT = 128 << 10  # Of each end of the output.
_SPARE = 63
_LONGEST_PAUSE = 0.02
_signal = __import__("_signal")
_ENDINGS = (_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP)


class _Output:
    def __init__(self) -> None:
        self.head = self.tail = b""
        self.dropped = 0

    def add(self, data: bytes) -> None:
        room = _KEPT - len(self.head)
        self.head += data[:room]
        tail = self.tail + data[room:]
        self.tail = tail[-_KEPT:]
        self.dropped += len(tail) - len(self.tail)

    def text(self) -> str:
        gap = f"\n[{self.dropped} bytes left out]\n".encode() if self.dropped else b""
        return (self.head + gap + self.tail).decode("utf-8", "replace").rstrip("\r\n")


def run(argv: list[str], payload: object, folder: str, timeout: float) -> tuple[int, str]:
    """The exit status, and stdout and stderr together. Raises OSError if the program cannot start."""
    posix.chdir(files.encoded(folder).replace(b"\0", b"?"))
    data = json.dumps(payload).encode() + b"\n"
    pid, stdin, stdout = _spawn(argv)
    pipe = posix.fstat(stdout).st_ino

    def end_too(number: int, _: object) -> None:
        _end(pid, pipe)
        posix._exit(128 + number)

    handlers = [_signal.signal(number, end_too) for number in _ENDINGS]
    output = _Output()
    try:
        status = _attend(pid, stdin, data, stdout, output, timeout)
    finally:
        posix.close(stdout)
        for number, handler in zip(_ENDINGS, handlers):
            _signal.signal(number, handler)
    if status is None:
        _end(pid, pipe)
        return TIMED_OUT, f"{output.text()}\n[timed out after {round(timeout, 1):g} s]".lstrip("\n")
    return status, output.text()


def _spawn(argv: list[str]) -> tuple[int, int, int]:
    (its_stdin, stdin), (stdout, its_stdout) = posix.pipe(), posix.pipe()
    # The spare copy marks a child that has left its parent and sent its output elsewhere.
    copies = ((its_stdin, 0), (its_stdout, 1), (its_stdout, 2), (its_stdout, _SPARE))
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


def _attend(pid: int, stdin: int, data: bytes, stdout: int, output: _Output, timeout: float) -> int | None:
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
            output.add(chunk)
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
