"""The real dispatch loop, rehearsed and written down."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from hookkit.authoring import in_force, verdicts
from hookkit.authoring.explain.question import readings
from hookkit.authoring.lint import shortfalls
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.compiler.plan import unindexed_plan
from hookkit.compiler.reach import rules_by_event, tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.engine import coverage
from hookkit.engine.decide import is_switched_off
from hookkit.hosts import others
from hookkit.hosts.claude.wiring.staleness import unwired
from hookkit.inspect import wildcard
from hookkit.model.outcome import Decision, Outcome


class RuleStory(TypedDict):
    source: str
    id: str
    place: str
    matched: bool
    off: bool
    for_other_tools: bool
    conditions: list[verdicts.Verdict]
    actions: list[str]


class Effect(TypedDict, total=False):
    action: str
    value: object
    wait: float


class Story(TypedDict):
    read_as: str
    host: str
    event: str
    tool: str | None
    commands: list[dict[str, str | None]]
    sources: list[str]
    rules: list[RuleStory]
    switched_off: list[str]
    decision: Decision | None
    texts: dict[str, dict[str, None]]
    reply: object
    exit_status: int
    stderr: str
    effects: list[Effect]
    notes: list[str]


class _Take(NamedTuple):
    """The call as one set of rules meets it."""

    ruleset: Ruleset
    rehearsal: Rehearsal
    outcome: Outcome


def _rehearse(options: argparse.Namespace, rulesets: Sequence[Ruleset]) -> tuple[str, list[_Take]]:
    """The first reading of the input on which a rule matches, else the likeliest."""
    unmatched = []
    for kind, rehearsals in readings(options, rulesets):
        takes = []
        for ruleset, rehearsal in zip(rulesets, rehearsals):
            rehearsal.result = None if options.status is None else (options.status, options.output)
            plan = unindexed_plan(ruleset.rules, rehearsal.request.event)
            takes.append(_Take(ruleset, rehearsal, rehearsal.decide(plan)))
        if any(take.outcome.firings or take.outcome.trials for take in takes):
            return kind, takes
        unmatched.append((kind, takes))
    return unmatched[0]


def tell(options: argparse.Namespace, rulesets: Sequence[Ruleset]) -> Story:
    """The host hears each set of rules apart, and the strongest decision stands. The reply is that one's."""
    kind, takes = _rehearse(options, rulesets)
    _, rehearsal, outcome = min(takes, key=_strength)
    call = rehearsal.request
    status, stdout, stderr = rehearsal.host.encode(outcome)
    story: Story = {
        "read_as": kind,
        "host": call.host,
        "event": call.event,
        "tool": call.tool or None,
        "commands": [{"program": found.name, "text": found.text} for found in verdicts.commands(rehearsal)],
        "sources": [in_force.name_of(ruleset.file) for ruleset in rulesets],
        "rules": [],
        "switched_off": [],
        "decision": outcome.decision,
        "texts": {},
        "reply": json.loads(stdout.splitlines()[-1]) if stdout.startswith("{") else stdout or None,
        "exit_status": status,
        "stderr": stderr,
        "effects": [],
        "notes": [],
    }
    for source, take in zip(story["sources"], takes):
        _add(story, source, *take)
    return story


def _strength(take: _Take) -> tuple[int, bool]:
    return ("deny", "ask", "allow", None).index(take.outcome.decision), not take.outcome.firings


def _add(story: Story, source: str, ruleset: Ruleset, rehearsal: Rehearsal, outcome: Outcome) -> None:
    on_event = rules_by_event(ruleset.rules).get(story["event"], [])
    story["rules"] += (_about(source, rule, rehearsal, outcome) for rule, _ in on_event)
    story["switched_off"] += (rule.id for rule in ruleset.switched_off if story["event"] in rule.events)
    for channel, texts in outcome.texts.items():
        if texts:
            story["texts"].setdefault(channel, {}).update(texts)
    story["effects"] += _effects(rehearsal, outcome)
    story["notes"] += [note for note in _notes(rehearsal, outcome, ruleset) if note not in story["notes"]]


def _about(source: str, rule: Definition, rehearsal: Rehearsal, outcome: Outcome) -> RuleStory:
    firing = next(
        (firing for firing in (*outcome.firings, *outcome.trials) if firing.rule["key"] == rule.key), None
    )
    off = is_switched_off(rule.id, rehearsal.env("HOOKKIT_OFF"))
    tools = tools_of(rule, rehearsal.request.event)
    for_this_tool = tools is None or any(wildcard.matches(tool, rehearsal.request.tool) for tool in tools)
    on_trial = ["(on trial, so only logged)"] if rule.mode == "trial" else []
    return {
        "source": source,
        "id": rule.id,
        "place": str(rule.location),
        "matched": firing is not None,
        "off": off,
        "for_other_tools": not (for_this_tool or firing),
        "conditions": [] if off else verdicts.verdicts(rule, rehearsal),
        "actions": [*dict.fromkeys(firing.actions), *on_trial] if firing else [],
    }


def _effects(rehearsal: Rehearsal, outcome: Outcome) -> Iterator[Effect]:
    stored = rehearsal.state.table("values")
    for name in dict.fromkeys(name for firing in outcome.firings for name in firing.overwritten):
        yield {"action": f"set.{name}", "value": stored.get(name)}
    for action, value in rehearsal.effects:
        yield {"action": action, "value": value}
    for job in outcome.jobs:
        for action, value in job.actions():
            name = "background run" if action == "run" else action
            yield {"action": name, "value": value, "wait": job.wait}


def _notes(rehearsal: Rehearsal, outcome: Outcome, ruleset: Ruleset) -> Iterator[str]:
    for dialect in others.dialects([outcome.request.host]):
        yield from shortfalls.notes(outcome, ruleset, dialect)
    if outcome.allowing and not (outcome.allowed or coverage.is_complete(outcome.allowing)):
        yield f"It allows nothing: {verdicts.why_not_allowed(outcome.allowing)}."
    if rehearsal.result is None and any(action == "run" for action, _ in rehearsal.effects):
        yield "To see what follows `run`, add `--status 0` or `--status 1`."
    if gaps := unwired(ruleset)[0]:
        yield f"{gaps}. Run `hookkit sync`."
