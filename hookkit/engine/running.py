"""The `run` action: its arguments, and the `passed` or `failed` that follows."""

from __future__ import annotations

import time

from hookkit.effects.run import TIMED_OUT
from hookkit.engine import deadline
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

_TOO_LONG = 7  # errno.E2BIG
_NOT_STARTED = 126  # The status that a shell gives.


def start(act: Act, run: Data) -> None:
    groups = [[view] for view in act.each_path()] if run["per_path"] else [act.views]
    try:
        requests = [(views, _argv(run["argv"], views[0])) for views in groups]
    except Exception as error:
        _stop_the_call(act, run, describe(error))
        raise
    if run["background"]:
        act.later("run", (run, requests))
    else:
        finish(act, run, requests)


def finish(act: Act, run: Data, requests: list[Request]) -> None:
    """The runs for several paths share one timeout, which is what the wiring allows for."""
    end = time.monotonic() + run["timeout"]
    result: tuple[int, str] | None = None
    for views, argv in requests:
        if any("\0" in argument for argument in argv):
            _refuse(act, run, views, "an argument holds a NUL character")
            continue
        left = end - time.monotonic()
        try:
            if left > 0 or result is None:
                result = act.outcome.run(argv, max(left, 0.0))
            else:
                result = (TIMED_OUT, "[timed out before it could start]")
        except OSError as error:
            if error.errno != _TOO_LONG:
                _stop_the_call(act, run, _tell_not_started(act, run, str(error.strerror)))
                return
            _refuse(act, run, views, "its arguments are too long")
            continue
        if result is not None:
            _follow(act, run, [view.but(status=result[0], output=result[1]) for view in views])


def _tell_not_started(act: Act, run: Data, cause: str) -> str:
    program = f"`{run['argv'][0]}`" if isinstance(run["argv"][0], str) else "the program"
    text = f"{program} could not start: {cause}"
    act.problem(text)
    return text


def _stop_the_call(act: Act, run: Data, cause: str) -> None:
    """A tool call does not get past a guard whose program never saw it."""
    if answer := run["gates"]:
        act.firing.actions.append(answer)
        act.outcome.say(answer, f"The rule `{act.firing.rule['name']}` could not check this call: {cause}")


def _refuse(act: Act, run: Data, views: list[View], cause: str) -> None:
    """The call's own input keeps the program from starting, which must not get it past a guard."""
    text = _tell_not_started(act, run, cause)
    if run["gates"] and run["failed"] and run["failed"]["guards"]:
        act.certain = False
        act.enter(run["failed"], [view.but(status=_NOT_STARTED, output=f"[{cause}]") for view in views])
    else:
        _stop_the_call(act, run, text)


def _follow(act: Act, run: Data, views: list[View]) -> None:
    status = views[0].status
    if run["then"]:
        act.enter(run["then"], views, act.wait)
    block = run["passed" if status == 0 else "failed"]
    if block and _applies(act, block, views[0]):
        act.enter(block, views, 0.0 if run["background"] else act.wait)
    elif status == TIMED_OUT:
        act.problem("`run` timed out")
    elif status and not run["then"]:
        # Not for the person, since an exit status may mean nothing. `hookkit log` has it.
        act.firing.actions.append(f"(exit status {status})")


def _applies(act: Act, block: Data, view: View) -> bool:
    """Whether the conditions of `passed` or `failed` hold. In doubt, only a guard's do."""
    found = Match()
    try:
        if not view.call.deadline.within(found.accepts, block["conditions"], view):
            return False
    except deadline.Overrun as error:
        found.doubt = str(error)
    if not found.doubt:
        return True
    act.certain = False
    act.problem(f"the result of `run` could not be judged: {found.doubt}")
    return bool(block["guards"])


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
    return argv
