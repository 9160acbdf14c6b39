"""The answers for when something is wrong with the rules, the wiring or the payload."""

from __future__ import annotations

from hookkit.effects import journal, supervisor
from hookkit.errors import HookkitError, describe, discreet
from hookkit.model.context import Context
from hookkit.model.host import Host, Reply
from hookkit.model.outcome import Outcome
from hookkit.serve import unattended

_ERRORS_SHOWN = 10


def rules_broken(outcome: Outcome, errors: str, host: Host) -> None:
    lines = errors.splitlines()
    more = [f"...and more; `hookkit check` lists all {len(lines)}"] if len(lines) > _ERRORS_SHOWN else []
    text = "\n".join(["the rules did not load:", *lines[:_ERRORS_SHOWN], *more])
    outcome.problem(None, text)
    is_ending = unattended.end_session(outcome, text, host)
    if outcome.request.event in (host.vocabulary().before_tool, host.vocabulary().skill_shell):
        outcome.say("ask" if outcome.request.can_ask() and not is_ending else "deny", f"hookkit: {text}")
        outcome.texts["tell"].clear()


def wiring_stale(outcome: Outcome, gaps: str) -> None:
    """Tell the person once in a session."""
    try:
        if outcome.context.state.table("told").get("unwired") == gaps:
            return
        outcome.context.state.put("told", "unwired", gaps)
    except (HookkitError, OSError):
        pass
    outcome.problem(None, f"{gaps}. Run `hookkit sync`, then restart the session.")


def call_failed(event_name: str, rules_file: str, is_guarded: bool, error: Exception, host: Host) -> Reply:
    if not (event := host.event(event_name)):
        return 0, "", ""
    lead = "cannot read the payload: " if isinstance(error, HookkitError) else ""
    text = f"hookkit: {lead}{describe(error)}"
    request = host.decode(event_name, {"cwd": "/"}, rules_file)
    outcome = Outcome(request, Context(rules_file, request))
    journal.note(outcome.context, "", error=lead + discreet(error))
    supervisor.tell(f"{event_name}: {lead}{describe(error)}", host)
    if not (is_guarded and event.has("gate")):
        return 1, "", text
    outcome.say("deny", text)
    return host.encode(outcome)
