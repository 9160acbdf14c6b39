"""Compiles the test of a condition."""

from __future__ import annotations

import re
import warnings

from hookkit.compiler import shapes
from hookkit.compiler.places import Invalid, unknown
from hookkit.engine.values import as_text
from hookkit.language.words import TESTS
from hookkit.lean import regex, wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.predicates import Test

_SIDES = {"above": 1, "below": -1}


def compile_test(name: str, value: Any) -> Test:
    if isinstance(value, bool):
        return ("flag", value)
    if isinstance(value, (int, float)):
        return ("number", 0, value)
    if isinstance(value, str):
        return ("wildcard", wildcard.parse(value))
    if isinstance(value, list):
        return _either([compile_test(name, option) for option in shapes.listed(name, value)])
    if not isinstance(value, dict):
        raise shapes.wrong(name, "text, a number, true, false, a list or a test", value)
    for key in value:
        if key not in TESTS:
            raise unknown("test", key, TESTS)
    folded = shapes.flag("ignore_case", value.get("ignore_case", False))
    tests = [_named(key, wanted, folded) for key, wanted in value.items() if key != "ignore_case"]
    if not tests:
        raise Invalid(f"`{name}` needs a test: regex, contains, is, above or below")
    return tests[0] if len(tests) == 1 else ("all", tests)


def _either(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else ("any", tests)


def _named(key: str, wanted: Any, folded: bool) -> Test:
    if key in _SIDES:
        if type(wanted) not in (int, float):
            raise shapes.wrong(key, "a number", wanted)
        return ("number", _SIDES[key], wanted)
    if isinstance(wanted, list):
        return _either([_named(key, option, folded) for option in shapes.listed(key, wanted)])
    if key == "regex":
        return ("regex", *frozen_regex(shapes.text(key, wanted), folded))
    if key == "is" and type(wanted) in (int, float):
        return ("number", 0, wanted)
    text = as_text(wanted) if key == "is" and isinstance(wanted, bool) else shapes.text(key, wanted)
    return (key, text.lower() if folded else text, folded)


def frozen_regex(source: str, folded: bool) -> tuple[regex.Frozen, tuple[str, ...]]:
    if "\b" in source:
        raise Invalid(
            "the regex holds a backspace, which is what `\\b` means in double quotes; use single quotes"
        )
    if posix_class := re.search(r"\[:(?:alpha|alnum|digit|space|blank|upper|lower|punct|xdigit):\]", source):
        raise Invalid(f"Python's regexes have no `{posix_class[0]}`; use \\s, \\d, \\w or a range")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return regex.freeze(source, folded)
    except (re.error, OverflowError, ValueError) as error:
        raise Invalid(f"bad regex `{source}`: {error}") from None


def leaves(test: Test) -> list[Test]:
    return [leaf for inner in test[1] for leaf in leaves(inner)] if test[0] in ("any", "all") else [test]


def needles(test: Test) -> list[tuple[str, bool]]:
    """Texts of which any passing text contains one, each with whether case is ignored. May be none."""
    kind = test[0]
    if kind in ("any", "all"):
        inner = [needles(option) for option in test[1]]
        if kind == "all":
            return next(filter(None, inner), [])
        return [needle for option in inner for needle in option] if all(inner) else []
    found: list[tuple[str, bool]] = []
    if kind == "regex":
        found = [(needle, regex.ignores_case(test[1])) for needle in test[2]]
    elif kind == "wildcard":
        found = [(wildcard.longest_literal(test[1]), False)]
    elif kind in ("contains", "is") and (test[1].isascii() or not test[2]):
        found = [(test[1], test[2])]
    return found if all(needle for needle, _ in found) else []
