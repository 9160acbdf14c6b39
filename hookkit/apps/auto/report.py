"""What a job leaves to read: its log, its stdout and its stderr."""

from __future__ import annotations

import contextlib
import sys

from hookkit.apps.auto.ending import Ending
from hookkit.apps.auto.record import Record
from hookkit.apps.step_formats import printable, write_markdown
from hookkit.system import files, json, shared_locks
from hookkit.system.portable import os
from hookkit.system.terminal import one_line


class LogFile:
    """Opened before the job, so that a bad path costs no work."""

    def __init__(self, path: str) -> None:
        self._folder = os.getcwd()  # The job may delete it.
        self._descriptor = files.create(os.path.abspath(path), files.APPENDING)
        os.set_blocking(self._descriptor, True)

    def append(self, ending: Ending, record: Record, notices: list[str], raw: bool) -> None:
        """One job's entry, whole, however many others write to the file."""
        with open(self._descriptor, "w", encoding="utf-8", errors="replace") as log:
            with contextlib.suppress(OSError):  # Not everything can be locked.
                shared_locks.take(self._descriptor)
            log.write(one_line(f"# Session {record.session_id or '(none)'} in {self._folder}") + "\n\n")
            write_markdown(record.steps(), log, raw=raw)
            log.writelines(f"hookkit: {text}\n\n" for text in notices)
            if ending.status:
                log.write(f"Exit status {ending.status}: {printable(ending.cause)}\n\n")


def answer(record: Record) -> None:
    if record.answer:
        print(printable(record.answer) if sys.stdout.isatty() else record.answer)


def result(ending: Ending, record: Record, seconds: float) -> None:
    """The fields are named as in `claude -p --output-format json`."""
    fields = {
        "type": "result",
        "subtype": "error_during_execution" if ending.status else "success",
        "is_error": bool(ending.status),
        "result": ending.cause if ending.status else record.answer,
        "session_id": record.session_id,
        "num_turns": record.turns,
        "duration_ms": round(seconds * 1000),
        "usage": record.usage,
    }
    print(json.dumps(fields))
