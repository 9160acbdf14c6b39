"""The tests that a condition puts to a subject's values. A compiled test is `(kind, *arguments)`."""

from __future__ import annotations

from hookkit.engine.values import as_number, as_text, as_truth, elements
from hookkit.lean import regex, wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.engine.call import View

    Test = tuple[Any, ...]


def passes(test: Test, values: list[Any], view: View) -> bool:
    """Whether any of `values` passes. None at all is a missing value, which only `false` accepts."""
    kind = test[0]
    if kind == "any":
        return any(passes(option, values, view) for option in test[1])
    if kind == "flag":
        return any(as_truth(value) == test[1] for value in values or [None])
    return any(_TESTS[kind](value, view, *test[1:]) for value in elements(values))


def _all(value: object, view: View, tests: list[Test]) -> bool:
    return all(passes(test, [value], view) for test in tests)


def _wildcard(value: object, view: View, pattern: wildcard.Wildcard) -> bool:
    return wildcard.matches(pattern, as_text(value))


def _regex(value: object, view: View, frozen: regex.Frozen, _needles: object) -> bool:
    found = view.call.once(id(frozen), regex.thaw, frozen).search(as_text(value))
    if found and (found.re.groups or not view.regex_matches):
        view.regex_matches += (found,)
    return found is not None


def _contains(value: object, view: View, text: str, folded: bool) -> bool:
    return text in (as_text(value).lower() if folded else as_text(value))


def _is(value: object, view: View, text: str, folded: bool) -> bool:
    return text == (as_text(value).lower() if folded else as_text(value))


def _number(value: object, view: View, side: int, limit: float) -> bool:
    """`side` is 1 for above, 0 for equal and -1 for below."""
    number = as_number(value)
    return number is not None and (number < limit, number == limit, number > limit)[side + 1]


_TESTS: dict[str, Callable[..., bool]] = {
    "all": _all,
    "wildcard": _wildcard,
    "regex": _regex,
    "contains": _contains,
    "is": _is,
    "number": _number,
}
