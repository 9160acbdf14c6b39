"""`hookkit log`."""

from __future__ import annotations

import glob
import os
import sys
import time
from typing import Any, BinaryIO

from hookkit.commands.location import find_rules
from hookkit.commands.options import parser_for
from hookkit.effects import journal, state
from hookkit.errors import HookkitError
from hookkit.lean import files, json, store
from hookkit.lean.terminal import one_line, paint

Data = dict[str, Any]

_RECORDING = """The journal holds no text from payloads. With HOOKKIT_RECORD=1 in Claude Code's environment,
each payload is kept too, and `hookkit explain NAME` replays it."""


def main(argv: list[str]) -> int:
    parser = parser_for("log", _RECORDING)
    parser.add_argument("path", nargs="?", help="a rules file, or the plugin that holds it")
    parser.add_argument("--rules", help="the same as PATH")
    parser.add_argument(
        "--all", action="store_true", help="every plugin's entries; the default outside a plugin"
    )
    parser.add_argument("-n", "--lines", type=int, default=30, help="how many entries to show (30)")
    parser.add_argument("-f", "--follow", action="store_true", help="go on printing new entries")
    parser.add_argument("--json", action="store_true", help="print one JSON object to a line")
    options = parser.parse_args(argv)

    pattern = _journals(options.path or options.rules, options.all)
    readers = {path: _Reader(path) for path in _found(pattern)}
    entries = [entry for reader in readers.values() for entry in reader.last(options.lines)]
    if not entries and not options.json:
        print("No rule has fired yet.", file=sys.stderr)
    _show(sorted(entries, key=lambda entry: entry["time"])[-options.lines :], options.json)
    while options.follow:
        time.sleep(0.2)
        for path in _found(pattern):
            _show(readers.setdefault(path, _Reader(path)).new(), options.json)
    return 0


def _journals(path: str | None, everyone: bool) -> str:
    """A glob, since a journal may come into being while it is being followed."""
    try:
        if not everyone:
            return glob.escape(journal.path_for(find_rules(path)))
    except HookkitError:
        if path:
            raise
    return f"{glob.escape(store.root())}/rules/*/journal.jsonl"


def _found(pattern: str) -> list[str]:
    return sorted({path.removesuffix(".1") for path in glob.glob(pattern) + glob.glob(pattern + ".1")})


class _Reader:
    """Follows one journal across its rotations."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._file: BinaryIO | None = None
        self._partial = b""

    def last(self, count: int) -> list[Data]:
        lines = self._lines()
        if len(lines) < count and os.path.exists(self.path + ".1"):
            with open(self.path + ".1", "rb") as older:
                lines = older.read().splitlines() + lines
        return self._entries(lines[-count:] if count > 0 else [])

    def new(self) -> list[Data]:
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

    def _entries(self, lines: list[bytes]) -> list[Data]:
        entries = []
        for line in lines:
            try:
                entry = json.loads(line.decode())
                entry.update(time=float(entry["time"]), plugin=self.path.split("/")[-2])
            except (ValueError, TypeError, KeyError, AttributeError):
                continue  # Cut short by a full disk.
            entries.append({**entry, "reason": self._exit_reason(entry)} if entry.get("failed") else entry)
        return entries

    def _exit_reason(self, entry: Data) -> str:
        try:
            stored = json.from_file(files.read(state.path_in(os.path.dirname(self.path), entry["session"])))
            return str(stored["exit"]["reason"])
        except (OSError, ValueError, KeyError, TypeError):
            return "no longer stored"


def _show(entries: list[Data], as_json: bool) -> None:
    for entry in entries:
        print(json.dumps(entry) if as_json else _line(entry))
    sys.stdout.flush()


def _line(entry: Data) -> str:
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
    parts = [
        paint(f"{when} {text('session')[:8]}", "dim", sys.stdout),
        f"{text('event')} {text('tool')}".strip(),
    ]
    return "  ".join(filter(None, [*parts, text("rule"), what, recording]))
