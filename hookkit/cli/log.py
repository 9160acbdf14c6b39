"""`hookkit log`."""

from __future__ import annotations

import argparse
import sys
import time

from hookkit.authoring import in_force, location
from hookkit.authoring.rollout import journals, tally
from hookkit.cli.options import add_selection, named_path, parser_on_rules
from hookkit.compiler.rules import Ruleset
from hookkit.hosts import sites
from hookkit.system import json
from hookkit.system.json import JsonObject

_RECORDING = """The journal holds no text from payloads. With HOOKKIT_RECORD=1 in Claude Code's environment,
each payload is kept too, and `hookkit explain NAME` replays it."""


def main(argv: list[str]) -> int:
    parser = parser_on_rules("log", _RECORDING, json="print one JSON object to a line")
    parser.add_argument("--all", action="store_true", help="every project's and plugin's entries")
    parser.add_argument("-n", "--lines", type=int, default=30, help="how many entries to show (30)")
    view = parser.add_mutually_exclusive_group()
    view.add_argument("-f", "--follow", action="store_true", help="go on printing new entries")
    view.add_argument("--summary", action="store_true", help="count each rule's firings, trials included")
    add_selection(parser)
    options = parser.parse_args(argv)

    rules_files = _rules_files(options)
    found = journals.Journals(rules_files)
    entries = _selected([entry for one in found.followers() for entry in one.everything()], options)
    if options.summary:
        _summarize(entries, in_force.rulesets(named_path(options)) if rules_files else [], options)
        return 0
    if not entries and not options.json:
        others = "None of these rules has fired yet; `--all` covers others."
        print(others if rules_files else "No rule has fired yet.", file=sys.stderr)
    entries = entries[max(len(entries) - options.lines, 0) :]
    while True:
        for entry in entries:
            print(json.dumps(entry) if options.json else journals.line(entry, len(rules_files) != 1))
        if not options.follow:
            return 0
        sys.stdout.flush()
        time.sleep(0.2)
        entries = _selected([entry for one in found.followers() for entry in one.new()], options)


def _rules_files(options: argparse.Namespace) -> list[str]:
    """None at all stands for every journal."""
    if options.all:
        return []
    if named := named_path(options):
        return [location.find_rules(named)]
    is_at_hand = (
        location.own_rules() or location.rules_in(sites.USUAL.project_here()) or location.rules_in(".")
    )
    return in_force.rules_files() if is_at_hand or options.summary else []


def _selected(entries: list[JsonObject], options: argparse.Namespace) -> list[JsonObject]:
    recent = (entry for entry in entries if entry["time"] >= options.since)
    wanted = (entry for entry in recent if tally.is_selected(json.text(entry.get("rule")), options.rule))
    return sorted(wanted, key=lambda entry: entry["time"])


def _summarize(entries: list[JsonObject], rulesets: list[Ruleset], options: argparse.Namespace) -> None:
    counts = tally.Tally(rulesets, options.rule)
    for entry in reversed(entries):
        journals.count(entry, counts)
    counts.require_known_rules()
    start = entries[0]["time"] if entries else None
    if options.json:
        print(json.dumps({"since": start, **counts.summary()}))
    else:
        title = f"Firings since {tally.moment(start)}." if start else "The log has no firings."
        print(title, *tally.lines(counts.summary(), "Approved"), sep="\n")
