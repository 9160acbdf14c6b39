"""Warnings about conditions that can never hold, or that do not read as their author expects."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookkit.compiler import names
from hookkit.compiler.conditions import Clause
from hookkit.compiler.rules import Definition
from hookkit.compiler.suggest import hint, nearest
from hookkit.compiler.templates import CHOICES
from hookkit.compiler.walk import action_names
from hookkit.inspect import wildcard
from hookkit.words.subjects import ALL, HOSTS

_REGEX_SYNTAX = re.compile(r"^\^|.\$$|\\[bdswBDSW.]|\[[^]]*\w-\w[^]]*\]|\(\?|\(.*\|.*\)|\.\+")
_IN_VALUES = re.compile(r"(?:^|[^\w*]|\w(?=\.\*\w))\.\*|\w\|\w")
_IN_COMMANDS = re.compile(r"^\^|\\[bds]|(?:^|\s)\.\*\s|\w\.\*\w")


def clause_warnings(clause: Clause, rule: Definition) -> Iterator[str]:
    patterns = [option for option in _options(clause) if isinstance(option, str)]
    if clause.subject == "branch":
        patterns = [part for pattern in patterns for part in pattern.split("|") if "{{" not in pattern]
    if clause.subject != "tool" and not clause.has_filters:
        yield from filter(None, (_misread_pattern(clause, pattern, rule) for pattern in patterns))
    yield from _misread_tests(clause, rule)
    if not clause.has_filters:
        yield from _value_warnings(clause, rule)
    yield from _contradictions(clause, rule)
    if clause.needs_a_value:
        for event in (
            event for event in rule.events if not names.offers(rule.vocabulary.events[event], clause.words[0])
        ):
            yield f"the rule can never match on {event}, which has no `{clause.words[0]}`"
    if clause.subject == "session" and not any(
        rule.vocabulary.pitfalls().knows_fact(clause.keys[0], event) for event in rule.events
    ):
        yield f"`{clause.name}` is known on Stop, and never on {rule.events[0]}"
    if clause.required and clause.name == "tool_input.command" and _allows_by_text(rule):
        yield "this would also allow whatever else is on the line; use `if.command`"


def _misread_pattern(clause: Clause, pattern: str, rule: Definition) -> str | None:
    if _looks_like_regex(clause, re.sub(r"\{\{.*?\}\}", "x", pattern)):
        advice = "write a list of texts" if "|" in pattern else "write `{ regex = '...' }`"
        return f"`{pattern}` is read as a wildcard, in which regex syntax is plain text; {advice}"
    takes_braces = clause.subject == "branch" or clause.word.shape in ("path", "paths", "glob")
    if not takes_braces and (found := re.search(CHOICES, pattern)):
        advice = "write `a|b`, or a list" if clause.word.shape == "command" else "write a list"
        return f"`{found[0]}` is plain text here, where braces do not expand; {advice}"
    if clause.name == "command_name" and pattern.startswith("/"):
        return f"a command's name has no slash: write `{pattern[1:]}`"
    if clause.subject == "content" and pattern and "*" not in pattern:
        return f"`{pattern}` must be the whole of the new text; for a part, write `{{ contains = ... }}`"
    if clause.subject == "command" and (found := re.fullmatch(r"Bash\((.*?)(?:[: ]\*)?\)", pattern)):
        return f"`{pattern}` is the form of a permission rule; write `{found[1]}`"
    if clause.name in rule.vocabulary.absolute_fields and not pattern.startswith(("/", "*", "?", "{{")):
        advice = "use `path`" if clause.name.endswith("file_path") else "start the pattern with `/` or `*`"
        return f"`{clause.name}` is an absolute path, so it is never `{pattern}`; {advice}"
    if found := re.fullmatch(r"([<>])=? *(-?[\d.]+)", pattern):
        test = "above" if found[1] == ">" else "below"
        return f"`{pattern}` is read as text; to compare numbers, write `{{ {test} = {found[2]} }}`"
    return None


def _misread_tests(clause: Clause, rule: Definition) -> Iterator[str]:
    plain = repr([test for test in clause.tests if test[0] not in ("template", "unfinished")])
    if clause.subject != "content" and (found := re.search(r"(?<!\$)\{\{ *(\w+)[\w.]* *[|}]", plain)):
        close = nearest(found[1], [*ALL, *names.fields_of(rule.vocabulary.events[rule.events[0]])])
        if close not in (None, found[1]):
            yield f"`{found[1]}` is no name, so its braces are plain text; did you mean `{close}`?"
    for source in (test[1][0] for test in clause.tests if test[0] == "regex"):
        if re.fullmatch(r"/.+/(?:i|gi|ig)", source):
            yield f"the slashes of `{source}` are matched as text; drop them, and add `ignore_case = true`"


def _allows_by_text(rule: Definition) -> bool:
    allows = any("allow" in action_names(compiled["block"]) for compiled in rule.by_event.values())
    return allows and not rule.required("command")


def _options(clause: Clause) -> list[object]:
    return clause.value if isinstance(clause.value, list) else [clause.value]


def _looks_like_regex(clause: Clause, pattern: str) -> bool:
    if clause.word.shape == "command":
        return bool(_IN_COMMANDS.search(pattern))
    if clause.word.shape in ("path", "paths", "glob"):
        return bool(_REGEX_SYNTAX.search(pattern) or re.search(r"\w\|\S|^\.\*[\\.]\w", pattern))
    return bool(_REGEX_SYNTAX.search(pattern) or _IN_VALUES.search(pattern))


def _value_warnings(clause: Clause, rule: Definition) -> Iterator[str]:
    """A value that the subject never has."""
    is_tool = clause.name in ("tool", "tool_name")
    choices = [names.fields_of(rule.vocabulary.events[event]).get(clause.name) for event in rule.events]
    known = rule.vocabulary.tool_names if is_tool else [value for values in choices for value in values or ()]
    if clause.subject == "host":
        known = HOSTS
    if not known or clause.subject not in ("tool", "field", "host") or (not is_tool and [] in choices):
        return
    for test in clause.tests:
        if test[0] == "wildcard" and not any(wildcard.matches(test[1], value) for value in known):
            text = wildcard.longest_literal(test[1])
            if is_tool and ("(" in text or (text == test[1] and not re.fullmatch("mcp__.+__.+", text))):
                close = nearest(text.partition("(")[0], known)
                advice = f"; did you mean `{close}`?" if close else "; an MCP tool reads `mcp__SERVER__TOOL`"
                yield f"the host has no tool `{text}`{advice}"
            elif not is_tool and "|" not in text:
                yield f"`{clause.name}` is never `{text}`{hint(text, known)}"


def _contradictions(clause: Clause, rule: Definition) -> Iterator[str]:
    value = clause.value
    bounds = {test[0]: test[1] for test in clause.tests if test[0] == "above" or test[0] == "below"}
    if isinstance(value, dict) and len(bounds) == 2 and bounds["above"] >= bounds["below"]:
        yield f"no number is both above {bounds['above']} and below {bounds['below']}"
    for other in rule.clauses if not clause.required else ():
        if other.required and other.name == clause.name:
            cancelled = (
                any(_covers(clause, out, option) for out in _options(clause)) for option in _options(other)
            )
            if all(cancelled):
                yield f"the rule can never match: `unless.{clause.name}` cancels all of `if.{clause.name}`"


def _covers(clause: Clause, wider: object, narrower: object) -> bool:
    if not (isinstance(wider, str) and isinstance(narrower, str)):
        return wider == narrower or (wider is True and narrower is not False and not clause.word.each)
    if clause.subject == "command":
        return f"{narrower} ".startswith(f"{wider} ")
    if clause.word.shape in ("command", "path", "paths") or "?" in wider:
        return wider == narrower
    return wildcard.matches(wildcard.parse(wider), narrower)
