"""The `run` action: its arguments, and the `passed` or `failed` that follows."""

from __future__ import annotations

import time

from hookkit.errors import HookkitError, describe
from hookkit.model import jobs
from hookkit.model.act import Act
from hookkit.model.context import Result
from hookkit.model.jobs import Launch
from hookkit.model.plan import Block, Run, Template
from hookkit.model.view import View
from hookkit.system import files, paths
from hookkit.system.run import TIMED_OUT, is_cut
from hookkit.words import templates, values

_TOO_LONG = 7  # errno.E2BIG
_NOT_STARTED, _NOT_FOUND = 126, 127  # As a shell or `env` reports them.
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")
_LINES_SHOWN = 40
_CHARACTERS_SHOWN = 4000


def start(act: Act, run: Run) -> None:
    groups = [[view] for view in act.each_path()] if run["per_path"] else [act.views]
    try:
        launches = [(views, _argv(run["argv"], views[0])) for views in groups]
    except Exception as error:
        _stop_the_call(act, run, describe(error))
        act.firing.unchecked = f"`run` was skipped: {describe(error)}"
        raise
    if not all(argv for _, argv in launches):
        act.firing.actions.append("(the changed files are all gone)")
    elif run["background"]:
        act.later(jobs.BackgroundRun(run, launches))
    else:
        finish(act, run, launches)


def finish(act: Act, run: Run, launches: list[Launch]) -> None:
    """The runs for several paths share one timeout, which is what the wiring allows for."""
    end = time.monotonic() + run["timeout"]
    result: Result | None = None
    for views, argv in launches:
        if any("\0" in argument for argument in argv):
            _refuse(act, run, views, "an argument holds a NUL character")
            continue
        left = end - time.monotonic()
        try:
            if left > 0 or result is None:
                act.outcome.release_state()
                result = act.outcome.context.run(argv, max(left, 0.0), views[0].request, run)
            else:
                result = (TIMED_OUT, "[timed out before it could start]", "")
        except OSError as error:
            if error.errno != _TOO_LONG:
                _stop_the_call(act, run, _tell_not_started(act, run, str(error.strerror)))
                return
            _refuse(act, run, views, "its arguments are too long")
            continue
        if result is not None:
            _follow(act, run, [view.after_run(*result) for view in views], argv)


def last_result(view: View) -> str:
    lines = (view.output or "")[-_CHARACTERS_SHOWN:].splitlines()[-_LINES_SHOWN:]
    heading = f"the last run had status {view.status} and {'said:' if lines else 'no output'}"
    return "\n  ".join([heading, *lines])


def _tell_not_started(act: Act, run: Run, cause: str) -> str:
    program = f"`{run['argv'][0]}`" if isinstance(run["argv"][0], str) else "the program"
    text = f"{program} could not start: {cause}"
    act.problem(text)
    return text


def _stop_the_call(act: Act, run: Run, cause: str) -> None:
    """A tool call does not get past a guard whose program never judged it."""
    act.firing.unchecked = act.firing.unchecked or cause
    if answer := run["gates"]:
        act.firing.actions.append(answer)
        act.outcome.refuse(
            answer,
            act.firing.rule,
            f"The rule `{act.firing.rule['name']}` could not check this call: {cause}",
        )


def _refuse(act: Act, run: Run, views: list[View], cause: str) -> None:
    """The call's own input keeps the program from starting, which must not get it past a guard."""
    text = _tell_not_started(act, run, cause)
    act.firing.unchecked = text
    if run["gates"] and run["failed"] and run["failed"]["guards"]:
        act.certain = False
        act.enter(run["failed"], [view.after_run(_NOT_STARTED, f"[{cause}]") for view in views])
    else:
        _stop_the_call(act, run, text)


def _follow(act: Act, run: Run, views: list[View], argv: list[str]) -> None:
    status = views[0].status
    if run["stderr_apart"] and not run["relay"] and is_cut(views[0].stdout):
        act.problem("`run` printed over 256 KiB, which is too much to read as lines, a count or JSON")
    if run["then"]:
        act.enter(run["then"], views, act.wait)
    if run["relay"] and _relayed(act, run["relay"], views) and not (run["passed"] or run["failed"]):
        return
    block = run["passed"] if status == 0 else run["failed"]
    if block and act.applies(block, views[0]):
        act.enter(block, views, 0.0 if run["background"] else act.wait)
    elif status == TIMED_OUT:
        act.problem("`run` timed out")
        if not _is_excused(run):
            _stop_the_call(act, run, "`run` timed out")
    elif (run["passed"] or run["failed"]) and _never_began(run, views[0], argv) and not _is_excused(run):
        act.problem(f"what `run` names could not start (exit status {status})")
        _stop_the_call(act, run, f"what `run` names could not start; {last_result(views[0])}")
    elif status and not run["then"]:
        # Not for the person, since an exit status may mean nothing. `hookkit log` has it.
        act.firing.actions.append(f"(exit status {status})")


def _relayed(act: Act, block: Block, views: list[View]) -> bool:
    """Returns whether the program gave an answer, be it an empty one."""
    view, name = views[0], act.firing.rule["name"]
    if view.status == TIMED_OUT:
        return False
    answer = view.answer = view.request.read_answer(view.status or 0, view.stdout or "", view.stderr)
    if answer["fault"]:
        answer["tell"] = f"hookkit: rule `{name}`: {answer['fault']}"
    if act.firing.rule["mode"] and answer["decision"] in ("deny", "ask"):
        answer["decision"] = act.firing.rule["mode"]
    if any(answer.values()):
        act.enter(block, views)
    return True


def _never_began(run: Run, view: View, argv: list[str]) -> bool:
    """Whether a launcher, such as `env` or `python3`, started and the check behind it did not."""
    if view.status in (_NOT_STARTED, _NOT_FOUND):
        return True
    script = argv[1] if len(argv) > 1 and not run["per_path"] else ""
    if not (view.status and script.endswith(_SCRIPTS)):
        return False
    return not files.exists(paths.join(view.request.workspace.project, script))


def _is_excused(run: Run) -> bool:
    """With `failed.unless.status`, the author has said which failures do not count."""
    conditions = run["failed"]["conditions"] if run["failed"] else []
    return any(condition["subject"] == "status" and not condition["required"] for condition in conditions)


def _argv(words: list[Template], view: View) -> list[str]:
    """Empty if it is to be given changed files, and they have all been removed."""
    argv: list[str] = []
    for word in words:
        if not (slot := templates.lone_slot(word)):
            argv.append(templates.from_home(word, templates.render(word, view, needed=True), view))
            continue
        value = templates.fill(slot, view, needed=True)
        if value == []:  # Without its files, a formatter would take the whole project.
            raise HookkitError(f"`{{{{ {slot['name']} }}}}` is an empty list")
        if slot["subject"] == "changed" and isinstance(value, list):
            changed = view.context.changed_files()
            if not (value := [path for path in value if changed.get(paths.normalize(path), True)]):
                return []
        argv += map(values.as_text, value if isinstance(value, list) else [value])
    return argv
