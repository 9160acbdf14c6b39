"""Warnings about rules that load but cannot do what their author meant."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.authoring.lint.actions import action_warnings
from hookkit.authoring.lint.conditions import clause_warnings
from hookkit.compiler import names
from hookkit.compiler.locations import Problem
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.compiler.suggest import hint, nearest
from hookkit.compiler.templates import slots
from hookkit.compiler.walk import blocks_in
from hookkit.model.plan import Actions, Reference


def warnings(ruleset: Ruleset) -> list[Problem]:
    """Presets are left out: their readers cannot edit them."""
    found: dict[str, Problem] = {}
    first_with_id: dict[str, Definition] = {}
    everything = [actions for rule in ruleset.rules for actions in _actions(rule)]
    stored = {key for actions in everything for key in (*actions.get("set", ()), *actions.get("add", ()))}
    replies = {field for actions in everything for field in actions.get("reply", ())}
    retries = any("retry" in actions for actions in everything)
    for rule in ruleset.rules:
        first = first_with_id.setdefault(rule.id, rule)
        if rule.written.preset:
            continue
        problems = [*_rule_warnings(rule, stored, replies), *action_warnings(rule, ruleset.sources.folder)]
        if retries and rule.vocabulary.failure in rule.events and "reply" in rule.table:
            text = (
                f"the host reads no reply to {rule.vocabulary.failure} once a rule has `retry`; use `notify`"
            )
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


def _rule_warnings(rule: Definition, stored: set[str], replies: set[str]) -> Iterator[Problem]:
    if any(tools_of(rule, event) == frozenset() for event in rule.events):
        yield rule.location.warning("the rule can never match: none of its tools has what it tests")
    if rule.table.get("on") != "*":
        found = (rule.vocabulary.pitfalls().event_warning(event, replies) for event in rule.events)
        yield from map((rule.location / "on").warning, filter(None, found))
    for clause in rule.clauses:
        yield from map(clause.location.warning, _name_warnings(clause.condition, rule, stored))
    for actions in _actions(rule):
        for name, value in actions.items():
            for slot in slots(actions["run"]["argv"] if name == "run" else value):
                yield from map((rule.location / name).warning, _name_warnings(slot, rule, stored))
        for field in actions.get("rewrite", ()):
            yield from map((rule.location / "rewrite" / field).warning, _input_field_warnings(field, rule))


def _name_warnings(reference: Reference, rule: Definition, stored: set[str]) -> Iterator[str]:
    subject, keys = reference["subject"], reference["keys"]
    if subject == "state" and keys[0] not in stored:
        close = nearest(keys[0], stored)
        yield f"no rule sets `state.{keys[0]}`" + (f"; did you mean `{close}`?" if close else "")
    elif subject == "env" and (text := rule.vocabulary.pitfalls().variable_warning(keys[0], rule.events)):
        yield text
    elif subject == "field" and keys[0] == "tool_input" and len(keys) > 1:
        yield from _input_field_warnings(keys[1], rule)
    elif subject == "field" and not any(
        names.offers(rule.vocabulary.events[event], keys[0]) for event in rule.events
    ):
        yield f"{rule.events[0]} has no `{keys[0]}`"


def _input_field_warnings(field: str, rule: Definition) -> Iterator[str]:
    tools, inputs = tools_of(rule, rule.events[0]), rule.vocabulary.input_fields
    if tools and all(tool in inputs for tool in tools):
        known = {name for tool in tools for name in inputs[str(tool)].split()}
        if field not in known:
            yield f"the input of {' or '.join(sorted(map(str, tools)))} has no `{field}`{hint(field, known)}"
    elif tools is None:
        known = {name for fields in inputs.values() for name in fields.split()}
        if field not in known and (close := nearest(field, known)):
            yield f"no built-in tool's input has `{field}`; did you mean `{close}`?"
