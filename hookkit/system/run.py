"""Runs a program without a shell, within a time limit and a bound on its output."""

from __future__ import annotations

import sys

from hookkit.system import files, json, paths

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
    from hookkit.system.windows import run as own
else:
    import posix

    from hookkit.system.unix import run as own

TIMED_OUT = 124
_KEPT = 128 << 10  # Of each end of the output.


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
        return as_text(self.head + gap + self.tail)


def as_text(printed: bytes) -> str:
    text = printed.decode("utf-8", "replace").removeprefix("\ufeff").rstrip("\r\n")
    return text.replace("\r\n", "\n") if paths.WINDOWS else text


def is_cut(output: str | None) -> bool:
    """Whether its middle was left out."""
    return output is not None and len(output) > _KEPT // 2 and " bytes left out]\n" in output


def run(
    argv: list[str], payload: object, folder: str, timeout: float, stderr_file: str = ""
) -> tuple[int, str]:
    """The exit status, and stdout and stderr together. Raises OSError if the program cannot start.

    Given a `stderr_file`, stderr goes to that new private file instead.
    """
    output = _Output()
    data = json.dumps(payload).encode() + b"\n"
    stderr = files.create(stderr_file, posix.O_TRUNC) if stderr_file else None
    try:
        status = own.run(argv, data, folder, timeout, output.add, stderr)
    finally:
        if stderr is not None:
            posix.close(stderr)
    if status is None:
        return TIMED_OUT, f"{output.text()}\n[timed out after {round(timeout, 1):g} s]".lstrip("\n")
    return status, output.text()
