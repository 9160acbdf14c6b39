"""The tests that a condition puts to a subject's values."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.inspect import wildcard
from hookkit.model.plan import Test
from hookkit.model.view import View
from hookkit.system import regex
from hookkit.words import unfinished
from hookkit.words.values import as_number, as_text, as_truth, elements


def passes(test: Test, values: Sequence[object], view: View) -> bool:
    """Whether any of `values` passes. None at all is a missing value, which only `false` accepts."""
    if test[0] == "any":
        return any(passes(option, values, view) for option in test[1])
    if test[0] == "unfinished":
        return any(passes(option, values, view) for option in unfinished.finish(test[1], test[2], view))
    if test[0] == "flag":
        return any(as_truth(value) == test[1] for value in values or [None])
    return any(_fits(test, value, view) for value in elements(values))


def _fits(test: Test, value: object, view: View) -> bool:
    if test[0] == "wildcard":
        return wildcard.matches(test[1], as_text(value))
    if test[0] == "regex":
        return _is_found(test[1], as_text(value), view)
    if test[0] == "contains" or test[0] == "is":
        kind, wanted, ignores_case = test
        text = as_text(value).lower() if ignores_case else as_text(value)
        return wanted in text if kind == "contains" else wanted == text
    if test[0] == "all":
        return all(passes(part, [value], view) for part in test[1])
    if (number := as_number(value)) is None:
        return False
    if test[0] == "above":
        return number > test[1]
    if test[0] == "below":
        return number < test[1]
    if test[0] == "every":
        return number > 0 and test[1] > 0 and number % test[1] == 0
    return test[0] == "equals" and number == test[1]


def _is_found(frozen: regex.Frozen, text: str, view: View) -> bool:
    found = view.context.memo.once(id(frozen), regex.thaw, frozen).search(text)
    if found and (found.re.groups or not view.regex_matches):
        view.regex_matches += (found,)
    return found is not None
