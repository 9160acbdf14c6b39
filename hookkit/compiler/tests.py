"""Compiles the test of a condition."""

from __future__ import annotations

import re
from typing import Literal

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, unknown
from hookkit.compiler.names import Names
from hookkit.compiler.regexes import frozen_regex
from hookkit.compiler.templates import compile_template
from hookkit.inspect import wildcard
from hookkit.model.plan import Template, Test, ValueTest
from hookkit.system import regex
from hookkit.words.keys import TESTS
from hookkit.words.subjects import ALL
from hookkit.words.values import as_text

_NUMERIC: dict[str, Literal["above", "below", "every"]] = {
    "above": "above",
    "below": "below",
    "every": "every",
}


def compile_test(name: str, value: object, names: Names) -> ValueTest:
    if isinstance(value, bool):
        return ("flag", value)
    if isinstance(value, (int, float)):
        return ("equals", value)
    if isinstance(value, str):
        return _named("wildcard", value, False, names)
    if isinstance(value, list):
        return _either([compile_test(name, option, names) for option in shapes.listed(name, value)])
    if not isinstance(value, dict):
        raise shapes.wrong(name, "text, a number, true, false, a list or a test", value)
    for key in value:
        if key not in TESTS:
            raise unknown("test", key, TESTS)
    folded = shapes.flag("ignore_case", value.get("ignore_case", False))
    tests = [_named(key, wanted, folded, names) for key, wanted in value.items() if key != "ignore_case"]
    if not tests:
        raise Invalid(f"`{name}` needs a test: regex, contains, is, above, below or every")
    return tests[0] if len(tests) == 1 else ("all", tests)


def _either(tests: list[ValueTest]) -> ValueTest:
    return tests[0] if len(tests) == 1 else ("any", tests)


def _named(key: str, wanted: object, folded: bool, names: Names) -> ValueTest:
    if isinstance(wanted, list) and key not in _NUMERIC:
        return _either([_named(key, option, folded, names) for option in shapes.listed(key, wanted)])
    if not isinstance(wanted, str) or "{{" not in wanted:
        return _finished(key, wanted, folded)
    template = compile_template(wanted, names) if key in _NUMERIC else _template(wanted, names)
    if isinstance(template, str):
        return _finished(key, template, folded)
    sample = "".join(part if isinstance(part, str) else "x" for part in template)
    return ("unfinished", template, _finished(key, 1 if key in _NUMERIC else sample, folded))


def _template(text: str, names: Names) -> Template:
    """Rules look for other languages' templates too, so braces around no name of ours are plain text."""
    first_names = re.findall(r"\{\{\s*(\w+|'\{\{')", text)
    if "${{" in text or not any(name in ("'{{'", *ALL) or names.offers(name) for name in first_names):
        return text
    return compile_template(text, names)


def _finished(key: str, wanted: object, folded: bool) -> ValueTest:
    if key == "wildcard":
        return ("wildcard", wildcard.parse(str(wanted)))
    number = wanted if isinstance(wanted, (int, float)) and not isinstance(wanted, bool) else None
    if key in _NUMERIC:
        if number is None:
            raise shapes.wrong(key, "a number", wanted)
        if key == "every" and number <= 0:
            raise Invalid("`every` takes a number above zero")
        return (_NUMERIC[key], number)
    if key == "regex":
        return ("regex", *frozen_regex(shapes.text(key, wanted), folded))
    if key == "is" and number is not None:
        return ("equals", number)
    text = as_text(wanted) if key == "is" and isinstance(wanted, bool) else shapes.text(key, wanted)
    return ("is" if key == "is" else "contains", text.lower() if folded else text, folded)


def leaves(test: Test) -> list[Test]:
    if test[0] == "any" or test[0] == "all":
        return [leaf for inner in test[1] for leaf in leaves(inner)]
    return [test]


def needles(test: Test) -> list[tuple[str, bool]]:
    """Texts of which any passing text contains one, each with whether case is ignored. May be none."""
    if test[0] == "all":
        return next(filter(None, map(needles, test[1])), [])
    if test[0] == "any":
        inner = [needles(option) for option in test[1]]
        return [needle for option in inner for needle in option] if all(inner) else []
    found: list[tuple[str, bool]] = []
    if test[0] == "regex":
        found = [(needle, regex.ignores_case(test[1])) for needle in test[2]]
    elif test[0] == "wildcard":
        found = [(wildcard.longest_literal(test[1]), False)]
    elif (test[0] == "contains" or test[0] == "is") and (test[1].isascii() or not test[2]):
        found = [(test[1], test[2])]
    return found if all(needle for needle, _ in found) else []
