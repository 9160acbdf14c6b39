"""Assembles each event's plan: its rules, an index of them, and its upkeep."""

from __future__ import annotations

import marshal
from collections.abc import Sequence

from hookkit.compiler import tests, usages
from hookkit.compiler.conditions import Clause
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Definition
from hookkit.compiler.upkeep import upkeep_by_event
from hookkit.inspect.commands import pattern
from hookkit.inspect.workspace import patterns
from hookkit.model.plan import Haystack, Plan, Rule, Upkeep

Gate = tuple[Haystack, str]  # It is open if the subject holds that needle.

_COMMANDS: Haystack = ("command", (), False)
_PATHS: Haystack = ("path", (), False)
_WRITES: Haystack = ("writes", (), False)


def event_plans(rules: Sequence[Definition], unwired: str = "", wired: Sequence[str] = ()) -> dict[str, Plan]:
    """Each of the `wired` events gets a plan, if only to say what is `unwired`."""
    by_event, upkeep = rules_by_event(rules), upkeep_by_event(rules)
    events = {*by_event, *upkeep, *wired}
    return {event: _plan(by_event.get(event, []), upkeep.get(event), unwired) for event in events}


def _plan(rules: Sequence[tuple[Definition, Rule]], upkeep: Upkeep | None, unwired: str) -> Plan:
    always = []
    index: dict[Haystack, dict[str, list[int]]] = {}
    for number, (definition, rule) in enumerate(rules):
        gates = _gates(definition, rule)
        for haystack, needle in gates:
            index.setdefault(haystack, {}).setdefault(needle, []).append(number)
        for program in rule["programs"]:
            index[_COMMANDS].setdefault(program, [])
        if not gates:
            always.append(number)
    shared: dict[
        tuple[int, ...], list[int]
    ] = {}  # A list that many needles have is stored, and loaded, once.
    for by_needle in index.values():
        by_needle.update(
            {needle: shared.setdefault(tuple(found), found) for needle, found in by_needle.items()}
        )
    return {
        "rules": [marshal.dumps(rule) for _, rule in rules],  # type: ignore[arg-type]
        "always": always,
        "index": index,
        "upkeep": upkeep,
        "guards": any(rule["guards"] and not rule["on_trial"] for _, rule in rules),
        "unwired": unwired,
    }


def _gates(definition: Definition, rule: Rule) -> list[Gate]:
    """The rule can match only if one of these is open. With none, it is always tried."""
    if rule["programs"] and (clause := definition.required("command")):
        first, *others = clause.condition["tests"]
        if first[0] == "usage" and not others:
            return [(_COMMANDS, needle.lower()) for needle in usages.needles(first[1])]
        return [
            (_COMMANDS, needle)
            for known in filter(None, clause.known_patterns)
            for program in pattern.programs(known) or ()
            for needle in [f"{program} {word}".lower() for word in pattern.subcommands(known)] or [program]
        ]
    files = _WRITES if _needs_a_write(definition) else _PATHS
    best: list[Gate] = []
    best_rank = (False, 0)
    for clause in definition.clauses:
        if clause.required and (gates := _gates_of(clause, files)):
            # A tool's name tells least, since the wiring has already selected by it.
            rank = (clause.name not in ("tool", "tool_name"), min(len(needle) for _, needle in gates))
            if rank > best_rank:
                best, best_rank = gates, rank
    return best


def _needs_a_write(definition: Definition) -> bool:
    clause = definition.required("writes")
    return clause is not None and ("flag", False) not in clause.condition["tests"]


def _gates_of(clause: Clause, files: Haystack) -> list[Gate]:
    if clause.word.shape == "path":
        needles = [
            patterns.needle(test[1]) if test[0] == "path" else "" for test in clause.condition["tests"]
        ]
        return [(files, needle) for needle in needles] if all(needles) else []
    if not clause.word.indexed:
        return []
    (test,) = clause.condition["tests"]
    return [
        ((clause.subject, clause.keys, ignores_case), needle) for needle, ignores_case in tests.needles(test)
    ]
