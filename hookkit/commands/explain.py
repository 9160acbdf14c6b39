"""`hookkit explain`: the real dispatch loop, rehearsed and narrated."""

from __future__ import annotations

import argparse
import json
import shlex
import sys
from collections.abc import Iterator
from typing import Any

from hookkit.commands import verdicts
from hookkit.commands.explain_input import KINDS, readings
from hookkit.commands.location import add_rules_option, find_rules
from hookkit.commands.options import parser_for
from hookkit.compiler.plan import event_plans, unwired
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Rule, Ruleset, load
from hookkit.engine import scopes
from hookkit.engine.evaluate import evaluate, switched_off
from hookkit.engine.rehearsal import Rehearsal
from hookkit.engine.reply import answer
from hookkit.errors import HookkitError
from hookkit.lean.terminal import paint, without_controls

Data = dict[str, Any]

_EXAMPLES = """examples:
  hookkit explain "git push -f"
  hookkit explain src/app.py --tool Read
  hookkit explain --prompt "deploy it"
  hookkit explain Stop --set state.untested=true --status 1
  hookkit explain payload.json"""


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    ruleset = load(find_rules(options.rules))
    plans = event_plans(ruleset.rules)
    result = None if options.status is None else (options.status, options.output)
    rehearsals = []
    for kind, call in readings(options, ruleset):
        rehearsals.append((kind, rehearsal := Rehearsal(call, result)))
        if plan := plans.get(call.event):
            evaluate({**plan, "always": range(len(plan["rules"])), "index": {}}, rehearsal)
        if rehearsal.firings:
            break
    story = _story(*next((found for found in rehearsals if found[1].firings), rehearsals[0]), ruleset)
    print(json.dumps(story, indent=2, default=str) if options.json else "\n".join(_narrate(story)))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("explain", f"It runs nothing and stores nothing.\n\n{_EXAMPLES}")
    what = parser.add_mutually_exclusive_group()
    for kind, meaning in KINDS.items():
        what.add_argument(f"--{kind}", metavar="TEXT", help=meaning)
    parser.add_argument("input", nargs="?", help="any of the four below, told apart by its look; or an event")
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
        "commands": _commands(rehearsal),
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


def _commands(rehearsal: Rehearsal) -> list[Data]:
    try:
        return [{"program": found.name, "text": found.text} for found in scopes.commands(rehearsal.call)]
    except HookkitError:
        return []  # Each rule that needed them says why.


def _about(rule: Rule, rehearsal: Rehearsal) -> Data:
    firing = next((firing for firing in rehearsal.firings if firing.rule["key"] == rule.key), None)
    off = bool(rule.id) and switched_off({"id": rule.id}, rehearsal.call)
    return {
        "id": rule.id,
        "place": str(rule.place),
        "matched": firing is not None,
        "off": off,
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
        yield "`allow` matched, but not every command and path of the call as written, so it allows nothing."
    if rehearsal.result is None and any(action == "run" for action, _ in rehearsal.effects):
        yield "To see what follows `run`, add `--status 0` or `--status 1`."
    if gaps := unwired(ruleset)[0]:
        yield f"{gaps}. Run `hookkit sync`."


def _narrate(story: Data) -> Iterator[str]:
    title = " ".join(filter(None, (story["event"], story["tool"])))
    guessed = f" (read as a {story['read_as']})" if story["read_as"] in ("command", "path", "prompt") else ""
    yield paint(title, "bold", sys.stdout) + guessed
    for command in story["commands"][:30]:
        doubt = "  (cannot be read, or known only at run time)" if command["program"] is None else ""
        yield f"  $ {verdicts.brief(command['text'])[1:].removesuffix(chr(34))}{doubt}"
    yield ""
    if not story["rules"]:
        yield f"No rule is on {story['event']}."
    for rule in sorted(story["rules"], key=lambda rule: rule["matched"]):
        result = "switched off by HOOKKIT_OFF" if rule["off"] else "no match"
        if rule["matched"]:
            result = paint(f"matches: {', '.join(rule['actions']) or 'nothing to do'}", "green", sys.stdout)
        yield (
            f"{paint(rule['id'], 'bold', sys.stdout)} ({rule['place']}) {result}"
            if rule["id"]
            else f"{rule['place']} {result}"
        )
        yield from (f"  {line}" for line in verdicts.lines(rule["conditions"]))
    if story["switched_off"]:
        yield f"Left out by `off`: {', '.join(story['switched_off'])}"
    yield ""
    yield from _narrate_reply(story)
    for effect in story["effects"]:
        value = effect["value"]
        shown = (
            without_controls(shlex.join(value))
            if effect["action"].endswith("run")
            else verdicts.brief(value, 300)
        )
        after = f" after {effect['wait']:g} s" if effect.get("wait") else ""
        yield f"Effect{after}: {effect['action']} {shown}"
    yield from story["notes"]


def _narrate_reply(story: Data) -> Iterator[str]:
    if story["decision"] == "allow":
        yield paint("allow", "bold", sys.stdout)
    for channel, texts in story["texts"].items():
        text = without_controls("\n".join(texts).strip()[:2000]).replace("\n", "\n  ")
        yield f"{paint(channel, 'bold', sys.stdout)}: {text}"
    if story["exit_status"]:
        yield f"Reply: exit status {story['exit_status']}, with the reason on stderr"
    elif story["reply"]:
        reply = json.dumps(story["reply"], ensure_ascii=False, separators=(",", ":"))
        yield paint(f"Reply: {without_controls(reply[:2000])}", "dim", sys.stdout)
    else:
        yield "Reply: none, so the host carries on as usual"
