"""`hookkit log`."""

from __future__ import annotations

import argparse
import glob
import os
import sys
import time
from typing import Any, BinaryIO

from hookkit.authoring import location
from hookkit.cli.options import parser_for
from hookkit.effects import journal
from hookkit.errors import HookkitError
from hookkit.model import state
from hookkit.model.folders import own_folder
from hookkit.system import files, json, store
from hookkit.system.terminal import one_line, paint

Data = dict[str, Any]

_RECORDING = """The journal holds no text from payloads. With HOOKKIT_RECORD=1 in Claude Code's environment,
each payload is kept too, and `hookkit explain NAME` replays it."""


def main(argv: list[str]) -> int:
    parser = parser_for("log", _RECORDING)
    location.add_path(parser)
    parser.add_argument(
        "--all", action="store_true", help="every plugin's entries; the default outside a plugin"
    )
    parser.add_argument("-n", "--lines", type=int, default=30, help="how many entries to show (30)")
    parser.add_argument("-f", "--follow", action="store_true", help="go on printing new entries")
    parser.add_argument("--json", action="store_true", help="print one JSON object to a line")
    options = parser.parse_args(argv)

    own = _own_journal(options)
    # A glob, since a journal may come into being while it is being followed.
    pattern = glob.escape(own) if own else f"{glob.escape(store.root())}/rules/*/journal.jsonl"

    def show(entries: list[Data]) -> None:
        for entry in entries:
            print(json.dumps(entry) if options.json else _line(entry, with_plugin=not own))
        sys.stdout.flush()

    readers = {path: _Reader(path) for path in _found(pattern)}
    entries = [entry for reader in readers.values() for entry in reader.last(options.lines)]
    if not entries and not options.json:
        text = (
            "None of these rules has fired yet; `--all` covers others." if own else "No rule has fired yet."
        )
        print(text, file=sys.stderr)
    show(sorted(entries, key=lambda entry: entry["time"])[-options.lines :])
    while options.follow:
        time.sleep(0.2)
        for path in _found(pattern):
            show(readers.setdefault(path, _Reader(path)).new())
    return 0


def _own_journal(options: argparse.Namespace) -> str | None:
    """None stands for those of all plugins."""
    try:
        return None if options.all else journal.path_for(own_folder(location.named_rules(options)))
    except HookkitError:
        if options.path or options.rules:
            raise
        return None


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


def _line(entry: Data, with_plugin: bool) -> str:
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
