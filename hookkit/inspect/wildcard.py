"""The language's one wildcard syntax: `*` is any text, `?` any character, and `[*]` a star."""

from __future__ import annotations

from typing import Union

# What lies between two stars: its length, and the literal pieces in it by offset.
Stretch = tuple[int, tuple[tuple[int, str], ...]]
# Plain text if it has no wildcard.
Wildcard = Union[str, tuple[Stretch, ...]]

_ESCAPES = ("[*]", "[?]", "[[]")


def escape(text: str) -> str:
    return text.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")


def parse(pattern: str) -> Wildcard:
    if not ("*" in pattern or "?" in pattern or "[[]" in pattern):
        return pattern
    stretches: list[list[str | None]] = [[]]
    position = 0
    while position < len(pattern):
        character = pattern[position]
        if pattern.startswith(_ESCAPES, position):
            stretches[-1].append(pattern[position + 1])
            position += 2
        elif character == "*":
            stretches.append([])
        else:
            stretches[-1].append(None if character == "?" else character)
        position += 1
    if len(stretches) == 1 and None not in stretches[0]:
        return "".join(filter(None, stretches[0]))
    return tuple(map(_stretch, stretches))


def _stretch(characters: list[str | None]) -> Stretch:
    pieces = []
    start = 0
    for position, character in enumerate([*characters, None]):
        if character is None:
            if position > start:
                pieces.append((start, "".join(filter(None, characters[start:position]))))
            start = position + 1
    return len(characters), tuple(pieces)


def longest_literal(wildcard: Wildcard) -> str:
    """The longest text that every match contains."""
    if isinstance(wildcard, str):
        return wildcard
    return max((text for _, pieces in wildcard for _, text in pieces), key=len, default="")


def matches(wildcard: Wildcard, text: str) -> bool:
    """Whether all of `text` matches. It never backtracks."""
    if isinstance(wildcard, str):
        return wildcard == text
    first, last = wildcard[0], wildcard[-1]
    if len(wildcard) == 1:
        return len(text) == first[0] and _fits(first, text, 0)
    position, end = first[0], len(text) - last[0]
    if position > end or not _fits(first, text, 0) or not _fits(last, text, end):
        return False
    for stretch in wildcard[1:-1]:
        position = _end_of_next(stretch, text, position)
        if not 0 <= position <= end:
            return False
    return True


def _fits(stretch: Stretch, text: str, start: int) -> bool:
    for offset, piece in stretch[1]:  # noqa: SIM110 - a generator would double the cost.
        if not text.startswith(piece, start + offset):
            return False
    return True


def _end_of_next(stretch: Stretch, text: str, start: int) -> int:
    length, pieces = stretch
    if not pieces:
        return start + length
    offset, anchor = pieces[0]
    while (found := text.find(anchor, start + offset)) >= 0:
        start = found - offset
        if _fits(stretch, text, start):
            return start + length
        start += 1
    return -1
