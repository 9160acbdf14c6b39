"""Which events and tools each rule concerns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from hookkit.compiler.conditions import Clause
from hookkit.compiler.rules import Definition
from hookkit.compiler.walk import action_names
from hookkit.inspect import wildcard
from hookkit.model.plan import Rule
from hookkit.model.vocabulary import Vocabulary

Tools = frozenset[wildcard.Wildcard]

_LOST_ON_SKILLS = {"allow", "context", "rewrite", "reply"}


def tools_of(rule: Definition, event: str) -> Tools | None:
    """The tools that the rule can match. None is all of them."""
    vocabulary = rule.vocabulary
    if not vocabulary.events[event].has("tool"):
        return None
    found = None
    for clause in rule.clauses:
        if clause.required and (tools := _tools_of_clause(clause, vocabulary)) is not None:
            found = tools if found is None else _both(found, tools)
    if event != vocabulary.skill_shell:
        return found
    of_skills = frozenset(vocabulary.skill_tools)
    return of_skills if found is None else _both(found, of_skills)


def _tools_of_clause(clause: Clause, vocabulary: Vocabulary) -> Tools | None:
    if clause.name in ("tool", "tool_name"):
        named = [
            test[1] for test in clause.tests if test[0] == "wildcard" or (test[0] == "is" and not test[2])
        ]
        return frozenset(named) if len(named) == len(clause.tests) else None
    needs = clause.word.needs
    if needs and needs != "tool" and ("flag", False) not in clause.tests:
        return _parsed(*vocabulary.tools_with[needs])
    return None


@cache
def _parsed(*tools: str) -> Tools:
    return frozenset(map(wildcard.parse, tools))


@cache
def _both(one: Tools, other: Tools) -> Tools:
    kept = [tool for tool in one if _is_among(tool, other)]
    return frozenset(kept + [tool for tool in other if _is_among(tool, one)])


def _is_among(tool: wildcard.Wildcard, others: Iterable[wildcard.Wildcard]) -> bool:
    """Two wildcards may always overlap."""
    if isinstance(tool, str):
        return any(wildcard.matches(other, tool) for other in others)
    return any(not isinstance(other, str) for other in others)


def rules_by_event(rules: Sequence[Definition]) -> dict[str, list[tuple[Definition, Rule]]]:
    found: dict[str, list[tuple[Definition, Rule]]] = {}
    for rule in rules:
        for event, compiled in rule.by_event.items():
            found.setdefault(event, []).append((rule, compiled))
        before_tool = rule.by_event.get(rule.vocabulary.before_tool)
        if before_tool and _reaches_skills(rule, before_tool):
            found.setdefault(rule.vocabulary.skill_shell, []).append((rule, before_tool))
    return found


def _reaches_skills(rule: Definition, before_tool: Rule) -> bool:
    """The shell commands in a skill's text are no tool calls, so a rule on commands follows them."""
    event = rule.vocabulary.skill_shell
    if event in rule.by_event or not any(map(_is_about_the_line, rule.clauses)):
        return False
    return bool(tools_of(rule, event) and action_names(before_tool["block"]) - _LOST_ON_SKILLS)


def _is_about_the_line(clause: Clause) -> bool:
    by_text = (clause.subject, clause.keys) == ("field", ("tool_input", "command"))
    return by_text or clause.word.shape in ("command", "path")
