"""Decides whether a rule matches a call. It changes only a count, so `test` and `explain` run it too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Optional

from hookkit.engine import command_tests, counting, path_tests, patterns, scopes
from hookkit.errors import discreet
from hookkit.model.plan import Condition
from hookkit.model.view import View
from hookkit.system.deadline import Overrun
from hookkit.words import references, templates, tests

# Is told of each condition that is judged. None means that it could not be.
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
                verdict, doubt = None, f"`{condition['name']}`: {discreet(error)}"
            if self._trace:
                self._trace(condition, view, verdict)
            if verdict is not None and verdict != condition["required"]:
                return False
        self.doubt = self.doubt or doubt
        return True


def match(view: View, trace: Trace | None = None) -> Match:
    """Put the view's rule to the call."""
    found = Match(trace)
    try:
        if view.rule["stateful"]:
            view.context.state.wait_for_turn()  # Time spent behind parallel calls is not the rule's.
        view.context.deadline.within(_search, found, view)
        if found.views and (tally := view.rule["tally"]):
            counted = counting.tallied(tally, found.views)
            found.views = [view for view in counted if found.accepts(tally["conditions"], view)]
    except (Exception, Overrun) as error:
        found.views, found.doubt = found.views or [view], discreet(error)
    if not found.views:
        found.doubt = ""
    elif found.doubt and not view.rule["guards"]:
        found.views = []
    for matched in found.views:
        matched.doubt = found.doubt
    return found


def _search(found: Match, view: View) -> None:
    if not found.accepts(view.rule["conditions"], view):
        return
    if scoped := view.rule["scoped"]:
        found.views += (scope for scope in scopes.split(view) if found.accepts(scoped, scope))
    else:
        found.views.append(view)


def holds(condition: Condition, view: View) -> bool:
    if condition["kind"] == "command":
        return command_tests.holds(condition, view)
    if condition["kind"] == "path":
        return path_tests.holds(condition, view)
    if condition["kind"] == "glob":
        globs = (patterns.glob(test, view) for test in condition["tests"])
        return any(glob and view.context.exists(glob) for glob in globs)
    if condition["kind"] == "paths":
        return path_tests.picks_changed(condition, view)
    values = (templates.values_of if condition["filters"] else references.read)(condition, view)
    return any(tests.passes(test, values, view) for test in condition["tests"])
