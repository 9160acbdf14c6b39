"""Counts what each rule did, for `replay` and `log --summary` to show alike."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from hookkit.authoring import in_force
from hookkit.authoring.wording import counted
from hookkit.compiler.locations import unknown
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError
from hookkit.inspect import wildcard
from hookkit.system.terminal import one_line, paint

_EXAMPLES_KEPT = 5


class Example(TypedDict):
    time: float
    session: str
    text: str


class Count(TypedDict):
    calls: int
    sessions: int
    examples: list[Example]


class RuleName(TypedDict):
    source: str
    rule: str


class RuleCount(RuleName, Count):
    actions: dict[str, int]
    errors: int


class Doubt(RuleName):
    why: str


class Summary(TypedDict):
    rules: list[RuleCount]
    never_fired: list[RuleName]
    approved: Count
    not_judged: list[Doubt]


class Score:
    """The calls of one kind. It grows with the number of sessions, and not of calls."""

    def __init__(self) -> None:
        self.calls = self.errors = 0
        self.actions: Counter[str] = Counter()
        self._sessions: set[str] = set()
        self._examples: dict[str, Example] = {}

    @property
    def lacks_examples(self) -> bool:
        return len(self._examples) < _EXAMPLES_KEPT

    def add(self, session: str, actions: Iterable[str] = ()) -> None:
        self.calls += 1
        self._sessions.add(session)
        self.actions.update(dict.fromkeys(actions, 1))

    def illustrate(self, example: Example, kind: str) -> None:
        """One of each `kind` is kept."""
        if self.lacks_examples:
            self._examples.setdefault(kind, example)

    def count(self) -> Count:
        examples = sorted(self._examples.values(), key=lambda example: example["time"])
        return {"calls": self.calls, "sessions": len(self._sessions), "examples": examples}


class Tally:
    def __init__(self, rulesets: Sequence[Ruleset], patterns: Sequence[str]) -> None:
        """With `patterns`, only the rules whose names match one are shown."""
        self.approved = Score()
        self.doubts: dict[tuple[str, str], dict[str, None]] = {}
        self._patterns = patterns
        self._scores = {
            (in_force.name_of(one.file), rule.name): Score() for one in rulesets for rule in one.rules
        }

    def score(self, source: str, rule: str) -> Score:
        if (source, rule) not in self._scores:
            self._scores[source, rule] = Score()
        return self._scores[source, rule]

    def doubt(self, source: str, rule: str, why: str) -> None:
        self.doubts.setdefault((source, rule), {})[why] = None

    def require_known_rules(self) -> None:
        names = [rule for _, rule in self._scores]
        for pattern in self._patterns:
            if not any(is_selected(name, [pattern]) for name in names):
                raise HookkitError(str(unknown("rule", pattern, names)))

    def summary(self) -> Summary:
        found: Summary = {"rules": [], "never_fired": [], "approved": self.approved.count(), "not_judged": []}
        for (source, rule), score in sorted(self._scores.items(), key=lambda item: -item[1].calls):
            if not is_selected(rule, self._patterns):
                continue
            name: RuleName = {"source": source, "rule": rule}
            doubts = self.doubts.get((source, rule), ())
            if score.calls or score.errors:
                actions = dict(score.actions.most_common())
                found["rules"].append({**name, **score.count(), "actions": actions, "errors": score.errors})
            elif not doubts:
                found["never_fired"].append(name)
            for why in doubts:
                found["not_judged"].append({**name, "why": why})
        return found


def as_done(actions: list[str], is_trial: bool) -> list[str]:
    return [f"{action} on trial" for action in actions] if is_trial else actions


def is_selected(rule: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(wildcard.matches(wildcard.parse(pattern), rule) for pattern in patterns)


def lines(summary: Summary, approved_title: str) -> Iterator[str]:
    for rule in summary["rules"]:
        actions = [
            name if calls == rule["calls"] else f"{name} ({calls:,})"
            for name, calls in rule["actions"].items()
        ]
        if rule["errors"]:
            actions.append(counted(rule["errors"], "error"))
        yield from _block(f"{rule['rule']} [{rule['source']}]", rule, ", ".join(actions))
    if summary["never_fired"]:
        yield "\n" + paint("Never fired", "bold", sys.stdout)
        yield from (f"  {names}" for names in _by_source(summary["never_fired"]))
    if summary["approved"]["calls"]:
        yield from _block(approved_title, summary["approved"], "")
    if summary["not_judged"]:
        yield "\n" + paint("Cannot be judged in full", "bold", sys.stdout)
    for why in dict.fromkeys(doubt["why"] for doubt in summary["not_judged"]):
        yield f"  {one_line(why)}"
        yield from (
            f"    {names}"
            for names in _by_source([one for one in summary["not_judged"] if one["why"] == why])
        )


def _block(title: str, count: Count, actions: str) -> Iterator[str]:
    amount = f"{counted(count['calls'], 'call')} in {counted(count['sessions'], 'session')}"
    yield f"\n{paint(one_line(title), 'bold', sys.stdout)}  {amount}" + (
        f": {one_line(actions)}" if actions else ""
    )
    for example in count["examples"]:
        when = paint(one_line(f"{moment(example['time'])} {example['session'][:8]}"), "dim", sys.stdout)
        yield f"  {when}  {one_line(example['text'])}"


def _by_source(rules: Sequence[RuleName]) -> Iterator[str]:
    for source in dict.fromkeys(rule["source"] for rule in rules):
        yield one_line(f"[{source}] {', '.join(rule['rule'] for rule in rules if rule['source'] == source)}")


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
