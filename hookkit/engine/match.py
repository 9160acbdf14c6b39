"""Decides whether a rule matches a call. It has no side effects, so `test` and `explain` run it too."""

from __future__ import annotations

from hookkit.engine import deadline
from hookkit.engine.call import View
from hookkit.engine.outcome import discreet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Optional

    from hookkit.engine.call import Call, Data

    # Whether it must hold (`if`) or must not (`unless`), its name as written, subject, key and test.
    Condition = tuple[bool, str, str, Any, Any]
    # Told of each condition that is judged. None means that it could not be.
    Trace = Callable[[Condition, View, Optional[bool]], None]


class Match:
    """`views` holds the commands and paths that match. `doubt` says what could not be judged."""

    def __init__(self, trace: Trace | None = None) -> None:
        self.views: list[View] = []
        self.doubt = ""
        self._trace = trace

    def accepts(self, conditions: Sequence[Condition], view: View) -> bool:
        """A condition that cannot be judged does not stand in the way, but leaves a doubt."""
        doubt = ""
        for condition in conditions:
            verdict: bool | None
            try:
                verdict = holds(condition, view)
            except Exception as error:
                verdict, doubt = None, f"`{condition[1]}`: {discreet(error)}"
            if self._trace:
                self._trace(condition, view, verdict)
            if verdict is (not condition[0]):
                return False
        self.doubt = self.doubt or doubt
        return True


def match(rule: Data, call: Call, trace: Trace | None = None) -> Match:
    found = Match(trace)
    view = View(call, rule)
    try:
        if rule["stateful"]:
            call.session.wait_for_turn()  # Time spent behind parallel calls is not the rule's.
        call.deadline.within(_search, found, view)
    except (Exception, deadline.Overrun) as error:
        found.views, found.doubt = found.views or [view], discreet(error)
    if not found.views:
        found.doubt = ""
    elif found.doubt and not rule["guards"]:
        found.views = []
    for doubtful in found.views if found.doubt else ():
        doubtful.doubt = found.doubt
    return found


def _search(found: Match, view: View) -> None:
    if not found.accepts(view.rule["conditions"], view):
        return
    if not (scoped := view.rule["scoped"]):
        found.views.append(view)
        return
    from hookkit.engine import scopes

    found.views += (scope for scope in scopes.split(view) if found.accepts(scoped, scope))


def holds(condition: Condition, view: View) -> bool:
    _, _, subject, key, test = condition
    if subject == "scope":
        from hookkit.engine import scopes

        return scopes.holds(condition, view)
    if subject == "exists":
        return any(existing(pattern, view) for pattern in test)
    from hookkit.engine import predicates, subjects

    return predicates.passes(test, subjects.read(subject, key, view), view)


def existing(pattern: Any, view: View) -> bool:
    from hookkit.engine.templates import render_pattern
    from hookkit.lean import wildcard

    text = render_pattern(pattern, view, wildcard.escape)
    return bool(text and view.call.exists(text))
