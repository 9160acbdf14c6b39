"""The answers for when something is wrong with the rules, the wiring or the payload."""

from __future__ import annotations

from hookkit.effects import journal, supervisor
from hookkit.engine.call import Call
from hookkit.engine.outcome import Outcome, discreet
from hookkit.engine.reply import answer
from hookkit.errors import HookkitError, describe
from hookkit.language.events import EVENTS

_ERRORS_SHOWN = 10


def rules_broken(outcome: Outcome, errors: str) -> bool:
    """Returns whether there is anything to say."""
    from hookkit.engine.unattended import end_session

    call = outcome.call
    if call.event not in EVENTS:
        return False
    lines = errors.splitlines()
    more = [f"...and more; `hookkit check` lists all {len(lines)}"] if len(lines) > _ERRORS_SHOWN else []
    text = "\n".join(["the rules did not load:", *lines[:_ERRORS_SHOWN], *more])
    outcome.problem(None, text)
    is_ending = end_session(outcome, text)
    if EVENTS[call.event].has("gate") and EVENTS[call.event].deny == "permission":
        nobody_to_ask = is_ending or call.payload.get("permission_mode") == "dontAsk"
        outcome.say("deny" if nobody_to_ask else "ask", f"hookkit: {text}")
        outcome.texts["tell"].clear()
    return True


def wiring_stale(outcome: Outcome, gaps: str) -> None:
    """Tell the person once in a session."""
    try:
        if outcome.call.session.table("told").get("unwired") == gaps:
            return
        outcome.call.session.put("told", "unwired", gaps)
    except (HookkitError, OSError):
        pass
    outcome.problem(None, f"{gaps}. Run `hookkit sync`, then restart the session.")


def call_failed(event: str, rules_file: str, guarded: bool, error: Exception) -> tuple[int, str, str]:
    if event not in EVENTS:
        return 0, "", ""
    lead = "cannot read the payload: " if isinstance(error, HookkitError) else ""
    text = lead + describe(error)
    outcome = Outcome(Call(event, {"cwd": "/"}, rules_file))
    journal.note(outcome.call, "", error=lead + discreet(error))
    supervisor.tell(f"{event}: {text}")
    if not (guarded and EVENTS[event].has("gate")):
        return 1, "", f"hookkit: {text}"
    outcome.say("deny", f"hookkit: {text}")
    return answer(outcome)
