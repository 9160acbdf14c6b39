"""What a rule will not do in another agent."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.compiler import templates
from hookkit.compiler.locations import Problem
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.compiler.walk import blocks_in
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS
from hookkit.hosts.claude.tools import MCP_PREFIX
from hookkit.hosts.claude.wiring.entries import Need
from hookkit.hosts.translation.dialect import Dialect, Tool
from hookkit.hosts.translation.reply import REPLY_FIELDS
from hookkit.inspect import wildcard
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Actions, Reference
from hookkit.system.json import JsonObject
from hookkit.words import subjects
from hookkit.words.actions import having

_EVERYWHERE = ("session_id", "cwd", "hook_event_name")
_RESULT_FIELDS = ((), ("stdout",), ("file",), ("file", "content"), ("text",))


def by_rule(ruleset: Ruleset, dialect: Dialect) -> dict[Definition, str]:
    found = {}
    for rule in ruleset.rules:
        texts = dict.fromkeys(text for event in rule.events for text in _of_rule(rule, event, dialect))
        if texts and dialect.name in hosts_of(rule):
            found[rule] = "; ".join(texts)
    return found


def warnings(ruleset: Ruleset, dialect: Dialect) -> Iterator[Problem]:
    """A preset's rules that fall short in the same way share a warning."""
    groups: dict[tuple[str, Definition | None], list[Definition]] = {}
    for rule, text in by_rule(ruleset, dialect).items():
        groups.setdefault((text, None if rule.written.preset else rule), []).append(rule)
    for (text, _), rules in groups.items():
        names = ", ".join(f"`{rule.id}`" if rule.id else "the rule" for rule in rules)
        yield rules[0].location.warning(f"{names} in {dialect.title}: {text}")


def notes(outcome: Outcome, ruleset: Ruleset, dialect: Dialect) -> Iterator[str]:
    """For the rules that matched one call."""
    event, fired = outcome.request.event, {firing.rule["key"] for firing in outcome.firings}
    for rule in ruleset.rules:
        if rule.key in fired and event in rule.events:
            for text in dict.fromkeys(_of_rule(rule, event, dialect)):
                yield f"{rule.name} in {dialect.title}: {text}."


def hosts_of(rule: Definition) -> list[str]:
    """The agents that its conditions on `host` admit."""
    found = list(subjects.HOSTS)
    for clause in rule.clauses:
        patterns = [test[1] for test in clause.tests if test[0] == "wildcard" or test[0] == "is"]
        if clause.subject == "host" and len(patterns) == len(clause.tests):
            named = {name for name in found for pattern in patterns if wildcard.matches(pattern, name)}
            found = [name for name in found if (name in named) == clause.required]
    return found


def example_absence(rule: Definition, event: str, fields: JsonObject, dialect: Dialect) -> str:
    """Why the agent never makes the call that an example's `fields` describe. Empty if it does."""
    if cause := _absence(rule, event, dialect):
        return cause
    own = {field.partition(".")[0] for field in rule.vocabulary.events[event].field_values()}
    lacking = [name for name in fields if name in own and _lacks_field(name, event, dialect)]
    lacking += (f"session.{fact}" for fact in fields.get("session", ()) if fact != "idle")
    return f"`{lacking[0]}` has no value" if lacking else ""


def _absence(rule: Definition, event: str, dialect: Dialect) -> str:
    """Why the rule is never tried on this event. Empty if it is."""
    if event not in dialect.events:
        return f"there is no {event}"
    wanted = tools_of(rule, event)
    if wanted and not (_tools(rule, event, dialect) or any(map(_is_mcp, wanted))):
        return f"there is no {' or '.join(sorted(map(wildcard.longest_literal, wanted)))} tool"
    return ""


def _lacks_field(name: str, event: str, dialect: Dialect) -> bool:
    return name not in (*_EVERYWHERE, *dialect.common_fields.split(), *dialect.events[event].fields.split())


def _of_rule(rule: Definition, event: str, dialect: Dialect) -> Iterator[str]:
    if cause := _absence(rule, event, dialect):
        yield from () if rule.table.get("on") == "*" else [cause]
        return
    block = rule.by_event[event]["block"]
    references: list[Reference] = [clause.condition for clause in rule.clauses]
    for actions in (inner["actions"] for inner in blocks_in(block)):
        yield from _actions(actions, event, dialect)
        for name in actions.get("rewrite", ()):
            if _lacks_input(name, rule, event, dialect):
                yield f"`rewrite.{name}` is left out"
        for name, value in actions.items():
            references += templates.slots(actions["run"]["argv"] if name == "run" else value)
    for reference in references:
        if _is_unknown(reference, rule, event, dialect):
            yield f"`{reference['name']}` has no value"
    yield from _caveats(rule, event, dialect)


def _caveats(rule: Definition, event: str, dialect: Dialect) -> Iterator[str]:
    caveat, tools = dialect.events[event].caveat, tools_of(rule, event)
    sees_commands = tools is None or "Bash" in tools
    if caveat and ("command" not in caveat or (sees_commands and not rule.required("writes"))):
        yield f"{event} {caveat}"
    if dialect.reads_by_shell and not sees_commands and "Read" in (tools or ()):
        yield "files are read through Bash, so leave out `if.tool` and test `path`"
    names_server = any(wildcard.longest_literal(tool).count("__") > 1 for tool in tools or ())
    if names_server and any("{server}" not in form for form in dialect.mcp_names):
        yield "an MCP tool's name has no server"
    if (
        dialect.loads_plugins
        and Need(event, [(rule, rule.by_event[event])], False).timeout >= dialect.milliseconds_from
    ):
        yield "in a plugin, so long a `timeout` is read as milliseconds"


def _actions(actions: Actions, event: str, dialect: Dialect) -> Iterator[str]:
    forms = dialect.events[event].forms
    for name in actions:
        if name in (*having("types"), "retry"):
            yield f"`{name}` needs Claude Code"
        elif name in forms or name not in (*having("answer"), "tell"):
            continue
        elif name == "ask":
            yield "`ask` becomes a denial"
        elif name == "allow" and "PermissionRequest" in dialect.events:
            yield "`allow` skips no dialog unless the rule is on PermissionRequest"
        elif name == "tell":
            yield f"`tell` is not shown on {event}, and waits for a rule on an event that shows it"
        else:
            yield f"`{name}` does nothing on {event}"
    for field in actions.get("reply", ()):
        if REPLY_FIELDS.get(field) not in forms:
            yield f"`reply.{field}` is not sent"


def _is_unknown(reference: Reference, rule: Definition, event: str, dialect: Dialect) -> bool:
    subject, keys = reference["subject"], reference["keys"]
    if subject == "session":
        return keys != ("idle",)
    if subject == "jsonpath":
        first = reference["steps"][0] if reference["steps"] else None
        return bool(
            first and first[0] == "fields" and all(_lacks_field(key, event, dialect) for key in first[1])
        )
    if subject != "field":
        return False
    if keys[0] == "tool_input" and len(keys) > 1:
        return _lacks_input(keys[1], rule, event, dialect)
    if keys[0] == "tool_response" and keys[1:] not in _RESULT_FIELDS:
        return True
    return _lacks_field(keys[0], event, dialect)


def _lacks_input(field: str, rule: Definition, event: str, dialect: Dialect) -> bool:
    """A field that Claude Code's tool lacks too may be the agent's own, or an MCP tool's."""
    tools = _tools(rule, event, dialect)
    names = {name for tool in tools for name in (tool.name, tool.also)}
    is_claudes = any(field in INPUT_FIELDS.get(name, "").split() for name in names)
    return is_claudes and not any(field in tool.own_fields() for tool in tools)


def _tools(rule: Definition, event: str, dialect: Dialect) -> list[Tool]:
    wanted = tools_of(rule, event)
    return [tool for tool in dialect.tools.values() if wanted is None or tool.is_among(wanted)]


def _is_mcp(tool: wildcard.Wildcard) -> bool:
    return not isinstance(tool, str) or tool.startswith(MCP_PREFIX)
