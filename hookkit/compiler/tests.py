"""Compiles the test of a condition."""

from __future__ import annotations

import re
import warnings

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, unknown
from hookkit.inspect import wildcard
from hookkit.model.plan import Test, ValueTest
from hookkit.system import regex
from hookkit.words.keys import TESTS
from hookkit.words.values import as_text


def compile_test(name: str, value: object) -> ValueTest:
    if isinstance(value, bool):
        return ("flag", value)
    if isinstance(value, (int, float)):
        return ("equals", value)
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


def _either(tests: list[ValueTest]) -> ValueTest:
    return tests[0] if len(tests) == 1 else ("any", tests)


def _named(key: str, wanted: object, folded: bool) -> ValueTest:
    number = wanted if isinstance(wanted, (int, float)) and not isinstance(wanted, bool) else None
    if key in ("above", "below"):
        if number is None:
            raise shapes.wrong(key, "a number", wanted)
        return ("above" if key == "above" else "below", number)
    if isinstance(wanted, list):
        return _either([_named(key, option, folded) for option in shapes.listed(key, wanted)])
    if key == "regex":
        return ("regex", *frozen_regex(shapes.text(key, wanted), folded))
    if key == "is" and number is not None:
        return ("equals", number)
    text = as_text(wanted) if key == "is" and isinstance(wanted, bool) else shapes.text(key, wanted)
    return ("is" if key == "is" else "contains", text.lower() if folded else text, folded)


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
