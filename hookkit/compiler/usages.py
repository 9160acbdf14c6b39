"""Compiles `if.command.usage`, with its `where` and `secret`."""

from __future__ import annotations

import marshal
import re
from functools import cache

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, unknown
from hookkit.compiler.regexes import frozen_regex
from hookkit.inspect.usage import secrets, text
from hookkit.inspect.usage.forms import KINDS, Form
from hookkit.inspect.usage.judge import Usages
from hookkit.words.keys import Word

USAGE_KEYS = {
    "usage": Word("names", 'Commands with all the words that they may have: "git tag [-l -n?]".'),
    "where": Word("kinds", "Regexes for your own kinds of word: `where.NAME` is <NAME> in a usage."),
    "secret": Word("names", "Paths that no usage may read. One that starts with ! is an exception."),
}


def is_usage(value: object) -> bool:
    return isinstance(value, dict) and not USAGE_KEYS.keys().isdisjoint(value)


def compile_usages(table: shapes.Table) -> Usages:
    for key in table:
        if key not in USAGE_KEYS:
            raise unknown("key beside `usage`", key, USAGE_KEYS)
    if "usage" not in table:
        raise Invalid("`where` and `secret` need a `usage` beside them")
    written = shapes.table("where", table["where"], "where.name = '\\w+'") if "where" in table else {}
    kinds = {name: _kind(name, source) for name, source in written.items()}
    forms: dict[str, list[Form]] = {}
    for usage in _plain_texts("usage", table["usage"]):
        try:
            programs, form = text.parse(usage, kinds)
        except ValueError as error:
            raise Invalid(f"bad usage `{' '.join(usage.split())[:80]}`: {error}") from None
        for program in programs:
            forms.setdefault(program, []).append(form)
    packed: dict[str, bytes] = {}
    first: dict[bytes, bytes] = {}  # What many programs have is stored once.
    for program, listed in forms.items():
        data = marshal.dumps(listed)
        packed[program] = first.setdefault(data, data)
    return packed, kinds, _secret(tuple(_plain_texts("secret", table["secret"])) if "secret" in table else ())


def needles(usages: Usages) -> list[tuple[str, str]]:
    """For the index: each program, with each word of which its forms need one if they all do, or else ""."""
    found: list[tuple[str, str]] = []
    for program, forms in usages[0].items():
        needed = [_needed_words(form) for form in marshal.loads(forms)]
        found += [(program, word) for words in (needed if all(needed) else [[""]]) for word in words]
    return list(dict.fromkeys(found))


def _needed_words(form: Form) -> list[str]:
    steps, last_flags, required = form
    if steps:
        choices, count, _ = steps[0]
        return choices.split("|") if not count and re.fullmatch(r"[\w|-]+", choices) else []
    # A letter can hide among others, and a value can be attached.
    is_alone = len(required) == 1 and last_flags[0].split() == list(required[0]) * 2
    return list(required[0]) if is_alone else []


def _plain_texts(key: str, value: object) -> list[str]:
    texts = shapes.texts(key, value)
    if any("{{" in one for one in texts):
        raise Invalid(f"`{key}` takes lists, and no other template")
    return texts


def _kind(name: str, value: object) -> bytes:
    if name in KINDS:
        raise Invalid(f"`<{name}>` has a meaning of its own; give `where.{name}` another name")
    sources = shapes.texts(f"where.{name}", value)
    source = sources[0] if len(sources) == 1 else "|".join(f"(?:{one})" for one in sources)
    return marshal.dumps(frozen_regex("(?s)" + source, False)[0])


@cache
def _secret(patterns: tuple[str, ...]) -> tuple[str, str]:
    try:
        return secrets.compiled(list(patterns))
    except ValueError as error:
        raise Invalid(f"bad pattern in `secret`: {error}") from None
