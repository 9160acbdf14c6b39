"""Compiles the value of each action, by its shape."""

from __future__ import annotations

import re

from hookkit.compiler import shapes
from hookkit.compiler.places import Invalid, unknown
from hookkit.compiler.templates import uses
from hookkit.language.events import EVENTS
from hookkit.language.words import ACTIONS, ANSWERS, KEYSTROKES
from hookkit.lean import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.compiler.places import Place
    from hookkit.compiler.sources import Sources, Written
    from hookkit.compiler.templates import Templates

_STDOUT = ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_KEY_NAMES = (
    "Enter Escape Tab BTab Space BSpace Up Down Left Right Home End IC DC Insert Delete PageUp PageDown "
    "PgUp PgDn PPage NPage F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"
)


class Setting:
    """What an action is compiled for."""

    def __init__(self, sources: Sources, written: Written, event: str, templates: Templates) -> None:
        self.sources = sources
        self.written = written
        self.event = event
        self.templates = templates

    def following_run(self) -> Setting:
        return Setting(self.sources, self.written, self.event, self.templates.following_run())


def compile_action(name: str, value: object, place: Place, setting: Setting) -> Any:
    event = EVENTS[setting.event]
    if name in ANSWERS and not event.takes(name):
        able = [other for other, row in EVENTS.items() if row.takes(name)]
        raise Invalid(f"{setting.event} cannot carry out `{name}`; these can: {', '.join(able)}")
    if name in KEYSTROKES and event.has("last"):
        raise Invalid(f"{setting.event} cannot carry out `{name}`: the session is ending")
    return _SHAPES[ACTIONS[name].shape](name, value, place, setting)


def _text(name: str, value: object, place: Place, setting: Setting) -> Any:
    if not isinstance(value, dict):
        if not isinstance(value, str):
            raise shapes.wrong(name, 'text in quotes, or { file = "name.md" }', value)
        return setting.templates.compile(value)
    for key in shapes.table(name, value, f'{name}.file = "name.md"'):
        if key != "file":
            raise unknown("key", key, ["file"])
    path = setting.templates.compile(shapes.text("file", value["file"]))
    if isinstance(path, str) and not path.startswith("~/"):
        relative = paths.join(setting.written.folder, path).removeprefix("./")
        if setting.sources.look(relative, content=False) is None:
            raise setting.sources.missing(relative)
    return {"file": path}


def _texts(name: str, value: object, place: Place, setting: Setting) -> Any:
    return [_text(name, item, place, setting) for item in shapes.listed(name, value)]


def _true(name: str, value: object, place: Place, setting: Setting) -> Any:
    if not shapes.flag(name, value):
        raise Invalid(f"`{name} = false` does nothing; remove it" + ", or use `deny`" * (name == "allow"))
    return ""


def _exit(name: str, value: object, place: Place, setting: Setting) -> Any:
    return (_true if isinstance(value, bool) else _text)(name, value, place, setting)


def _values(name: str, value: object, place: Place, setting: Setting) -> Any:
    compiled = {}
    for key, inner in shapes.table(name, value, f"{name}.NAME = true").items():
        with place / key:
            if isinstance(inner, dict) and name != "rewrite":
                raise Invalid(f"`{name}.{key}` cannot be a table; a stored name has no dots")
            compiled[key] = setting.templates.value(f"{name}.{key}", inner)
    return compiled


def _rewrite(name: str, value: object, place: Place, setting: Setting) -> Any:
    from hookkit.compiler.quoting import shell_quoted

    fields = _values(name, value, place, setting)
    if "tool_input" in fields:
        raise Invalid("`rewrite` starts inside `tool_input`: write `rewrite.command`")
    if "command" in fields:
        with place / "command":
            if not isinstance(fields["command"], (str, tuple)):
                raise shapes.wrong("rewrite.command", "text in quotes", fields["command"])
            fields["command"] = shell_quoted(fields["command"])
    return fields


def _reply(name: str, value: object, place: Place, setting: Setting) -> Any:
    known = EVENTS[setting.event].reply_shapes()
    fields = {}
    for key, inner in shapes.table(name, value, 'reply.sessionTitle = "x"').items():
        with place / key:
            if key not in known:
                raise unknown(f"{setting.event} reply field", key, known)
            fields[key] = _reply_field(f"reply.{key}", known[key], inner, place / key, setting)
    return fields


def _reply_field(name: str, shape: str, value: object, place: Place, setting: Setting) -> dict[str, Any]:
    if shape == "text":
        return {"shape": shape, "value": _text(name, value, place, setting)}
    if shape == "flag":
        shapes.flag(name, value)
    elif "|" in shape and value not in shape.split("|"):
        raise unknown("value", str(value), shape.split("|"))
    return {"shape": shape, "value": setting.templates.value(name, value)}


def _log(name: str, value: object, place: Place, setting: Setting) -> Any:
    log = shapes.table(name, value, 'log.file = "hooks.log"')
    shapes.known_keys(log, ("file", "line"), place)
    if not {"file", "line"} <= log.keys():
        raise Invalid("`log` needs both `log.file` and `log.line`")
    file, line = "", None
    with place / "file":
        file = setting.templates.value("log.file", shapes.text("log.file", log["file"]))
        if file in _STDOUT:
            raise Invalid("a line on stdout would make the host ignore the reply; use a file, or `tell`")
    with place / "line":
        line = setting.templates.value("log.line", log["line"])
    return {"file": file, "line": line, "per_path": uses([file, line], "path", "writes")}


def _argv(name: str, value: object, place: Place, setting: Setting) -> Any:
    from hookkit.compiler.quoting import require_no_script

    if not isinstance(value, list):
        raise shapes.wrong(name, 'a list of words, as in ["pytest", "-q"], because there is no shell', value)
    argv = [setting.templates.compile(word) for word in shapes.texts(name, value)]
    if not argv[0]:
        raise Invalid("`run` names no program")
    require_no_script(argv)
    return argv


def _keys(name: str, value: object, place: Place, setting: Setting) -> Any:
    keys = shapes.texts(name, value)
    for key in keys:
        bare = re.sub(r"^(?:[CMS]-)+", "", key)
        if not (len(bare) == 1 and bare.isprintable()) and bare.lower() not in _KEY_NAMES.lower().split():
            raise unknown("tmux key", key, _KEY_NAMES.split())
    return keys


_SHAPES: dict[str, Callable[[str, object, Place, Setting], Any]] = {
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
}
