"""Compiles an author's regex, and names the usual slips."""

from __future__ import annotations

import re
import warnings

from hookkit.compiler.locations import Invalid
from hookkit.system import regex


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
