"""Compiles `{{ name | filter }}` templates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, unknown
from hookkit.compiler.names import Names, reference
from hookkit.model.plan import FilterUse, Reference, Slot, Template, Value
from hookkit.system import regex
from hookkit.words import filters
from hookkit.words.subjects import FOR_TEMPLATES, RUN_RESULTS, SUBJECTS

CHOICES = r"(?<!\{)\{[\w./*-]+(?:, ?[\w./*-]+)+\}"  # As in `*.{js,ts}`.
_QUOTED = r"""'[^']*'|"[^"]*\""""
_SLOT = rf"""\{{\{{((?:{_QUOTED}|[^'"{{}}])*)\}}\}}"""
_STAGE = rf"""(?:{_QUOTED}|\[(?:{_QUOTED}|[^]'"])*\]|[^|'"])*"""
_READ_DATA = ("lines", "matching", "parse", "count", "join", "plus", "minus")
_BRACES = "for literal braces write {{ '{{' }}"


def compile_template(text: str, names: Names) -> Template:
    if "{{" not in text:
        return text
    parts: list[str | Slot] = []
    for at, piece in enumerate(re.split(_SLOT, text)):
        if at % 2 == 0 and "{{" in piece:
            raise Invalid(f"`{{{{` is not closed, or a quote inside it is not; {_BRACES}")
        part = compile_slot(piece, names) if at % 2 else piece
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        elif part:
            parts.append(part)
    return tuple(parts) if slots(tuple(parts)) else "".join(map(str, parts))


def compile_value(key: str, value: object, names: Names) -> Value:
    if isinstance(value, dict):
        return {name: compile_value(key, inner, names) for name, inner in value.items()}
    if isinstance(value, list):
        return [compile_value(key, inner, names) for inner in value]
    if isinstance(value, float) and value - value != 0:
        raise Invalid(f"`{key}` cannot be {value}, which JSON lacks")
    if isinstance(value, (int, float)):
        return value
    return compile_template(shapes.text(key, value), names)


def compile_slot(inside: str, names: Names) -> str | Slot:
    name, *stages = _stages(inside)
    if re.fullmatch(_QUOTED, name):
        name = name[1:-1]
        if not name.startswith("$.") and not stages:
            return name
    used = [compile_filter(stage, names) for stage in stages]
    _require_matchable(name, used)
    is_data = any(use["name"] in _READ_DATA for use in used)
    return {**(_data if is_data else _reference)(name, names), "filters": used}


def _require_matchable(name: str, used: list[FilterUse]) -> None:
    """`matching` takes a plain wildcard, and is easily given a path pattern, which would match nothing."""
    for use in (use for use in used if use["name"] == "matching"):
        if re.search(CHOICES, use["text"]):
            raise Invalid("braces do not expand in `matching`, which takes one wildcard")
        is_absolute = use is used[0] and name in ("changed", "path", "writes")
        if is_absolute and not re.match(r"[*?/]|\w:", use["text"]):
            raise Invalid(f"`{name}` gives absolute paths, so write `matching '*/{use['text']}'`")


def _data(name: str, names: Names) -> Reference:
    """A warning on stderr is no item, no number and no JSON."""
    return _reference("stdout" if name == "output" and names.after_run else name, names)


def _reference(name: str, names: Names) -> Reference:
    first, _, rest = name.partition(".")
    if not re.match(r"[\w$]", name):
        raise Invalid(f"`{{{{ {name} }}}}` names nothing; {_BRACES}")
    if first == "match":
        group = rest or "0"
        if (int(group) if group.isdecimal() and len(group) < 5 else group) not in names.groups:
            raise Invalid(f"`match.{group}` needs an `if` whose regex has that group")
        return reference(name, first, [group])
    if name in RUN_RESULTS and not names.after_run:
        raise Invalid(f"`{name}` has a value only after `run`")
    if name in RUN_RESULTS or name in FOR_TEMPLATES:
        names.used.add(name)
        return reference(name, name)
    if first == "payload":
        return _reference(rest, names)
    if name[0] == "$":
        return names.resolve([name])
    if re.search(r"[^\w.*\[\]-]", name):
        raise Invalid(f"`{name}` is not a name: a template takes one name and filters, and no expression")
    if name in SUBJECTS and SUBJECTS[name].shape == "glob":
        raise Invalid(f"`{name}` is a condition, and has no value to insert")
    return names.resolve(name.split("."), FOR_TEMPLATES)


def _stages(inside: str) -> Iterator[str]:
    stage, position = re.compile(_STAGE), 0
    while position <= len(inside) and (found := stage.match(inside, position)):
        yield found[0].strip()
        position = found.end() + 1


def compile_filter(text: str, names: Names | None = None) -> FilterUse:
    name, argument = [*text.split(None, 1), "", ""][:2]
    if name not in filters.FILTERS:
        raise unknown("filter", name, filters.FILTERS)
    takes = filters.FILTERS[name].takes
    form, usage = {
        "number": (r"[0-9]{1,9}", f"a number, as in `{name} 20`"),
        "operand": (r"-?[0-9]{1,15}|[a-z][\w.-]*", f"a whole number or a name, as in `{name} 1`"),
        "field": (rf"{_QUOTED}|[\w.-]*", f"a field or nothing, as in `{name} results.name`"),
        "text": (_QUOTED, f"text in quotes, as in `{name} 'x'`"),
        "nothing": ("", "no argument"),
    }[takes]
    if not re.fullmatch(form, argument):
        raise Invalid(f"the filter `{name}` takes {usage}")
    regexes = tuple(regex.freeze(source, False)[0] for source in filters.FILTERS[name].regexes())
    text = argument[1:-1] if re.fullmatch(_QUOTED, argument) else argument
    use: FilterUse = {"name": name, "number": 0, "text": text, "operand": None, "regexes": regexes}
    if takes == "operand" and names and argument[0].isalpha():
        use["operand"] = {**_data(argument, names), "filters": []}
    elif takes in ("number", "operand"):
        use["number"] = int(argument)
    return use


def slots(value: object) -> list[Slot]:
    """Every slot in a compiled template, or in a list or table of them."""
    if isinstance(value, tuple):
        own = [part for part in value if not isinstance(part, str)]
        return own + [use["operand"] for slot in own for use in slot["filters"] if use["operand"]]
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [slot for inner in value for slot in slots(inner)]
    return []


def uses(value: object, *wanted: str) -> bool:
    return any(slot["name"] in wanted for slot in slots(value))


def uses_path(value: object) -> bool:
    return any(
        slot["subject"] in SUBJECTS and SUBJECTS[slot["subject"]].each == "path" for slot in slots(value)
    )


def has_filter(slot: Slot, name: str) -> bool:
    return any(use["name"] == name for use in slot["filters"])
