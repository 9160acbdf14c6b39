"""Reads the text of a usage, such as `git log <text>... [--oneline -n=<number>]`."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache

from hookkit.inspect import wildcard
from hookkit.inspect.usage.forms import KINDS, Flags, Form, Step

# Flags in brackets, an operand in brackets, or a bare word.
_TOKEN = r"\[(-[^][]*)\]|\[([^][\s]+)\](\.\.\.)?|([^][\s]+)|(\S)"
_FLAG = r"(-[^=?]+)(\?|==|=.*)?"


def parse(text: str, own_kinds: Collection[str]) -> tuple[list[str], Form]:
    """Its programs, and the rest. Raises ValueError with a message for the rule's author."""
    first, rest = (*text.split(None, 1), "", "")[:2]
    if not re.fullmatch(r"[\w:[][\w.+:|[-]*", first):
        raise ValueError("a usage starts with its program's name, which takes no wildcard or path")
    for kind in re.findall(r"<([^<>]*)>", rest):
        if kind not in KINDS and kind not in own_kinds:
            known = ", ".join(f"<{name}>" for name in (*KINDS, *own_kinds))
            raise ValueError(f"`<{kind}>` is none of {known}; define it as `where.{kind}`")
    steps: list[Step] = []
    flags: list[str] = []
    required: list[str] = []
    for group, optional, repeats, bare, stray in re.findall(_TOKEN, rest):
        if stray:
            raise ValueError("brackets hold one operand or some flags, and do not nest")
        if group or (bare.startswith("-") and bare != "-"):
            flags += (group or bare).split()
            required += bare.split()
            continue
        choices = optional or bare.removesuffix("...")
        count = "*" if repeats or bare.endswith("...") else "?" if optional else ""
        steps.append((_checked(choices), count, _flags(tuple(flags))))
        flags = []
    last = _flags(tuple(flags + required if flags else ()))
    needed = tuple(tuple(_flag(word)[0]) for word in required)
    return first.split("|"), (tuple(steps), last, needed)


def _checked(choices: str) -> str:
    for choice in choices.split("|") if "<" in choices or ">" in choices else ():
        if not re.fullmatch(r"(<[\w-]+>)+|[^<>]+", choice):
            raise ValueError(f"`{choice}` mixes a kind of word with other text")
    return choices


@cache
def _flag(word: str) -> tuple[list[str], str]:
    """Its names, and what follows them."""
    found = re.fullmatch(_FLAG, word)
    names = found[1].split("|") if found else [""]
    if not found or not all(name.startswith("-") for name in names):
        raise ValueError(f"`{word}` stands among flags, and is not one")
    value = found[2] or ""
    return names, "=<text>" if value == "=" else value[:1] + _checked(value[1:])


@cache
def _flags(words: tuple[str, ...]) -> Flags:
    listed = [(name, value) for names, value in map(_flag, words) for name in names]
    exact = "".join([f"\n{name} {value}" for name, value in listed if "*" not in name])
    wild = tuple((name, wildcard.parse(name), value) for name, value in listed if "*" in name)
    is_spelt_out = any(len(name) > 2 and name[1].isalpha() for name, _ in listed)
    return exact + "\n", wild, not is_spelt_out
