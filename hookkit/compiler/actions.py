"""Compiles the value of each action, by its shape."""

from __future__ import annotations

import re
from collections.abc import Callable

from hookkit.compiler import quoting, row, shapes
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.compiler.names import Names
from hookkit.compiler.sources import Sources, Written
from hookkit.compiler.templates import compile_template, compile_value, uses_path
from hookkit.model.plan import Log, ReplyField, Run, Show, Text, Value
from hookkit.system import paths
from hookkit.words.actions import ACTIONS, ActionShape

_STDOUT = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_DEFAULT_TIMEOUT = 60.0
_KEY_NAMES = (
    "Enter Escape Tab BTab Space BSpace Up Down Left Right Home End IC DC Insert Delete PageUp PageDown "
    "PgUp PgDn PPage NPage F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"
)


class Setting:
    """What an action is compiled for."""

    def __init__(self, sources: Sources, written: Written, event_name: str, names: Names) -> None:
        self.sources = sources
        self.written = written
        self.event_name = event_name
        self.event = names.vocabulary.events[event_name]
        self.names = names

    def following_run(self) -> Setting:
        return Setting(self.sources, self.written, self.event_name, self.names.following_run())


def compile_action(name: str, value: object, location: Location, setting: Setting) -> object:
    action = ACTIONS[name]
    if "answer" in action.traits and not setting.event.takes(name):
        able = [other for other, event in setting.names.vocabulary.events.items() if event.takes(name)]
        raise Invalid(f"{setting.event_name} cannot carry out `{name}`; these can: {', '.join(able)}")
    if "types" in action.traits and setting.event.has("last"):
        raise Invalid(f"{setting.event_name} cannot carry out `{name}`: the session is ending")
    if "types" in action.traits and setting.event_name == setting.names.vocabulary.row:
        raise Invalid(f"the row is drawn again and again, so `{name}` belongs in `pressed`")
    return SHAPES[action.shape](name, value, location, setting)


def _text(name: str, value: object, location: Location, setting: Setting) -> Text:
    if not isinstance(value, dict):
        if not isinstance(value, str):
            raise shapes.wrong(name, 'text in quotes, or { file = "name.md" }', value)
        return compile_template(value, setting.names)
    for key in shapes.table(name, value, f'{name}.file = "name.md"'):
        if key != "file":
            raise unknown("key", key, ["file"])
    path = compile_template(shapes.text("file", value["file"]), setting.names)
    if isinstance(path, str) and not path.startswith("~/"):
        relative = paths.join(setting.written.folder, path).removeprefix("./")
        if setting.sources.look(relative, content=False) is None:
            raise setting.sources.missing(relative)
    return {"file": path}


def _texts(name: str, value: object, location: Location, setting: Setting) -> list[Text]:
    return [_text(name, item, location, setting) for item in shapes.listed(name, value)]


def _true(name: str, value: object, location: Location, setting: Setting) -> Text:
    if not shapes.flag(name, value):
        raise Invalid(f"`{name} = false` does nothing; remove it" + ", or use `deny`" * (name == "allow"))
    return ""


def _exit(name: str, value: object, location: Location, setting: Setting) -> Text:
    return (_true if isinstance(value, bool) else _text)(name, value, location, setting)


def _values(name: str, value: object, location: Location, setting: Setting) -> dict[str, Value]:
    compiled = {}
    for key, inner in shapes.table(name, value, f"{name}.NAME = true").items():
        with location / key:
            if isinstance(inner, dict) and name != "rewrite":
                raise Invalid(f"`{name}.{key}` cannot be a table; a stored name has no dots")
            compiled[key] = compile_value(f"{name}.{key}", inner, setting.names)
    return compiled


def _rewrite(name: str, value: object, location: Location, setting: Setting) -> dict[str, Value]:
    fields = _values(name, value, location, setting)
    if "tool_input" in fields:
        raise Invalid("`rewrite` starts inside `tool_input`: write `rewrite.command`")
    if (command := fields.get("command")) is not None:
        with location / "command":
            if not isinstance(command, (str, tuple)):
                raise shapes.wrong("rewrite.command", "text in quotes", command)
            fields["command"] = quoting.shell_quoted(command)
    return fields


def _reply(name: str, value: object, location: Location, setting: Setting) -> dict[str, ReplyField]:
    known = setting.event.reply_shapes()
    fields = {}
    for key, inner in shapes.table(name, value, 'reply.sessionTitle = "x"').items():
        with location / key as here:
            if key not in known:
                raise unknown(f"{setting.event_name} reply field", key, known)
            fields[key] = _reply_field(f"reply.{key}", known[key], inner, here, setting)
    return fields


def _reply_field(name: str, shape: str, value: object, location: Location, setting: Setting) -> ReplyField:
    if shape in ("text", "sequence"):
        return {"shape": shape, "text": _text(name, value, location, setting), "value": ""}
    if shape == "flag":
        shapes.flag(name, value)
    elif "|" in shape and value not in shape.split("|"):
        raise unknown("value", str(value), shape.split("|"))
    return {"shape": shape, "text": "", "value": compile_value(name, value, setting.names)}


def _log(name: str, value: object, location: Location, setting: Setting) -> Log:
    table = shapes.table(name, value, 'log.file = "hooks.log"')
    shapes.known_keys(table, ("file", "line", "text"), location)
    if "file" not in table or ("line" in table) == ("text" in table):
        raise Invalid("`log` needs both `log.file` and `log.line`, or `log.text` in place of `log.line`")
    key = "text" if "text" in table else "line"
    log: Log = {"file": "", "line": "", "keeps_breaks": key == "text", "per_path": False}
    with location / "file":
        log["file"] = compile_template(shapes.text("log.file", table["file"]), setting.names)
        if log["file"] in _STDOUT:
            raise Invalid("a line on stdout would make the host ignore the reply; use a file, or `tell`")
    with location / key:
        log["line"] = compile_value(f"log.{key}", table[key], setting.names)
    log["per_path"] = uses_path(log)
    return log


def _argv(name: str, value: object, location: Location, setting: Setting) -> Run:
    if not isinstance(value, list):
        raise shapes.wrong(name, 'a list of words, as in ["pytest", "-q"], because there is no shell', value)
    run = empty_run()
    run["argv"] = [compile_template(word, setting.names) for word in shapes.texts(name, value)]
    if not run["argv"][0]:
        raise Invalid("`run` names no program")
    quoting.require_no_script(run["argv"])
    run["per_path"] = uses_path(run["argv"])
    return run


def empty_run() -> Run:
    """The keys beside `run` fill it out."""
    return {
        "argv": [],
        "per_path": False,
        "uses_plugin": False,
        "timeout": _DEFAULT_TIMEOUT,
        "background": False,
        "stderr_apart": False,
        "gates": "",
        "then": None,
        "relay": None,
        "passed": None,
        "failed": None,
    }


def _cell(name: str, value: object, location: Location, setting: Setting) -> Show:
    return row.compile_show(value, location, setting.names, "pressed" in setting.written.table)


def _keys(name: str, value: object, location: Location, setting: Setting) -> list[str]:
    keys = shapes.texts(name, value)
    for key in keys:
        bare = re.sub(r"^(?:[CMS]-)+", "", key)
        if not (len(bare) == 1 and bare.isprintable()) and bare.lower() not in _KEY_NAMES.lower().split():
            raise unknown("tmux key", key, _KEY_NAMES.split())
    return keys


SHAPES: dict[ActionShape, Callable[[str, object, Location, Setting], object]] = {
    "text": _text,
    "texts": _texts,
    "true": _true,
    "exit": _exit,
    "values": _values,
    "rewrite": _rewrite,
    "reply": _reply,
    "log": _log,
    "argv": _argv,
    "keys": _keys,
    "cell": _cell,
}
