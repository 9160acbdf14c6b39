"""Makes a payload out of a command, a path, a prompt or a few fields."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from typing import Any

from hookkit.authoring.rehearsal import GIVENS
from hookkit.compiler import names
from hookkit.compiler.locations import unknown
from hookkit.compiler.reach import tools_of
from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import TOOL_NAMES
from hookkit.hosts.claude.tools import READERS, SHELLS, WRITERS

Data = dict[str, Any]

_SHORTHANDS = ("tool", "command", "path", "writes", "content")
_AT_REST = {"stop_hook_active": False, "background_tasks": [], "session_crons": []}


def looks_like_a_command(text: str, programs: Iterable[str] = ()) -> bool:
    first = (text.split() or [""])[0]
    if re.search(r"&&|[|<>`]|\$\(| --?\w|^\w+=|^\.?/\S+ ", text):
        return True
    return first in ("cd", "source", "export", *programs) or ("/" not in first and bool(shutil.which(first)))


def names_a_tool(text: str) -> bool:
    return text in TOOL_NAMES or bool(re.fullmatch(r"mcp__[\w-]+", text))


def fields_for(text: str, rule: Definition) -> Data:
    """The text as the value of whatever the rule is mostly about."""
    tested = [clause.name for clause in sorted(rule.clauses, key=lambda clause: not clause.required)]
    tools = tools_of(rule, rule.events[0])
    only_shells = bool(tools) and set(SHELLS).issuperset(map(str, tools or ()))
    has_mention = re.search(r"(?:^|\s)@\S", text) and not looks_like_a_command(text)
    if "path" in tested and "UserPromptSubmit" in rule.events and has_mention:
        return {"prompt": text}
    if not {"command", "piped_to", "tool_input.command"}.isdisjoint(tested):
        return {"command": text}
    if "path" in tested or "writes" in tested:
        any_shell = tools is not None and not tools.isdisjoint(SHELLS)
        is_line = only_shells or (any_shell and " " in text and looks_like_a_command(text))
        return {"command" if is_line else "path": text}
    for name in ("prompt", "content", "last_assistant_message"):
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


def nested(keys: Iterable[str], value: object) -> Any:
    for key in reversed(list(keys)):
        value = {key: value}
    return value


def build(event: str, fields: Data, tools: Iterable[object] | None = None) -> tuple[Data, Data]:
    """The payload and the givens. `tools` are those to choose from if `fields` names none."""
    own = {field.partition(".")[0] for field in names.fields_of(EVENTS[event])}
    short = {name: fields[name] for name in _SHORTHANDS if name in fields and name not in own}
    for name, value in fields.items():
        if name not in (*own, *GIVENS) and not (name in short and names.offers(EVENTS[event], name)):
            valid = {*own, *GIVENS, *(word for word in _SHORTHANDS if names.offers(EVENTS[event], word))}
            raise HookkitError(str(unknown(f"{event} field", name, valid)))
        if name in ("env", "state", "session", "tool_input") and not isinstance(value, dict):
            raise HookkitError(f"`{name}` takes keys of its own, as in `{name}.NAME = ...`")
        if name in (*short, "branch", "cwd", "tool_name") and not isinstance(value, str):
            raise HookkitError(f"`{name}` takes text in quotes")
    payload = {name: value for name, value in {**_AT_REST, **fields}.items() if name in own}
    payload["hook_event_name"] = event
    if EVENTS[event].has("tool"):
        payload.update(_tool_call(short, payload, tools))
    elif "path" in short and "prompt" in own:
        payload["prompt"] = f'{payload.get("prompt", "")} @"{short["path"]}"'.lstrip()
    elif "path" in short:
        payload["file_path"] = short["path"]
    return payload, {name: fields[name] for name in GIVENS if name in fields}


def _tool_call(short: Data, payload: Data, tools: Iterable[object] | None) -> Data:
    tool_input = dict(payload.get("tool_input", {}))
    path = short.get("path", short.get("writes"))
    fitting: Iterable[str] = ()
    if "command" in short or "command" in tool_input:
        fitting = SHELLS
    elif "writes" in short or {"content", "new_string"} & {*short, *tool_input}:
        fitting = ("Edit",) if "new_string" in tool_input else ("Write", *WRITERS)
    elif path is not None or "file_path" in tool_input:
        fitting = ("Read", "Write", *WRITERS, *READERS)
    choices = sorted(tool for tool in tools or () if isinstance(tool, str))
    candidates = [*(tool for tool in fitting if tool in choices), *([] if "command" in short else choices)]
    tool = short.get("tool") or payload.get("tool_name") or next(iter([*candidates, *fitting, "Bash"]))
    path_field, content_field = WRITERS.get(tool, (READERS.get(tool, "file_path"), "content"))
    given = {"command": short.get("command"), path_field: path, content_field: short.get("content")}
    tool_input.update((name, value) for name, value in given.items() if value is not None)
    return {"tool_name": tool, "tool_input": tool_input}
