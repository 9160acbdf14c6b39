"""`hookkit list`."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from hookkit.commands.location import find_rules
from hookkit.commands.options import parser_for
from hookkit.commands.verdicts import brief
from hookkit.compiler.blocks import actions_in
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Rule, Ruleset, load
from hookkit.engine.call import Call
from hookkit.engine.evaluate import switched_off
from hookkit.errors import HookkitError
from hookkit.language.events import EVENTS
from hookkit.lean import env
from hookkit.lean.terminal import one_line, paint
from hookkit.plugin import settings_file

Data = dict[str, Any]


def main(argv: list[str]) -> int:
    parser = parser_for("list")
    parser.add_argument("path", nargs="?", help="a rules file, or the plugin that holds it")
    parser.add_argument("--rules", help="the same as PATH")
    parser.add_argument("--json", action="store_true", help="print JSON")
    options = parser.parse_args(argv)

    ruleset = load(find_rules(options.path or options.rules))
    listing = _listing(ruleset)
    print(json.dumps(listing, indent=2, default=str) if options.json else "\n".join(_lines(listing)))
    return 0


def _listing(ruleset: Ruleset) -> Data:
    call = Call("", {}, ruleset.file)
    off = [rule for rule in ruleset.rules if rule.id and switched_off({"id": rule.id}, call)]
    by_event = rules_by_event([rule for rule in ruleset.rules if rule not in off])
    return {
        "file": ruleset.file,
        "events": {
            event: [_entry(rule, compiled) for rule, compiled in by_event[event]]
            for event in EVENTS
            if event in by_event
        },
        "off": [rule.id for rule in (*ruleset.switched_off, *off)],
        "other_hooks": list(_other_hooks(call.project)),
    }


def _entry(rule: Rule, compiled: Data) -> Data:
    return {
        "id": rule.id,
        "place": str(rule.place),
        "conditions": {f"{'if' if one.required else 'unless'}.{one.name}": one.value for one in rule.clauses},
        "actions": list(dict.fromkeys(name for name, _ in actions_in(compiled["block"]))),
    }


def _other_hooks(project: str) -> Iterator[Data]:
    scopes = {
        "user": os.path.join(env.host_config(), "settings.json"),
        "project": os.path.join(project, ".claude", "settings.json"),
        "local": os.path.join(project, ".claude", "settings.local.json"),
    }
    for path, scope in {path: scope for scope, path in reversed(scopes.items())}.items():
        try:
            for event, groups in settings_file.SettingsFile(path).data.get("hooks", {}).items():
                for group in groups:
                    for handler in group.get("hooks", []):
                        matcher = group.get("matcher", "")
                        yield {
                            "scope": scope,
                            "file": path,
                            "event": event,
                            "matcher": matcher,
                            "hook": handler,
                        }
        except (HookkitError, OSError) as error:
            print(f"hookkit: {error}", file=sys.stderr)
        except (AttributeError, TypeError):
            print(f"hookkit: {path}: `hooks` is not in the form that the host reads", file=sys.stderr)


def _lines(listing: Data) -> Iterator[str]:
    yield f"Rules in {listing['file']}" + ("" if listing["events"] else ": none")
    for event, rules in listing["events"].items():
        yield "\n" + paint(event, "bold", sys.stdout)
        widths = [max(len(rule[key]) for rule in rules) for key in ("id", "place")]
        for rule in rules:
            conditions = ", ".join(f"{name} = {brief(test, 50)}" for name, test in rule["conditions"].items())
            place = paint(rule["place"].ljust(widths[1]), "dim", sys.stdout)
            columns = ["", rule["id"].ljust(widths[0]), place, ", ".join(rule["actions"]), conditions]
            yield "  ".join(columns).rstrip()
    if listing["off"]:
        yield f"\nSwitched off: {', '.join(listing['off'])}"
    yield (
        "\n"
        + paint("Hooks in settings files", "bold", sys.stdout)
        + ("" if listing["other_hooks"] else ": none")
    )
    for found in listing["other_hooks"]:
        hook = found["hook"] if isinstance(found["hook"], dict) else {}
        what = hook.get("command") or hook.get("url") or hook.get("prompt") or hook.get("type", "")
        event = f"{found['event']}({found['matcher']})" if found["matcher"] else found["event"]
        yield f"  {found['scope']:<7}  {one_line(f'{event}  {what}')[:200]}"
