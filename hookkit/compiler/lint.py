"""Warnings about rules that load but cannot do what their author meant."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hookkit.compiler import names
from hookkit.compiler.blocks import actions_in
from hookkit.compiler.lint_actions import action_warnings, variable_warning
from hookkit.compiler.lint_conditions import clause_warnings
from hookkit.compiler.places import Problem
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Rule, Ruleset
from hookkit.compiler.templates import slots
from hookkit.language.tool_inputs import INPUT_FIELDS
from hookkit.suggest import hint, nearest


def warnings(ruleset: Ruleset) -> list[Problem]:
    """Presets are left out: their readers cannot edit them."""
    found: dict[str, Problem] = {}
    first_with_id: dict[str, Rule] = {}
    everything = [action for rule in ruleset.rules for action in _actions(rule)]
    stored = {key for name, values in everything if name in ("set", "add") for key in values}
    watches = any(name == "reply" and "watchPaths" in fields for name, fields in everything)
    retries = any(name == "retry" for name, _ in everything)
    for rule in ruleset.rules:
        first = first_with_id.setdefault(rule.id, rule)
        if rule.written.preset:
            continue
        problems = [*_rule_warnings(rule, stored, watches), *action_warnings(rule, ruleset.sources.folder)]
        if retries and "StopFailure" in rule.events and "reply" in rule.table:
            text = "the host reads no reply to StopFailure once a rule has `retry`; use `notify`"
            problems.append((rule.place / "reply").warning(text))
        if rule.id and first is not rule:
            problems.append((rule.place / "id").warning(f"the id `{rule.id}` is also used at {first.place}"))
        for clause in rule.clauses:
            problems += map(clause.place.warning, clause_warnings(clause, rule))
        found.update((str(problem), problem) for problem in sorted(problems, key=lambda one: one.line))
    return list(found.values())


def _actions(rule: Rule) -> list[tuple[str, Any]]:
    return [action for compiled in rule.by_event.values() for action in actions_in(compiled["block"])]


def _rule_warnings(rule: Rule, stored: set[str], watches: bool) -> Iterator[Problem]:
    on = rule.place / "on"
    if any(tools_of(rule, event) == set() for event in rule.events):
        yield rule.place.warning("the rule can never match: none of its tools has what it tests")
    if rule.table.get("on") != "*":
        if "FileChanged" in rule.events and not watches:
            yield on.warning(
                "FileChanged fires only for watched files: list them in `reply.watchPaths` on SessionStart"
            )
        if "CwdChanged" in rule.events:
            yield on.warning("CwdChanged was never seen to fire in a plugin; it does with `init --scope`")
    used = [(clause.subject, clause.key, clause.place) for clause in rule.clauses]
    for name, value in _actions(rule):
        used += (
            (slot[1], slot[2], rule.place / name) for slot in slots(value["argv"] if name == "run" else value)
        )
    for subject, key, place in used:
        if subject == "state" and key not in stored:
            close = nearest(key, stored)
            yield place.warning(
                f"no rule sets `state.{key}`" + (f"; did you mean `{close}`?" if close else "")
            )
        elif subject == "env" and (text := variable_warning(key, rule.events)):
            yield place.warning(text)
        elif subject == "field" and key[0] == "tool_input" and len(key) > 1:
            yield from map(place.warning, _input_field_warnings(key[1], rule))
        elif subject == "field" and not any(names.offers(event, key[0]) for event in rule.events):
            yield place.warning(f"{rule.events[0]} has no `{key[0]}`")
    for name, fields in _actions(rule):
        for field in fields if name == "rewrite" else ():
            yield from map((rule.place / name / field).warning, _input_field_warnings(field, rule))


def _input_field_warnings(field: str, rule: Rule) -> Iterator[str]:
    tools = tools_of(rule, rule.events[0])
    if tools and all(tool in INPUT_FIELDS for tool in tools):
        known = {name for tool in tools for name in INPUT_FIELDS[str(tool)].split()}
        if field not in known:
            yield f"the input of {' or '.join(sorted(map(str, tools)))} has no `{field}`{hint(field, known)}"
    elif tools is None:
        known = {name for fields in INPUT_FIELDS.values() for name in fields.split()}
        if field not in known and (close := nearest(field, known)):
            yield f"no built-in tool's input has `{field}`; did you mean `{close}`?"
