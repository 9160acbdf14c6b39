"""Runs a program without a shell, within a time limit. Here a program gets one line, and splits it itself."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import subprocess
import threading
from collections.abc import Callable, Mapping

from hookkit.system.windows import calls, kernel, programs, spelling

_SUSPENDED = 4
_LONGEST_LINE = 32_000
_LONGEST_BATCH_LINE = 8_000
_LAST_OUTPUT = 0.2  # Seconds. A child of the program's own that keeps the pipe is not awaited.


def run(
    argv: list[str],
    data: bytes,
    folder: str,
    timeout: float,
    take: Callable[[bytes], None],
    stderr: int | None,
) -> int | None:
    """The exit status, or None after a timeout. `take` is given stdout, and stderr unless that has a file."""
    folder = spelling.normalize(folder) if spelling.root(folder) else calls.getcwd()
    # Python would read and write its pipes in the system's code page.
    line, variables = prepared(argv, folder, {"PYTHONUTF8": "1", **os.environ})
    process = subprocess.Popen(
        line,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr or subprocess.STDOUT,
        cwd=calls.on_disk(folder),
        env=variables,
        creationflags=_SUSPENDED | subprocess.CREATE_NO_WINDOW,
    )
    job = kernel.Job(process.pid)

    def feed() -> None:
        assert process.stdin
        with contextlib.suppress(OSError), process.stdin:
            process.stdin.write(data)

    def listen() -> None:
        assert process.stdout
        while chunk := process.stdout.read(1 << 16):
            take(chunk)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    threading.Thread(target=feed, daemon=True).start()
    try:
        status = process.wait(timeout)
        job.let_go()
    except subprocess.TimeoutExpired:
        status = None
        job.end()
        process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_LAST_OUTPUT)  # Until it has gone, the file of its stderr cannot be removed.
    listener.join(_LAST_OUTPUT)
    return status


def prepared(argv: list[str], folder: str | None, variables: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The command line that gives the program just these arguments, and the variables that it needs."""
    words = [_found(argv[0], folder), *argv[1:]]
    if before := programs.interpreter(words[0]):
        words = [_found(before[0], folder), *before[1:], *words]
    if not words[0].lower().endswith((".cmd", ".bat")):
        line = " ".join(_quoted(word, '\\"') for word in words)
        _require_room(line, _LONGEST_LINE)
        return line, dict(variables)
    # cmd.exe would obey `&` and `%` in the line. In the value of a variable, between quotes, they are text.
    if any("\n" in word or "\r" in word for word in words):
        raise OSError(errno.EINVAL, "a batch file cannot be given a line break")
    values = {f"HOOKKIT_WORD_{at}": _quoted(word, '""') for at, word in enumerate(words)}
    _require_room(" ".join(values.values()), _LONGEST_BATCH_LINE)
    names = " ".join(f"%{name}%" for name in values)
    return f'"{os.environ["SYSTEMROOT"]}\\System32\\cmd.exe" /d /v:off /s /c "{names}"', {
        **variables,
        **values,
    }


def _found(name: str, folder: str | None) -> str:
    if path := programs.find(name, folder):
        return spelling.native(path)
    cause = "it needs Git for Windows" if name.endswith(("/sh", "bash")) or name == "sh" else ""
    raise FileNotFoundError(errno.ENOENT, cause or os.strerror(errno.ENOENT))


def _quoted(word: str, quote: str) -> str:
    """All but plain words get quotes, since Git's programs would expand `*` and `'` outside them."""
    if re.fullmatch(r"[A-Za-z0-9_./:@+\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', quote) + '"'


def _require_room(line: str, limit: int) -> None:
    if len(line.encode("utf-16-le", "replace")) > 2 * limit:
        raise OSError(errno.E2BIG, os.strerror(errno.E2BIG))
