"""Regexes compiled ahead of time to plain data, and run by `_sre`, the C half of `re`."""

from __future__ import annotations

import sys
from re import Pattern
from typing import Any, Optional

# The source, its flags, its code, how many groups it has, and their names both ways.
Frozen = tuple[str, int, list[int], int, dict[str, int], tuple[Optional[str], ...]]


def thaw(frozen: Frozen) -> Pattern[str]:
    """The pattern that `freeze` made, on the same interpreter."""
    pattern: Pattern[str] = __import__("_sre").compile(*frozen)
    return pattern


def freeze(source: str, ignore_case: bool) -> tuple[Frozen, tuple[str, ...]]:
    """Compile `source`; raises as `re.compile` does.

    Also returns needles: every match contains one of them. They are lower case ASCII if case is
    ignored, and there are none if nothing is certain.
    """
    import re

    modules = ("re._parser", "re._compiler") if sys.version_info >= (3, 11) else ("sre_parse", "sre_compile")
    parser, compiler = (sys.modules[name] for name in modules)
    flags = int(re.IGNORECASE) if ignore_case else 0
    tree = parser.parse(source, flags)
    code = [int(word) for word in compiler._code(tree, flags)]
    state = tree.state
    names = {number: name for name, number in state.groupdict.items()}
    by_number = tuple(names.get(number) for number in range(state.groups))
    frozen = (source, int(flags | state.flags), code, state.groups - 1, state.groupdict, by_number)
    return frozen, _needles(tree, bool(frozen[1] & re.IGNORECASE))


def ignores_case(frozen: Frozen) -> bool:
    return bool(frozen[1] & 2)


def _needles(items: Any, folded: bool) -> tuple[str, ...]:
    choices: list[tuple[str, ...]] = []
    run = ""
    for operation, argument in [*items, ("end", items)]:
        kind = str(operation)
        if kind == "LITERAL" and not (folded and argument > 127):
            run += chr(argument).lower() if folded else chr(argument)
            continue
        choices.append((run,) if run else ())
        run = ""
        if kind == "SUBPATTERN" and not argument[1]:
            choices.append(_needles(argument[3], folded))
        elif kind == "BRANCH":
            branches = [_needles(branch, folded) for branch in argument[1]]
            choices.append(sum(branches, ()) if all(branches) else ())
    return max(choices, key=lambda needles: min(map(len, needles), default=0))
