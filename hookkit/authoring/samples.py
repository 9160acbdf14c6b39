"""Makes a payload out of a command, a path, a prompt or a few fields."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable

from hookkit.authoring.rehearsal import GIVENS
from hookkit.compiler import names
from hookkit.compiler.locations import unknown
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.inspect.programs import table
from hookkit.system import paths
from hookkit.system.json import JsonObject

_SHORTHANDS = ("tool", "command", "path", "writes", "content")
_AT_REST = {"stop_hook_active": False, "background_tasks": [], "session_crons": []}


def looks_like_a_command(text: str, programs: Iterable[str] = ()) -> bool:
    first = (text.split() or [""])[0]
    if re.search(r"&&|[|<>`]|\$\(| --?\w|^\w+=|^\.?/\S+ ", text):
        return True
    if first in ("cd", "source", "export", *programs):
        return True
    if paths.WINDOWS and table.program(first) is not table.UNLISTED:  # Its tools are not on PATH there.
        return True
    return "/" not in first and bool(shutil.which(first))


def names_a_tool(text: str) -> bool:
    return text in VOCABULARY.tool_names or bool(re.fullmatch(r"mcp__[\w-]+", text))


def fields_for(text: str, rule: Definition) -> JsonObject:
    """The text as the value of whatever the rule is mostly about."""
    tested = [
        clause.condition["name"] for clause in sorted(rule.clauses, key=lambda clause: not clause.required)
    ]
    tools, shells = tools_of(rule, rule.events[0]), rule.vocabulary.tools_with["line"]
    only_shells = bool(tools) and set(shells).issuperset(map(str, tools or ()))
    has_mention = re.search(r"(?:^|\s)@\S", text) and not looks_like_a_command(text)
    if "path" in tested and rule.vocabulary.prompt in rule.events and has_mention:
        return {"prompt": text}
    if not {"command", "piped_to", "machine", "assigns", "sql", "tool_input.command"}.isdisjoint(tested):
        return {"command": text}
    if "path" in tested or "writes" in tested:
        any_shell = tools is not None and not tools.isdisjoint(shells)
        is_line = only_shells or (any_shell and " " in text and looks_like_a_command(text))
        return {"command" if is_line else "path": text}
    for name in ("changed", "prompt", "content", "last_assistant_message"):
        if name in tested:
            return {name: text}
    for clause in rule.clauses:
        if clause.subject == "field" and clause.name != "tool_name" and not isinstance(clause.value, bool):
            return {clause.keys[0]: nested(clause.keys[1:], text)}
    if only_shells:
        return {"command": text}
    if EVENTS[rule.events[0]].has("tool"):
        return {"tool": text} if re.fullmatch(r"[A-Z]\w+|mcp__\S+", text) else {"command": text}
    if "branch" in tested or names.offers(EVENTS[rule.events[0]], "prompt"):
        return {"branch" if "branch" in tested else "prompt": text}
    raise HookkitError("this rule tests no command, path or prompt, so its examples are tables of fields")


def nested(keys: Iterable[str], value: object) -> object:
    for key in reversed(list(keys)):
        value = {key: value}
    return value


def build(
    event: str, fields: JsonObject, tools: Iterable[object] | None = None
) -> tuple[JsonObject, JsonObject]:
    """The payload and the givens. `tools` are those to choose from if `fields` names none."""
    own = {field.partition(".")[0] for field in names.fields_of(EVENTS[event])}
    short = {name: fields[name] for name in _SHORTHANDS if name in fields and name not in own}
    for name, value in fields.items():
        if name not in (*own, *GIVENS) and not (name in short and names.offers(EVENTS[event], name)):
            valid = {*own, *GIVENS, *(word for word in _SHORTHANDS if names.offers(EVENTS[event], word))}
            raise HookkitError(str(unknown(f"{event} field", name, valid)))
        if name in ("env", "state", "session", "tool_input") and not isinstance(value, dict):
            raise HookkitError(f"`{name}` takes keys of its own, as in `{name}.NAME = ...`")
        if name in (*short, "branch", "host", "cwd", "tool_name") and not isinstance(value, str):
            raise HookkitError(f"`{name}` takes text in quotes")
    payload = {name: value for name, value in {**_AT_REST, **fields}.items() if name in own}
    payload["hook_event_name"] = event
    if EVENTS[event].has("tool"):
        choices = sorted(tool for tool in tools or () if isinstance(tool, str))
        payload.update(VOCABULARY.sample_call(short, payload, choices))
    elif "path" in short and "prompt" in own:
        payload["prompt"] = f'{payload.get("prompt", "")} @"{short["path"]}"'.lstrip()
    elif "path" in short:
        payload["file_path"] = short["path"]
    return payload, {name: fields[name] for name in GIVENS if name in fields}
