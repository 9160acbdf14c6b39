"""Warnings about rules that load but cannot do what their author meant."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.authoring.lint.actions import action_warnings, variable_warning
from hookkit.authoring.lint.conditions import clause_warnings
from hookkit.compiler import names
from hookkit.compiler.locations import Problem
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.compiler.suggest import hint, nearest
from hookkit.compiler.templates import slots
from hookkit.compiler.walk import blocks_in
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS
from hookkit.model.plan import Actions, Reference


def warnings(ruleset: Ruleset) -> list[Problem]:
    """Presets are left out: their readers cannot edit them."""
    found: dict[str, Problem] = {}
    first_with_id: dict[str, Definition] = {}
    everything = [actions for rule in ruleset.rules for actions in _actions(rule)]
    stored = {key for actions in everything for key in (*actions.get("set", ()), *actions.get("add", ()))}
    watches = any("watchPaths" in actions.get("reply", ()) for actions in everything)
    retries = any("retry" in actions for actions in everything)
    for rule in ruleset.rules:
        first = first_with_id.setdefault(rule.id, rule)
        if rule.written.preset:
            continue
        problems = [*_rule_warnings(rule, stored, watches), *action_warnings(rule, ruleset.sources.folder)]
        if retries and "StopFailure" in rule.events and "reply" in rule.table:
            text = "the host reads no reply to StopFailure once a rule has `retry`; use `notify`"
            problems.append((rule.location / "reply").warning(text))
        if rule.id and first is not rule:
            problems.append(
                (rule.location / "id").warning(f"the id `{rule.id}` is also used at {first.location}")
            )
        for clause in rule.clauses:
            problems += map(clause.location.warning, clause_warnings(clause, rule))
        found.update((str(problem), problem) for problem in sorted(problems, key=lambda one: one.line))
    return list(found.values())


def _actions(rule: Definition) -> list[Actions]:
    return [block["actions"] for compiled in rule.by_event.values() for block in blocks_in(compiled["block"])]


def _rule_warnings(rule: Definition, stored: set[str], watches: bool) -> Iterator[Problem]:
    on = rule.location / "on"
    if any(tools_of(rule, event) == set() for event in rule.events):
        yield rule.location.warning("the rule can never match: none of its tools has what it tests")
    if rule.table.get("on") != "*":
        if "FileChanged" in rule.events and not watches:
            yield on.warning(
                "FileChanged fires only for watched files: list them in `reply.watchPaths` on SessionStart"
            )
        if "CwdChanged" in rule.events:
            yield on.warning("CwdChanged was never seen to fire in a plugin; it does with `init --scope`")
    for clause in rule.clauses:
        yield from map(clause.location.warning, _name_warnings(clause.condition, rule, stored))
    for actions in _actions(rule):
        for name, value in actions.items():
            for slot in slots(actions["run"]["argv"] if name == "run" else value):
                yield from map((rule.location / name).warning, _name_warnings(slot, rule, stored))
    for actions in _actions(rule):
        for field in actions.get("rewrite", ()):
            yield from map((rule.location / "rewrite" / field).warning, _input_field_warnings(field, rule))


def _name_warnings(reference: Reference, rule: Definition, stored: set[str]) -> Iterator[str]:
    subject, keys = reference["subject"], reference["keys"]
    if subject == "state" and keys[0] not in stored:
        close = nearest(keys[0], stored)
        yield f"no rule sets `state.{keys[0]}`" + (f"; did you mean `{close}`?" if close else "")
    elif subject == "env" and (text := variable_warning(keys[0], rule.events)):
        yield text
    elif subject == "field" and keys[0] == "tool_input" and len(keys) > 1:
        yield from _input_field_warnings(keys[1], rule)
    elif subject == "field" and not any(names.offers(EVENTS[event], keys[0]) for event in rule.events):
        yield f"{rule.events[0]} has no `{keys[0]}`"


def _input_field_warnings(field: str, rule: Definition) -> Iterator[str]:
    tools = tools_of(rule, rule.events[0])
    if tools and all(tool in INPUT_FIELDS for tool in tools):
        known = {name for tool in tools for name in INPUT_FIELDS[str(tool)].split()}
        if field not in known:
            yield f"the input of {' or '.join(sorted(map(str, tools)))} has no `{field}`{hint(field, known)}"
    elif tools is None:
        known = {name for fields in INPUT_FIELDS.values() for name in fields.split()}
        if field not in known and (close := nearest(field, known)):
            yield f"no built-in tool's input has `{field}`; did you mean `{close}`?"
