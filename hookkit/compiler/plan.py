"""Assembles each event's plan: its rules, an index of them, and its upkeep."""

from __future__ import annotations

import marshal

from hookkit.compiler.predicates import needles
from hookkit.compiler.reach import rules_by_event, upkeep_by_event
from hookkit.compiler.rules import load
from hookkit.compiler.staleness import unwired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookkit.compiler.conditions import Clause
    from hookkit.compiler.rules import Rule
    from hookkit.engine.call import Data
    from hookkit.engine.plans import Input

    # A subject, its key and whether case is ignored; then a text that its value must hold.
    Gate = tuple[tuple[str, Any, bool], str]

_COMMANDS = ("scope", "command", False)


def compile_plans(rules_file: str) -> tuple[dict[str, Data], list[Input]]:
    ruleset = load(rules_file)
    gaps, wired = unwired(ruleset)
    plans = event_plans(ruleset.rules, wired)
    return {event: {**plan, "unwired": gaps} for event, plan in plans.items()}, ruleset.sources.inputs


def event_plans(rules: Sequence[Rule], also: Sequence[str] = ()) -> dict[str, Data]:
    by_event, upkeep = rules_by_event(rules), upkeep_by_event(rules)
    return {event: _plan(by_event.get(event, []), upkeep.get(event)) for event in {*by_event, *upkeep, *also}}


def _plan(rules: Sequence[tuple[Rule, Data]], upkeep: Data | None) -> Data:
    always = []
    index: dict[object, dict[str, list[int]]] = {}
    for number, (rule, compiled) in enumerate(rules):
        gates = _gates(rule, compiled)
        for source, needle in gates:
            index.setdefault(source, {}).setdefault(needle, []).append(number)
        for program in compiled["programs"]:
            index[_COMMANDS].setdefault(program, [])
        if not gates:
            always.append(number)
    return {
        "rules": [marshal.dumps(compiled) for _, compiled in rules],
        "always": always,
        "index": index,
        "upkeep": upkeep,
        "guards": any(compiled["guards"] for _, compiled in rules),
    }


def _gates(rule: Rule, compiled: Data) -> list[Gate]:
    """The rule can match only if one of these is open. With none, it is always tried."""
    if compiled["programs"] and (clause := rule.required("command")):
        from hookkit.shell.pattern import programs, subcommands

        return [
            (_COMMANDS, needle)
            for pattern in clause.patterns
            for program in programs(pattern) or ()
            for needle in [f"{program} {word}" for word in subcommands(pattern)] or [program]
        ]
    required = [clause for clause in rule.clauses if clause.required]
    choices = [(clause.name in ("tool", "tool_name"), _gates_of(clause)) for clause in required]
    # A tool's name tells least, since the wiring has already selected by it.
    ranked = [
        (not by_tool, min(len(text) for _, text in gates), gates) for by_tool, gates in choices if gates
    ]
    return max(ranked, key=lambda choice: choice[:2])[2] if ranked else []


def _gates_of(clause: Clause) -> list[Gate]:
    if clause.about("path", "writes"):
        from hookkit.workspace.patterns import needle

        texts = [needle(test[1]) if test[0] == "pattern" else "" for test in clause.test]
        return [(("scope", "path", False), text) for text in texts] if all(texts) else []
    if clause.subject not in ("field", "tool", "content", "env"):
        return []
    return [((clause.subject, clause.key, folded), text) for text, folded in needles(clause.test)]
