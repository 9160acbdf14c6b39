"""Assembles each event's plan: its rules, an index of them, and its upkeep."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from typing import TypeVar

from hookkit.compiler import tests, usages
from hookkit.compiler.conditions import Clause
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Definition
from hookkit.compiler.upkeep import upkeep_by_event
from hookkit.inspect.commands import pattern
from hookkit.inspect.workspace import patterns
from hookkit.model.plan import Haystack, Plan, Rule, Upkeep

Value = TypeVar("Value")
Gate = tuple[Haystack, str]  # It is open if the subject holds that needle.

_PATHS: Haystack = ("path", (), False)
_WRITES: Haystack = ("writes", (), False)


def event_plans(rules: Sequence[Definition], unwired: str = "", wired: Sequence[str] = ()) -> dict[str, Plan]:
    """Each of the `wired` events gets a plan, if only to say what is `unwired`."""
    by_event, upkeep = rules_by_event(rules), upkeep_by_event(rules)
    events = {*by_event, *upkeep, *wired}
    return {event: _plan(by_event.get(event, []), upkeep.get(event), unwired) for event in events}


def unindexed_plan(rules: Sequence[Definition], event: str) -> Plan | None:
    """With no index every rule is tried, and so can say why it did not match."""
    own, upkeep = rules_by_event(rules).get(event, []), upkeep_by_event(rules).get(event)
    return _plan(own, upkeep, "", is_indexed=False) if own or upkeep else None


def _plan(
    rules: Sequence[tuple[Definition, Rule]], upkeep: Upkeep | None, unwired: str, is_indexed: bool = True
) -> Plan:
    always = []
    index: dict[Haystack, dict[str, list[int]]] = {}
    programs: dict[str, dict[str, list[int]]] = {}
    for number, (definition, rule) in enumerate(rules):
        if is_indexed and (commands := _commands(definition, rule)):
            for program, word in commands:
                programs.setdefault(program.lower(), {}).setdefault(word.lower(), []).append(number)
        elif is_indexed and (gates := _gates(definition)):
            for haystack, needle in gates:
                index.setdefault(haystack, {}).setdefault(needle, []).append(number)
        else:
            always.append(number)
    return {
        "rules": [marshal.dumps(rule) for _, rule in rules],  # type: ignore[arg-type]
        "always": always,
        "index": {haystack: _shared(by_needle) for haystack, by_needle in index.items()},
        "programs": _shared({program: marshal.dumps(by_word) for program, by_word in programs.items()}),
        "upkeep": upkeep,
        "guards": any(rule["guards"] and not rule["on_trial"] for _, rule in rules),
        "unwired": unwired,
    }


def _shared(table: dict[str, Value]) -> dict[str, Value]:
    """A value that many keys have is stored, and loaded, once."""
    first: dict[str, Value] = {}
    return {key: first.setdefault(repr(value), value) for key, value in table.items()}


def _commands(definition: Definition, rule: Rule) -> list[tuple[str, str]]:
    """The rule can match only if the line has one of these programs, with the subcommand beside it or ""."""
    if not (rule["programs"] and (clause := definition.required("command"))):
        return []
    first, *others = clause.condition["tests"]
    if first[0] == "usage" and not others:
        return usages.needles(first[1])
    return [
        (program, str(word))
        for known in filter(None, clause.known_patterns)
        for program in pattern.programs(known) or ()
        for word in pattern.subcommands(known) or ("",)
    ]


def _gates(definition: Definition) -> list[Gate]:
    """The rule can match only if one of these is open. With none, it is always tried."""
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
