"""The `run` action: its arguments, and the `passed` or `failed` that follows."""

from __future__ import annotations

import time

from hookkit.effects.run import TIMED_OUT
from hookkit.engine.match import Match
from hookkit.engine.templates import fill, from_home, render
from hookkit.engine.values import as_text
from hookkit.errors import HookkitError, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.actions import Act
    from hookkit.engine.call import Data, View

    # The views that one run stands for, and its arguments.
    Request = tuple[list[View], list[str]]


def start(act: Act, run: Data) -> None:
    groups = [[view] for view in act.each_path()] if run["per_path"] else [act.views]
    requests = [(views, _argv(run["argv"], views[0])) for views in groups]
    if run["background"]:
        act.later("run", (run, requests))
    else:
        finish(act, run, requests)


def finish(act: Act, run: Data, requests: list[Request]) -> None:
    """The runs for several paths share one timeout, which is what the wiring allows for."""
    end = time.monotonic() + run["timeout"]
    for views, argv in requests:
        try:
            result = act.outcome.run(argv, max(end - time.monotonic(), 0.0))
        except OSError as error:
            program = run["argv"][0] if isinstance(run["argv"][0], str) else "the program"
            act.problem(f"`{program}` could not start: {error.strerror}")
            return
        if result is not None:
            _follow(act, run, [view.but(status=result[0], output=result[1]) for view in views])


def _follow(act: Act, run: Data, views: list[View]) -> None:
    from hookkit.engine import deadline

    status = views[0].status
    if run["then"]:
        act.enter(run["then"], views, act.wait)
    if block := run["passed" if status == 0 else "failed"]:
        found = Match()
        try:
            accepted = deadline.within(found.accepts, block["conditions"], views[0])
        except deadline.Overrun as error:
            accepted, found.doubt = True, describe(error)
        if accepted and found.doubt:
            act.certain = False
            act.problem(f"the result of `run` could not be judged: {found.doubt}")
        if accepted and (block["guards"] or not found.doubt):
            act.enter(block, views, 0.0 if run["background"] else act.wait)
    elif status == TIMED_OUT:
        act.problem("`run` timed out")
    elif status and not run["then"]:
        # Not for the person, since an exit status may mean nothing. `hookkit log` has it.
        act.firing.actions.append(f"(exit status {status})")


def _argv(templates: list[Any], view: View) -> list[str]:
    argv: list[str] = []
    for template in templates:
        if isinstance(template, str) or len(template) > 1:
            argv.append(from_home(template, render(template, view, needed=True), view))
        else:
            value = fill(template[0], view, needed=True)
            if value == []:  # Without its files, a formatter would take the whole project.
                raise HookkitError(f"`{{{{ {template[0][0]} }}}}` is an empty list")
            argv += map(as_text, value if isinstance(value, list) else [value])
    if any("\0" in argument for argument in argv):
        raise HookkitError("an argument holds a NUL character")
    return argv
