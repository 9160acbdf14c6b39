"""Shell globs with sets of characters, such as `[a-c]*.[ch]`."""

from __future__ import annotations

from collections.abc import Callable

_CLASSES = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9"}


def test(pattern: str) -> Callable[[str], bool]:
    for name, members in _CLASSES.items():
        pattern = pattern.replace(f"[:{name}:]", members)
    tokens, at = [], 0
    while at < len(pattern):
        end = -1
        if pattern[at] == "[":  # A set's first member may be `]`.
            end = pattern.find("]", at + 2 + pattern.startswith(("!", "^"), at + 1))
        tokens.append(pattern[at : max(end, at) + 1])
        at += len(tokens[-1])
    return lambda name: _matches(tokens, name)


def _matches(tokens: list[str], name: str) -> bool:
    ends = {0}
    for token in tokens:
        if token == "*":
            ends = set(range(min(ends), len(name) + 1))
        elif not (ends := {end + 1 for end in ends if end < len(name) and _admits(token, name[end])}):
            return False
    return len(name) in ends


def _admits(token: str, character: str) -> bool:
    if len(token) == 1:
        return token in ("?", character)
    is_negated = token[1] in "!^"
    members = token[1 + is_negated : -1]
    while members:
        is_range = len(members) > 2 and members[1] == "-"
        if members[0] <= character <= members[2 if is_range else 0]:
            return not is_negated
        members = members[3 if is_range else 1 :]
    return is_negated
