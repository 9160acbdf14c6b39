"""Reads journals, and words their entries."""

from __future__ import annotations

import glob
import os
import sys
import time
from typing import BinaryIO

from hookkit.model import state
from hookkit.system import files, json
from hookkit.system.json import JsonObject
from hookkit.system.terminal import one_line, paint


def found(pattern: str) -> list[str]:
    return sorted({path.removesuffix(".1") for path in glob.glob(pattern) + glob.glob(pattern + ".1")})


class Follower:
    """Follows one journal across its rotations."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._file: BinaryIO | None = None
        self._partial = b""

    def last(self, count: int) -> list[JsonObject]:
        lines = self._lines()
        if len(lines) < count and os.path.exists(self.path + ".1"):
            with open(self.path + ".1", "rb") as older:
                lines = older.read().splitlines() + lines
        return self._entries(lines[-count:] if count > 0 else [])

    def new(self) -> list[JsonObject]:
        return self._entries(self._lines())

    def _lines(self) -> list[bytes]:
        data = self._partial
        try:
            rotated = self._file is None or not os.path.samestat(
                os.fstat(self._file.fileno()), os.stat(self.path)
            )
        except FileNotFoundError:
            rotated = False
        data += self._file.read() if self._file else b""
        if rotated and os.path.exists(self.path):
            self._file = open(self.path, "rb")  # noqa: SIM115 - held open to follow it.
            data += self._file.read()
        *lines, self._partial = data.split(b"\n")
        return lines

    def _entries(self, lines: list[bytes]) -> list[JsonObject]:
        entries = []
        for row in lines:
            try:
                entry = json.loads(row.decode())
                entry.update(time=float(entry["time"]), plugin=self.path.split("/")[-2])
            except (ValueError, TypeError, KeyError, AttributeError):
                continue  # Cut short by a full disk.
            entries.append({**entry, "reason": self._exit_reason(entry)} if entry.get("failed") else entry)
        return entries

    def _exit_reason(self, entry: JsonObject) -> str:
        try:
            stored = json.from_file(files.read(state.path_in(os.path.dirname(self.path), entry["session"])))
            return str(stored["exit"]["reason"])
        except (OSError, ValueError, KeyError, TypeError):
            return "no longer stored"


def line(entry: JsonObject, with_plugin: bool) -> str:
    def text(key: str) -> str:
        return one_line(str(entry.get(key, "")))

    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry["time"]))
    what = one_line(", ".join(entry.get("actions", []))) or "no match"
    if "error" in entry:
        what = paint(f"error: {text('error')}", "red", sys.stdout)
    elif "reason" in entry:
        what = f"{what}: {text('reason')}"
    elif entry.get("delayed"):
        what = f"later: {what}"
    recording = f"[payload {text('payload')}]" if "payload" in entry else ""
    plugin = f"[{text('plugin')}]" if with_plugin else ""
    parts = [
        paint(f"{when} {text('session')[:8]}", "dim", sys.stdout),
        f"{text('event')} {text('tool')}".strip(),
    ]
    return "  ".join(filter(None, [*parts, plugin, text("rule"), what, recording]))
