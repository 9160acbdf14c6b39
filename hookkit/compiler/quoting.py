"""Keeps inserted values from becoming code in a command."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hookkit.compiler.locations import Invalid
from hookkit.compiler.templates import compile_filter, has_filter
from hookkit.model.plan import Slot, Template
from hookkit.system import paths

# A program, and the option after which it takes a script.
_INTERPRETERS = {
    r"(?:ba|da|z|k|mk|a|fi|c|tc)?sh|su|\$env\.SHELL": r"-[a-zA-Z]*c[a-zA-Z]*|--command",
    r"python[\d.]*": r"-[A-Za-z]*c",
    r"node|bun|perl|ruby|osascript": r"-[a-z]*[eE]|--eval|-p",
    r"(?:pwsh|powershell)(?:\.exe)?": r"(?i)-c(?:ommand)?",
}
_SCRIPT_FILE = r"\.(?:py|sh|[cm]?js|ts|rb|pl|ps1)$"

_CLOSERS = {"'": "'", '"': '"', "$(": ")", "(": ")"}
_EXPANSIONS = r"""(?P<plain>\\.|<<<|\$\{[\w:=+?%#/.,-]*\}|\$[$#]|\w#)|\$\(\(|\$[({[]|[`"]|[$\\]\Z"""
# What matters inside each kind of quotes, and outside them.
_MARKS = {"'": "'", '"': _EXPANSIONS, "": _EXPANSIONS + r"|\$'|<<|\(\(|\bcase\b|['()#]"}


def require_no_script(argv: Sequence[Template]) -> None:
    """A template in the script of `sh -c` would be run as code."""
    script_option, in_script = None, False
    previous = ""
    for template in argv:
        if in_script and not isinstance(template, str):
            raise Invalid(
                "a template inside a script would be run as code; pass it as an argument, as in "
                """["sh", "-c", 'cat "$1"', "sh", "{{ path }}"]"""
            )
        word = "".join(part if isinstance(part, str) else f"${part['name']}" for part in template)
        if script_option and re.fullmatch(script_option, word):
            in_script = True
        elif in_script and not word.startswith("-"):
            in_script = False
        elif (re.search(_SCRIPT_FILE, word) and previous[:1] != "-") or _runs_module(previous, word):
            script_option = None  # The options that follow are not the interpreter's.
        else:
            script_option = _script_option(word) or script_option
        previous = word


def _script_option(program: str) -> str | None:
    name = paths.name(program)
    return next((option for names, option in _INTERPRETERS.items() if re.fullmatch(names, name)), None)


def _runs_module(program: str, option: str) -> bool:
    return option == "-m" and paths.name(program).startswith("python")


def shell_quoted(template: Template) -> Template:
    """Quote each value, stepping out of any quotes that the author has put around it."""
    if isinstance(template, str):
        return template
    parts: list[str | Slot] = []
    opened: list[str] = []
    for part in template:
        if isinstance(part, str):
            _follow_quotes(part, opened)
            parts.append(part)
            continue
        name, inner = part["name"], opened[-1] if opened else ""
        if has_filter(part, "raw"):
            parts += ("", part)
        elif inner and inner not in _CLOSERS:
            raise Invalid(
                f"`{{{{ {name} }}}}` cannot be quoted safely after `{inner}`; set a variable to it first"
            )
        else:
            quote = inner if inner in ("'", '"') else ""
            if part["filters"][-1:] != [compile_filter("quote")]:
                part["filters"].append(compile_filter("quote"))
            parts += (quote, part, quote)
    return tuple(parts)


def _follow_quotes(text: str, opened: list[str]) -> None:
    """Update `opened`, innermost last. Syntax that has quoting rules of its own is never closed."""
    position = 0
    while not opened or opened[-1] in _CLOSERS:
        inner = opened[-1] if opened else ""
        found = re.compile(_MARKS.get(inner, _MARKS[""]), re.DOTALL).search(text, position)
        if not found:
            return
        position = found.end()
        if found[0] == _CLOSERS.get(inner):
            opened.pop()
        elif not found.lastgroup and found[0] != ")":
            opened.append(found[0])
