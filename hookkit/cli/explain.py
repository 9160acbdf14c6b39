"""`hookkit explain`: the real dispatch loop, rehearsed and written down as a story."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from typing import Any

from hookkit.authoring import loading, verdicts
from hookkit.authoring.explain.narration import narrate
from hookkit.authoring.explain.question import KINDS, readings
from hookkit.authoring.location import add_rules_option, find_rules
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.cli.options import parser_for
from hookkit.compiler.plan import event_plans
from hookkit.compiler.reach import rules_by_event, tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.engine.decide import is_switched_off
from hookkit.hosts.claude.wiring.staleness import unwired
from hookkit.inspect import wildcard
from hookkit.model.outcome import Outcome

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


def _rehearse(options: argparse.Namespace, ruleset: Ruleset) -> tuple[str, Rehearsal, Outcome]:
    """The first reading of the input on which a rule matches, else the likeliest."""
    plans = event_plans(ruleset.rules)
    for plan in plans.values():  # With no index every rule is tried, and so can say why it did not match.
        plan["always"], plan["index"] = list(range(len(plan["rules"]))), {}
    unmatched = []
    for kind, rehearsal in readings(options, ruleset):
        rehearsal.result = None if options.status is None else (options.status, options.output)
        outcome = rehearsal.decide(plans.get(rehearsal.request.event))
        if outcome.firings:
            return kind, rehearsal, outcome
        unmatched.append((kind, rehearsal, outcome))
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


def _story(kind: str, rehearsal: Rehearsal, outcome: Outcome, ruleset: Ruleset) -> Data:
    call = rehearsal.request
    status, stdout, stderr = rehearsal.host.encode(outcome)
    rules = [
        _about(rule, rehearsal, outcome) for rule, _ in rules_by_event(ruleset.rules).get(call.event, [])
    ]
    return {
        "read_as": kind,
        "event": call.event,
        "tool": call.tool or None,
        "commands": [{"program": found.name, "text": found.text} for found in verdicts.commands(rehearsal)],
        "rules": rules,
        "switched_off": [rule.id for rule in ruleset.switched_off if call.event in rule.events],
        "decision": outcome.decision,
        "texts": {channel: texts for channel, texts in outcome.texts.items() if texts},
        "reply": json.loads(stdout) if stdout.startswith("{") else stdout or None,
        "exit_status": status,
        "stderr": stderr,
        "effects": list(_effects(rehearsal, outcome)),
        "notes": list(_notes(rehearsal, outcome, ruleset)),
    }


def _about(rule: Definition, rehearsal: Rehearsal, outcome: Outcome) -> Data:
    firing = next((firing for firing in outcome.firings if firing.rule["key"] == rule.key), None)
    off = is_switched_off(rule.id, rehearsal.env("HOOKKIT_OFF"))
    tools = tools_of(rule, rehearsal.request.event)
    for_this_tool = tools is None or any(wildcard.matches(tool, rehearsal.request.tool) for tool in tools)
    return {
        "id": rule.id,
        "place": str(rule.location),
        "matched": firing is not None,
        "off": off,
        "for_other_tools": not (for_this_tool or firing),
        "conditions": [] if off else verdicts.verdicts(rule, rehearsal),
        "actions": list(dict.fromkeys(firing.actions)) if firing else [],
    }


def _effects(rehearsal: Rehearsal, outcome: Outcome) -> Iterator[Data]:
    stored = rehearsal.state.table("values")
    for name in dict.fromkeys(name for firing in outcome.firings for name in firing.overwritten):
        yield {"action": f"set.{name}", "value": stored.get(name)}
    yield from ({"action": action, "value": value} for action, value in rehearsal.effects)
    for job in outcome.jobs:
        for action, value in job.actions():
            yield {
                "action": "background run" if action == "run" else action,
                "value": value,
                "wait": job.wait,
            }


def _notes(rehearsal: Rehearsal, outcome: Outcome, ruleset: Ruleset) -> Iterator[str]:
    if outcome.allowing and not outcome.allowed:
        yield f"It allows nothing: {verdicts.why_not_allowed(outcome.allowing)}."
    if rehearsal.result is None and any(action == "run" for action, _ in rehearsal.effects):
        yield "To see what follows `run`, add `--status 0` or `--status 1`."
    if gaps := unwired(ruleset)[0]:
        yield f"{gaps}. Run `hookkit sync`."
