"""Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""

from __future__ import annotations

_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}


def decode(text: str) -> str:
    pieces, at = [], 0
    while (found := text.find("\\", at)) >= 0:
        character, length = _escape(text[found + 1 : found + 10])
        pieces += [text[at:found], character]
        at = found + 1 + length
    return "".join(pieces) + text[at:]


def _escape(ahead: str) -> tuple[str, int]:
    """What a backslash before `ahead` stands for, and how much of `ahead` it uses."""
    letter = ahead[:1]
    if letter in _LETTERS:
        return _LETTERS[letter], 1
    if letter in _HEX_WIDTHS:
        digits = _leading(ahead[1 : 1 + _HEX_WIDTHS[letter]], "0123456789abcdefABCDEF")
        if digits:
            return chr(min(int(digits, 16), 0x10FFFF)), 1 + len(digits)
    elif digits := _leading(ahead[:3], "01234567"):
        return chr(int(digits, 8) & 0xFF), len(digits)
    return "\\", 0


def _leading(text: str, characters: str) -> str:
    return text[: len(text) - len(text.lstrip(characters))]


def quoted(word: str) -> str:
    """`word` as one word of a shell line."""
    is_plain = word.isascii() and word.translate(str.maketrans("@%+:,./_-", "a" * 9)).isalnum()
    return word if is_plain else "'" + word.replace("'", "'\\''") + "'"
