"""Puts each rule's `fires` and `ignores` to the real matcher."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypedDict

from hookkit.authoring import loading, samples, verdicts
from hookkit.authoring.lint import shortfalls
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.authoring.wording import brief
from hookkit.compiler.locations import Location, unknown
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.engine import coverage
from hookkit.errors import HookkitError
from hookkit.hosts import others
from hookkit.model.folders import plugin_folder
from hookkit.words.subjects import HOSTS

# Examples mean the same wherever they are run.
_STAGE = "/home/example/project"


class Judgement(TypedDict, total=False):
    passed: bool
    skipped: str  # Why it was not tried in the agent that was asked for.
    problem: str
    conditions: list[verdicts.Verdict]


class Place:
    """Worked out only if it is shown."""

    def __init__(self, location: Location, ruleset: Ruleset) -> None:
        self._location, self._ruleset = location, ruleset

    def __str__(self) -> str:
        return loading.shown(str(self._location), self._ruleset)


class ExampleResult(Judgement):
    rule: str
    place: Place
    kind: str
    example: object


def results(ruleset: Ruleset, host: str | None = None) -> Iterator[ExampleResult]:
    allowing = [rule for rule in ruleset.rules if "allow" in rule.table]
    for rule in ruleset.rules:
        for kind in ("fires", "ignores"):
            examples = rule.table.get(kind, [])
            place = Place(rule.location / kind, ruleset)
            for example in examples if isinstance(examples, list) else [examples]:
                try:
                    judged = _try(rule, example, kind == "fires", allowing, ruleset.file, host)
                except HookkitError as error:
                    judged = {"passed": False, "problem": str(error), "conditions": []}
                yield {"rule": rule.id, "place": place, "kind": kind, "example": example, **judged}


def failures(ruleset: Ruleset) -> list[str]:
    return [report(result) for result in results(ruleset) if not result["passed"]]


def report(result: ExampleResult) -> str:
    name = f"`{result['rule']}`" if result["rule"] else "the rule"
    duty = "fire on" if result["kind"] == "fires" else "ignore"
    example = brief(result["example"], 200)
    head = f"{result['place']}: {name} should {duty} {example}: {result['problem']}"
    return "\n    ".join([head, *verdicts.lines(result["conditions"])])


def _try(
    rule: Definition,
    example: object,
    must_fire: bool,
    allowing: list[Definition],
    rules_file: str,
    host: str | None,
) -> Judgement:
    """A rule with several events fires if it does on any that the example fits."""
    if isinstance(example, str) and "{{" in example:
        example = re.sub(r"\{\{ *plugin *\}\}", lambda _: plugin_folder(rules_file), example)
    fields = example if isinstance(example, dict) else samples.fields_for(str(example), rule)
    admitted = shortfalls.hosts_of(rule)
    fields = {"host": host if host in admitted else next(iter(admitted), "claude"), **fields}
    if fields["host"] not in HOSTS:
        raise HookkitError(str(unknown("agent", str(fields["host"]), HOSTS)))
    if host and fields["host"] != host:
        return {"passed": True, "skipped": "it is for another agent"}
    absences: list[str] = []
    tries, misfit = [], HookkitError(f"the rule is not on {fields.get('hook_event_name')}")
    for event in (event for event in rule.events if fields.get("hook_event_name", event) == event):
        try:
            payload, given = samples.build(event, fields, tools_of(rule, event))
        except HookkitError as error:
            misfit = error
            continue
        if host in others.NAMES and (
            cause := shortfalls.example_absence(rule, event, fields, others.dialect(host))
        ):
            absences.append(cause)
            continue
        rehearsal = Rehearsal(event, payload, rules_file, given, _STAGE)
        tries.append((*_fires(rule, rehearsal, allowing), rehearsal))
    if absences and not tries:
        return {"passed": True, "skipped": absences[0]}
    if not tries:
        raise misfit
    fired, problem, rehearsal = max(tries, key=lambda outcome: outcome[0])
    if fired == must_fire:
        return {"passed": True}
    return {"passed": False, "problem": problem, "conditions": verdicts.verdicts(rule, rehearsal)}


def _fires(rule: Definition, rehearsal: Rehearsal, allowing: list[Definition]) -> tuple[bool, str]:
    event = rehearsal.request.event
    found = rehearsal.match(rule.by_event[event])
    if found.doubt:
        return bool(found.views), f"it could not be judged: {found.doubt}"
    if found.views and rule in allowing:
        rest = (other.by_event.get(event) for other in allowing if other is not rule)
        views = [*found.views, *(view for other in rest if other for view in rehearsal.match(other).views)]
        if not coverage.is_complete(views):
            return False, f"it matches, but {verdicts.why_not_allowed(views)}"
    return bool(found.views), "it matches" if found.views else "it does not match"
