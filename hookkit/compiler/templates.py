"""Compiles `{{ name | filter }}` templates."""

from __future__ import annotations

import re

from hookkit.compiler import names, shapes
from hookkit.compiler.places import Invalid, unknown
from hookkit.language.words import RUN_RESULTS, TEMPLATE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from hookkit.engine.templates import Slot, Template

_QUOTED = r"""'[^']*'|"[^"]*\""""
_SLOT = rf"""\{{\{{((?:{_QUOTED}|[^'"{{}}])*)\}}\}}"""
_STAGE = rf"""(?:{_QUOTED}|\[(?:{_QUOTED}|[^]'"])*\]|[^|'"])*"""
_BRACES = "for literal braces write {{ '{{' }}"


class Templates:
    """Knows which names have a value in one part of a rule."""

    def __init__(self, events: Sequence[str], groups: set[str | int], after_run: bool = False) -> None:
        self.events = events
        self.groups = groups
        self.after_run = after_run

    def following_run(self) -> Templates:
        return Templates(self.events, set(self.groups), after_run=True)

    def compile(self, text: str) -> Template:
        if "{{" not in text:
            return text
        parts: list[str | Slot] = []
        for at, piece in enumerate(re.split(_SLOT, text)):
            if at % 2 == 0 and "{{" in piece:
                raise Invalid(f"`{{{{` is not closed, or a quote inside it is not; {_BRACES}")
            part = self._slot(piece) if at % 2 else piece
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part:
                parts.append(part)
        return tuple(parts) if slots(tuple(parts)) else "".join(map(str, parts))

    def value(self, key: str, value: object) -> Any:
        """Any TOML value, with each text in it a template."""
        if isinstance(value, dict):
            return {name: self.value(key, inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.value(key, inner) for inner in value]
        if isinstance(value, float) and value - value != 0:
            raise Invalid(f"`{key}` cannot be {value}, which JSON lacks")
        return value if isinstance(value, (int, float)) else self.compile(shapes.text(key, value))

    def _slot(self, inside: str) -> str | Slot:
        name, *filters = _stages(inside)
        if re.fullmatch(_QUOTED, name):
            name = name[1:-1]
            if not name.startswith("$.") and not filters:
                return name
        return (name, *self._subject(name), tuple(map(_filter, filters)))

    def _subject(self, name: str) -> tuple[str, Any]:
        first, _, rest = name.partition(".")
        if not re.match(r"[\w$]", name):
            raise Invalid(f"`{{{{ {name} }}}}` names nothing; {_BRACES}")
        if first == "match":
            return "match", self._group(rest or "0")
        if name in RUN_RESULTS and not self.after_run:
            raise Invalid(f"`{name}` has a value only after `run`")
        if name in (*RUN_RESULTS, *TEMPLATE_NAMES):
            return name, None
        if first == "payload":
            return self._subject(rest)
        if name[0] != "$" and re.search(r"[^\w.*\[\]-]", name):
            raise Invalid(f"`{name}` is not a name: a template takes one name and filters, and no expression")
        if name == "exists":
            raise Invalid("`exists` is a condition, and has no value to insert")
        subject, key = names.resolve(
            [name] if name[0] == "$" else name.split("."), self.events, TEMPLATE_NAMES
        )
        return ("command", None) if (subject, key) == ("scope", "command") else (subject, key)

    def _group(self, name: str) -> str | int:
        group = int(name) if name.isdecimal() and len(name) < 5 else name
        if group not in self.groups:
            raise Invalid(f"`match.{name}` needs an `if` whose regex has that group")
        return group


def _stages(inside: str) -> Iterator[str]:
    stage, position = re.compile(_STAGE), 0
    while position <= len(inside) and (found := stage.match(inside, position)):
        yield found[0].strip()
        position = found.end() + 1


def _filter(text: str) -> tuple[Any, ...]:
    from hookkit.engine import redact
    from hookkit.engine.filters import FILTERS

    name, argument = [*text.split(None, 1), "", ""][:2]
    if name not in FILTERS:
        raise unknown("filter", name, FILTERS)
    kind = FILTERS[name][0]
    if kind is int and re.fullmatch(r"[0-9]{1,9}", argument):
        return (name, int(argument))
    if kind is str and re.fullmatch(_QUOTED, argument):
        return (name, argument[1:-1])
    if kind is None and not argument:
        return (name, redact.compiled()) if name == "redact" else (name,)
    usage: dict[object, str] = {
        int: f"a number, as in `{name} 20`",
        str: f"text in quotes, as in `{name} 'x'`",
        None: "no argument",
    }
    raise Invalid(f"the filter `{name}` takes {usage[kind]}")


def slots(value: Any) -> list[Slot]:
    """Every slot in a compiled template, or in a list or table of them."""
    if isinstance(value, tuple):
        return [part for part in value if not isinstance(part, str)]
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [slot for inner in inside for slot in slots(inner)]


def uses(value: Any, *wanted: str) -> bool:
    return any(slot[0] in wanted for slot in slots(value))
