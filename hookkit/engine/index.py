"""Picks out the few rules that could match, so that the others are never even decoded."""

from __future__ import annotations

import marshal
from collections.abc import Collection, Iterable

from hookkit.model.plan import Haystack, Plan
from hookkit.model.view import View
from hookkit.system import deadline
from hookkit.words import references

_SEARCH_SECONDS = 6.0  # One search of a huge text stands for many rules, each of which would be slower.


def candidates(plan: Plan, view: View) -> list[int]:
    """The numbers of the rules to try, in file order."""
    numbers = set(plan["always"])
    if programs := plan["programs"]:
        try:
            numbers |= view.context.deadline.within(_for_commands, programs, view)
        except (Exception, deadline.Overrun):
            numbers |= _for_any_command(programs)
    for haystack, by_needle in plan["index"].items():
        seconds = deadline.SECONDS if haystack[0] in ("path", "writes") else _SEARCH_SECONDS
        try:
            needles = view.context.deadline.within(_present, haystack, by_needle, view, seconds=seconds)
        except (Exception, deadline.Overrun):
            needles = by_needle  # The rules themselves will meet this failure, and report it.
        for needle in needles:
            numbers.update(by_needle[needle])
    return sorted(numbers)


def _for_commands(programs: dict[str, bytes], view: View) -> set[int]:
    numbers: set[int] = set()
    for name, commands in view.request.activity().by_program().items():
        if name is None:
            return _for_any_command(programs)
        if name in programs:
            by_word = marshal.loads(programs[name])
            for word in {""}.union(*(command.bare_words for command in commands)):
                numbers.update(by_word.get(word.lower(), ()))
    return numbers


def _for_any_command(programs: dict[str, bytes]) -> set[int]:
    tables = map(marshal.loads, set(programs.values()))
    return {number for by_word in tables for numbers in by_word.values() for number in numbers}


def _present(haystack: Haystack, needles: Collection[str], view: View) -> Iterable[str]:
    subject, keys, ignores_case = haystack
    if subject in ("path", "writes"):
        return view.request.activity().may_touch(needles, must_write=subject == "writes")
    values = references.read(
        {"name": ".".join((subject, *keys)), "subject": subject, "keys": keys, "steps": []}, view
    )
    if not values:
        return ()
    text = values[0]
    if len(values) > 1 or not isinstance(text, str):
        return needles
    if ignores_case:  # A regex that ignores case takes these three for ASCII letters.
        text = text.replace("ſ", "s").replace("ı", "i").replace("İ", "i").lower()
    return [needle for needle in needles if needle in text]
