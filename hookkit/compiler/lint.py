"""Warnings about rules that load but cannot do what their author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from hookkit.compiler import names
from hookkit.compiler.blocks import action_names, actions_in
from hookkit.compiler.conditions import Clause
from hookkit.compiler.lint_actions import action_warnings, variable_warning
from hookkit.compiler.places import Problem
from hookkit.compiler.predicates import leaves
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Rule, Ruleset
from hookkit.compiler.templates import slots
from hookkit.language.tool_inputs import INPUT_FIELDS, TOOL_NAMES
from hookkit.lean import wildcard
from hookkit.suggest import hint, nearest

_REGEX_SYNTAX = re.compile(r"^\^|.\$$|\\[bdswBDSW.]|\[[^]]*\w-\w[^]]*\]|\(\?|\(.*\|.*\)|\.\+")
_IN_VALUES = re.compile(r"(?:^|[^\w*]|\w(?=\.\*\w))\.\*|\w\|\w")
_IN_COMMANDS = re.compile(r"^\^|\\[bds]|(?:^|\s)\.\*\s|\w\.\*\w")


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
            problems += map(clause.place.warning, _clause_warnings(clause, rule))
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


def _clause_warnings(clause: Clause, rule: Rule) -> Iterator[str]:
    patterns = [option for option in _options(clause) if isinstance(option, str)]
    for pattern in patterns if clause.subject != "tool" else ():
        if _looks_like_regex(clause, re.sub(r"\{\{.*?\}\}", "x", pattern)):
            advice = "write a list of texts" if "|" in pattern else "write `{ regex = '...' }`"
            yield f"`{pattern}` is read as a wildcard, in which regex syntax is plain text; {advice}"
        elif clause.name == "command_name" and pattern.startswith("/"):
            yield f"a command's name has no slash: write `{pattern[1:]}`"
        elif clause.subject == "content" and pattern and "*" not in pattern:
            yield f"`{pattern}` must be the whole of the new text; for a part, write `{{ contains = ... }}`"
    yield from _value_warnings(clause, rule)
    yield from _contradictions(clause, rule)
    if clause.required and clause.value is not False and clause.name[:1] != "$":
        for event in (event for event in rule.events if not names.offers(event, clause.keys[0])):
            yield f"the rule can never match on {event}, which has no `{clause.keys[0]}`"
    if clause.required and clause.name == "tool_input.command" and _allows_by_text(rule):
        yield "this would also allow whatever else is on the line; use `if.command`"


def _allows_by_text(rule: Rule) -> bool:
    allows = any("allow" in action_names(compiled["block"]) for compiled in rule.by_event.values())
    return allows and not rule.required("command")


def _options(clause: Clause) -> list[Any]:
    return clause.value if isinstance(clause.value, list) else [clause.value]


def _looks_like_regex(clause: Clause, pattern: str) -> bool:
    if clause.about("command", "piped_to"):
        return bool(_IN_COMMANDS.search(pattern))
    if clause.about("path", "writes") or clause.subject == "exists":
        return bool(_REGEX_SYNTAX.search(pattern) or re.search(r"\w\|\S|^\.\*[\\.]\w|\{.*,.*\}", pattern))
    return bool(_REGEX_SYNTAX.search(pattern) or _IN_VALUES.search(pattern))


def _value_warnings(clause: Clause, rule: Rule) -> Iterator[str]:
    """A value that the subject never has."""
    is_tool = clause.name in ("tool", "tool_name")
    choices = [names.fields_of(event).get(clause.name) for event in rule.events]
    known = TOOL_NAMES if is_tool else [value for values in choices for value in values or ()]
    if not known or clause.subject not in ("tool", "field") or (not is_tool and [] in choices):
        return
    for test in leaves(clause.test):
        if test[0] == "wildcard" and not any(wildcard.matches(test[1], value) for value in known):
            text = wildcard.longest_literal(test[1])
            if is_tool and ("(" in text or (text == test[1] and not re.fullmatch("mcp__.+__.+", text))):
                close = nearest(text.partition("(")[0], known)
                advice = f"; did you mean `{close}`?" if close else "; an MCP tool reads `mcp__SERVER__TOOL`"
                yield f"the host has no tool `{text}`{advice}"
            elif not is_tool and "|" not in text:
                yield f"`{clause.name}` is never `{text}`{hint(text, known)}"


def _contradictions(clause: Clause, rule: Rule) -> Iterator[str]:
    value = clause.value
    if isinstance(value, dict) and value.get("above", float("-inf")) >= value.get("below", float("inf")):
        yield f"no number is both above {value['above']} and below {value['below']}"
    for other in rule.clauses if not clause.required else ():
        if other.required and other.name == clause.name:
            cancelled = (
                any(_covers(clause, out, option) for out in _options(clause)) for option in _options(other)
            )
            if all(cancelled):
                yield f"the rule can never match: `unless.{clause.name}` cancels all of `if.{clause.name}`"


def _covers(clause: Clause, wider: object, narrower: object) -> bool:
    if not (isinstance(wider, str) and isinstance(narrower, str)):
        return wider == narrower or (wider is True and narrower is not False and clause.subject != "scope")
    if clause.about("command"):
        return f"{narrower} ".startswith(f"{wider} ")
    if clause.about("piped_to", "path", "writes") or "?" in wider:
        return wider == narrower
    return wildcard.matches(wildcard.parse(wider), narrower)
