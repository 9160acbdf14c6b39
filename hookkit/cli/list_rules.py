"""`hookkit list`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import Any

from hookkit.authoring import loading, location
from hookkit.authoring.verdicts import label
from hookkit.authoring.wording import brief, clipped
from hookkit.cli.options import parser_for
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.engine.decide import is_switched_off
from hookkit.errors import HookkitError
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.request import ClaudeRequest
from hookkit.hosts.claude.wiring import command_line, site
from hookkit.system import env
from hookkit.system.settings_file import SettingsFile
from hookkit.system.terminal import one_line, paint
from hookkit.words.actions import ACTIONS

Data = dict[str, Any]


def main(argv: list[str]) -> int:
    parser = parser_for("list")
    location.add_path(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    options = parser.parse_args(argv)

    ruleset = loading.load(location.named_rules(options))
    listing = _listing(ruleset)
    print(json.dumps(listing, indent=2, default=str) if options.json else "\n".join(_lines(listing)))
    return 0


def _listing(ruleset: Ruleset) -> Data:
    project = ClaudeRequest("", {}, ruleset.file).workspace.project
    off = [rule for rule in ruleset.rules if is_switched_off(rule.id, env.get("HOOKKIT_OFF"))]
    by_event = rules_by_event([rule for rule in ruleset.rules if rule not in off])
    return {
        "file": ruleset.file,
        "events": {
            event: [_entry(rule) for rule, _ in by_event[event]] for event in EVENTS if event in by_event
        },
        "off": [rule.id for rule in (*ruleset.switched_off, *off)],
        "other_hooks": list(_other_hooks(project, site.of_rules(ruleset.file))),
    }


def _entry(rule: Definition) -> Data:
    return {
        "id": rule.id,
        "place": str(rule.location),
        "conditions": {label(clause): clause.value for clause in rule.clauses},
        "actions": list(_actions(rule.table)),
    }


def _actions(table: Data) -> Iterator[str]:
    """As they are written, so that `failed.deny` does not pass for `deny`."""
    for key, value in table.items():
        if key in ACTIONS:
            yield key
        elif key in ("passed", "failed", "exhausted"):
            yield from (f"{key}.{action}" for action in _actions(value))


def _other_hooks(project: str, own: site.Site | None) -> Iterator[Data]:
    """Every hook in the settings files, but those that run these very rules."""
    for place in site.all_scopes(project):
        try:
            for event, matcher, hook in _hooks_in(place.wiring):
                if not (own and own.shares_wiring(place) and command_line.is_ours(hook, event, own.folder)):
                    where = {"scope": place.scope, "file": place.wiring}
                    yield {**where, "event": event, "matcher": matcher, "hook": hook}
        except (HookkitError, OSError) as error:
            print(f"hookkit: {error}", file=sys.stderr)
        except (AttributeError, TypeError):
            print(f"hookkit: {place.wiring}: `hooks` is not in the form that the host reads", file=sys.stderr)


def _hooks_in(path: str) -> Iterator[tuple[str, object, object]]:
    for event, groups in SettingsFile(path).data.get("hooks", {}).items():
        for group in groups:
            yield from ((event, group.get("matcher", ""), hook) for hook in group.get("hooks", []))


def _lines(listing: Data) -> Iterator[str]:
    events = listing["events"]
    yield f"Rules in {listing['file']}" + ("" if events else ": none")
    shown: set[str] = set()
    for event, rules in events.items():
        yield "\n" + paint(event, "bold", sys.stdout)
        yield from _table([rule for rule in rules if repr(rule) not in shown])
        if again := [rule["id"] or rule["place"] for rule in rules if repr(rule) in shown]:
            yield f"  as above: {', '.join(again)}"
        shown.update(map(repr, rules))
    if listing["off"]:
        yield f"\nSwitched off: {', '.join(listing['off'])}"
    heading = paint("Other hooks in settings files", "bold", sys.stdout)
    yield f"\n{heading}" + ("" if listing["other_hooks"] else ": none")
    yield from map(_hook_line, listing["other_hooks"])


def _table(rules: list[Data]) -> Iterator[str]:
    """A row for each rule, with its conditions below it."""
    id_width, place_width = (max((len(rule[key]) for rule in rules), default=0) for key in ("id", "place"))
    for rule in rules:
        place = paint(rule["place"].ljust(place_width), "dim", sys.stdout)
        yield f"  {rule['id']:<{id_width}}  {place}  {', '.join(rule['actions'])}"
        yield from (f"      {name} = {brief(test, 70)}" for name, test in rule["conditions"].items())


def _hook_line(found: Data) -> str:
    hook = found["hook"] if isinstance(found["hook"], dict) else {}
    what = hook.get("command") or hook.get("url") or hook.get("prompt") or hook.get("type", "")
    folder = site.Site("", found["scope"]).folder
    if command_line.is_ours(hook, found["event"], folder):
        what = f"{folder}/hookkit {found['event']}"
    event = f"{found['event']}({found['matcher']})" if found["matcher"] else found["event"]
    return f"  {found['scope']:<7}  {clipped(one_line(f'{event} {what}'), 200)}"
