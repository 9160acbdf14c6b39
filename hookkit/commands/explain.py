"""`hookkit explain`: the real dispatch loop, rehearsed and written down as a story."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from typing import Any

from hookkit.commands import verdicts
from hookkit.commands.explain_input import KINDS, readings
from hookkit.commands.explain_text import narrate
from hookkit.commands.location import add_rules_option, find_rules
from hookkit.commands.options import parser_for
from hookkit.compiler.plan import event_plans
from hookkit.compiler.reach import rules_by_event, tools_of
from hookkit.compiler.rules import Rule, Ruleset
from hookkit.compiler.staleness import unwired
from hookkit.engine.evaluate import evaluate, switched_off
from hookkit.engine.rehearsal import Rehearsal
from hookkit.engine.reply import answer
from hookkit.lean import wildcard
from hookkit.plugin import loading

Data = dict[str, Any]

_EXAMPLES = """examples:
  hookkit explain "git push -f"
  hookkit explain src/app.py --tool Read
  hookkit explain --prompt "deploy it"
  hookkit explain WebFetch --set tool_input.url=http://example.com
  hookkit explain Stop --set state.untested=true --status 1
  hookkit explain payload.json"""


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    ruleset = loading.load(find_rules(options.rules))
    story = _story(*_rehearse(options, ruleset), ruleset)
    print(json.dumps(story, indent=2, default=str) if options.json else "\n".join(narrate(story)))
    return 0


def _rehearse(options: argparse.Namespace, ruleset: Ruleset) -> tuple[str, Rehearsal]:
    """The first reading of the input on which a rule matches, else the likeliest."""
    plans = event_plans(ruleset.rules)
    result = None if options.status is None else (options.status, options.output)
    unmatched = []
    for kind, call in readings(options, ruleset):
        rehearsal = Rehearsal(call, result)
        if plan := plans.get(call.event):
            # With no index every rule is tried, and so can say why it did not match.
            evaluate({**plan, "always": range(len(plan["rules"])), "index": {}}, rehearsal)
        if rehearsal.firings:
            return kind, rehearsal
        unmatched.append((kind, rehearsal))
    return unmatched[0]


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("explain", f"It runs nothing and stores nothing.\n\n{_EXAMPLES}")
    what = parser.add_mutually_exclusive_group()
    for kind, meaning in KINDS.items():
        what.add_argument(f"--{kind}", metavar="TEXT", help=meaning)
    parser.add_argument(
        "input", nargs="?", help="any of the four below, an event or a tool; told by its look"
    )
    parser.add_argument("--event", help="the event; by default the first on which a rule matches")
    parser.add_argument("--tool", help="the tool's name")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a payload field, content, branch, exists, env.NAME, state.NAME or session.NAME",
    )
    parser.add_argument("--status", type=int, help="assume that each `run` exits with this")
    parser.add_argument("--output", default="", help="...and that it printed this")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_rules_option(parser)
    return parser


def _story(kind: str, rehearsal: Rehearsal, ruleset: Ruleset) -> Data:
    call = rehearsal.call
    status, stdout, stderr = answer(rehearsal)
    rules = [_about(rule, rehearsal) for rule, _ in rules_by_event(ruleset.rules).get(call.event, [])]
    return {
        "read_as": kind,
        "event": call.event,
        "tool": call.tool or None,
        "commands": [{"program": found.name, "text": found.text} for found in verdicts.commands(call)],
        "rules": rules,
        "switched_off": [rule.id for rule in ruleset.switched_off if call.event in rule.events],
        "decision": rehearsal.decision,
        "texts": {channel: texts for channel, texts in rehearsal.texts.items() if texts},
        "reply": json.loads(stdout) if stdout.startswith("{") else stdout or None,
        "exit_status": status,
        "stderr": stderr,
        "effects": list(_effects(rehearsal)),
        "notes": list(_notes(rehearsal, ruleset)),
    }


def _about(rule: Rule, rehearsal: Rehearsal) -> Data:
    firing = next((firing for firing in rehearsal.firings if firing.rule["key"] == rule.key), None)
    off = bool(rule.id) and switched_off({"id": rule.id}, rehearsal.call)
    tools = tools_of(rule, rehearsal.call.event)
    for_this_tool = tools is None or any(wildcard.matches(tool, rehearsal.call.tool) for tool in tools)
    return {
        "id": rule.id,
        "place": str(rule.place),
        "matched": firing is not None,
        "off": off,
        "for_other_tools": not (for_this_tool or firing),
        "conditions": [] if off else verdicts.verdicts(rule, rehearsal),
        "actions": list(dict.fromkeys(firing.actions)) if firing else [],
    }


def _effects(rehearsal: Rehearsal) -> Iterator[Data]:
    stored = rehearsal.call.session.table("values")
    for name in dict.fromkeys(name for firing in rehearsal.firings for name in firing.overwritten):
        yield {"action": f"set.{name}", "value": stored.get(name)}
    yield from ({"action": action, "value": value} for action, value in rehearsal.effects)
    for job in rehearsal.jobs:
        steps = job.detail if job.kind == "keys" else [(job.kind, job.detail)]
        if job.kind == "run":
            steps = [("background run", argv) for _, argv in job.detail[1]]
        yield from ({"action": action, "value": value, "wait": job.wait} for action, value in steps)


def _notes(rehearsal: Rehearsal, ruleset: Ruleset) -> Iterator[str]:
    if rehearsal.allowing and not rehearsal.allowed:
        yield f"It allows nothing: {verdicts.why_not_allowed(rehearsal.allowing)}."
    if rehearsal.result is None and any(action == "run" for action, _ in rehearsal.effects):
        yield "To see what follows `run`, add `--status 0` or `--status 1`."
    if gaps := unwired(ruleset)[0]:
        yield f"{gaps}. Run `hookkit sync`."
