"""Picks out the few rules that could match, so that the others are never even decoded."""

from __future__ import annotations

from hookkit.engine import deadline
from hookkit.engine.call import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.call import Call, Data
    from hookkit.shell.command import Command

_SEARCH_SECONDS = 6.0  # One search of a huge text stands for many rules, each of which would be slower.


def candidates(plan: Data, call: Call) -> list[int]:
    """The numbers of the rules to try, in file order."""
    numbers = set(plan["always"])
    view = View(call, {})
    for source, by_needle in plan["index"].items():
        seconds = deadline.SECONDS if source[0] == "scope" else _SEARCH_SECONDS
        try:
            needles = call.deadline.within(_present, source, by_needle, view, seconds=seconds)
        except (Exception, deadline.Overrun):
            needles = by_needle  # The rules themselves will meet this failure, and report it.
        for needle in needles:
            numbers.update(by_needle[needle])
    return sorted(numbers)


def _present(source: tuple[str, Any, bool], needles: Data, view: View) -> Any:
    subject, key, folded = source
    if subject == "scope":
        from hookkit.engine import scopes

        if key == "command":
            return _commands_present(scopes.by_program(view.call), needles)
        return scopes.paths_present(view.call, needles)
    from hookkit.engine import subjects

    values = subjects.read(subject, key, view)
    if not values:
        return ()
    text = values[0]
    if len(values) > 1 or not isinstance(text, str):
        return needles
    if folded:  # A regex that ignores case takes these three for ASCII letters.
        text = text.replace("ſ", "s").replace("ı", "i").replace("İ", "i").lower()
    return [needle for needle in needles if needle in text]


def _commands_present(programs: dict[str | None, list[Command]], needles: Data) -> Any:
    """A needle is a program, or a program and its subcommand. Each program is one, if only an empty one."""
    if None in programs:
        return needles
    names = programs.keys() & needles.keys()
    pairs = {f"{name} {word}" for name in names for command in programs[name] for word in command.bare_words}
    return names | (pairs & needles.keys())
