"""`hookkit log`."""

from __future__ import annotations

import argparse
import glob
import sys
import time

from hookkit.authoring import journals
from hookkit.cli.options import named_rules, parser_on_rules
from hookkit.effects import journal
from hookkit.errors import HookkitError
from hookkit.model.folders import own_folder
from hookkit.system import json, store
from hookkit.system.json import JsonObject

_RECORDING = """The journal holds no text from payloads. With HOOKKIT_RECORD=1 in Claude Code's environment,
each payload is kept too, and `hookkit explain NAME` replays it."""


def main(argv: list[str]) -> int:
    parser = parser_on_rules("log", _RECORDING, json="print one JSON object to a line")
    parser.add_argument(
        "--all", action="store_true", help="every plugin's entries; the default outside a plugin"
    )
    parser.add_argument("-n", "--lines", type=int, default=30, help="how many entries to show (30)")
    parser.add_argument("-f", "--follow", action="store_true", help="go on printing new entries")
    options = parser.parse_args(argv)

    own = _own_journal(options)
    # A glob, since a journal may come into being while it is being followed.
    pattern = glob.escape(own) if own else f"{glob.escape(store.root())}/rules/*/journal.jsonl"

    def show(entries: list[JsonObject]) -> None:
        for entry in entries:
            print(json.dumps(entry) if options.json else journals.line(entry, with_plugin=not own))
        sys.stdout.flush()

    readers = {path: journals.Follower(path) for path in journals.found(pattern)}
    entries = [entry for reader in readers.values() for entry in reader.last(options.lines)]
    if not entries and not options.json:
        text = (
            "None of these rules has fired yet; `--all` covers others." if own else "No rule has fired yet."
        )
        print(text, file=sys.stderr)
    show(sorted(entries, key=lambda entry: entry["time"])[-options.lines :])
    while options.follow:
        time.sleep(0.2)
        for path in journals.found(pattern):
            show(readers.setdefault(path, journals.Follower(path)).new())
    return 0


def _own_journal(options: argparse.Namespace) -> str | None:
    """None stands for those of all plugins."""
    try:
        return None if options.all else journal.path_for(own_folder(named_rules(options)))
    except HookkitError:
        if options.path or options.rules:
            raise
        return None
