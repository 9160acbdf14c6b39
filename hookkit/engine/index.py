"""Picks out the few rules that could match, so that the others are never even decoded."""

from __future__ import annotations

from hookkit.engine import deadline, subjects
from hookkit.engine.call import View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.call import Call, Data


def candidates(plan: Data, call: Call) -> list[int]:
    """The numbers of the rules to try, in file order."""
    numbers = set(plan["always"])
    view = View(call, {})
    for source, by_needle in plan["index"].items():
        try:
            needles = deadline.within(_present, source, by_needle, view)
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
            programs = scopes.by_program(view.call)
            return needles if None in programs else needles.keys() & programs.keys()
        values = [scopes.all_paths(view.call)]
    else:
        values = subjects.read(subject, key, view)
    if not values:
        return ()
    text = values[0]
    if len(values) > 1 or not isinstance(text, str):
        return needles
    if folded:  # A regex that ignores case takes these three for ASCII letters.
        text = text.replace("ſ", "s").replace("ı", "i").replace("İ", "i").lower()
    return [needle for needle in needles if needle in text]
