"""The one-time pass: the person's prompt `hookkit pass` lets the call that was last refused run once."""

from __future__ import annotations

import time

from hookkit.effects import journal
from hookkit.model import pass_prompt
from hookkit.model.outcome import Outcome
from hookkit.model.request import Request
from hookkit.system import files, json, paths, store

_DAYS_KEPT = 2
_LONGEST_LAG = 2.0  # The host writes its transcript in batches.
_INCIDENTAL = ("description", "timeout")  # A model that repeats a call may word these anew.
_GO_AHEAD = (
    "The user has given a one-time pass for the tool call that hookkit last refused. "
    "Make exactly that call again, unchanged, and then carry on."
)


def grant(outcome: Outcome) -> None:
    request = outcome.request
    if request.agent or outcome.texts["deny"] or not request.is_from_person():
        return
    try:
        call = files.read(_last_refused(request))
    except FileNotFoundError:
        outcome.say("tell", "hookkit: no call has been refused in this session, so there is nothing to pass.")
        return
    _write(_pass_file(outcome), call)
    journal.note(outcome.context, "", actions=["(pass granted)"])
    outcome.say("tell", "hookkit: the call that was last refused may run once, in this turn.")
    outcome.say("context", _GO_AHEAD)


def review_refusal(outcome: Outcome) -> None:
    """Lift the refusal if the call has a pass, and else note it as the last."""
    call = _fingerprint(outcome.request)
    if not _take_pass(outcome, call):
        _write(_last_refused(outcome.request), call)
        return
    outcome.texts["deny"].clear()
    outcome.texts["ask"].clear()
    outcome.allowed = False  # The host's own permissions still decide.
    for firing in outcome.firings:
        if "deny" in firing.actions:
            firing.actions.append("(passed once)")


def _take_pass(outcome: Outcome, call: bytes) -> bool:
    path = _pass_file(outcome)
    if not files.exists(path) or files.read(path) != call:
        return False
    # Anything that runs as the user could write that file, so the host's own record must bear it out.
    end = time.monotonic() + _LONGEST_LAG
    while not pass_prompt.is_one(last_prompt := outcome.request.last_prompt()):
        if time.monotonic() > end:
            return files.remove(path) and last_prompt is None  # Some sessions keep no record.
        time.sleep(0.05)
    return files.remove(path)


def _fingerprint(request: Request) -> bytes:
    fields = sorted(item for item in request.tool_input.items() if item[0] not in _INCIDENTAL)
    return files.digest(json.dumps([request.tool, request.workspace.cwd, fields]).encode()).encode()


def _last_refused(request: Request) -> str:
    """All plugins and scopes share it, so that they agree on which call was last."""
    return f"{store.root()}/refused/{store.file_name(request.session_id)}"


def _pass_file(outcome: Outcome) -> str:
    return f"{outcome.context.own_folder()}/passes/{store.file_name(outcome.request.session_id)}"


def _write(path: str, call: bytes) -> None:
    is_new = not files.exists(path)
    files.overwrite(path, call)
    if is_new:
        store.prune(paths.parent(path), _DAYS_KEPT)
