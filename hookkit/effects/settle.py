"""Makes an outcome last: stores the state, starts the delayed work and writes the journal."""

from __future__ import annotations

from hookkit.effects import journal
from hookkit.errors import HookkitError
from hookkit.language.events import EVENTS
from hookkit.lean import env

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookkit.engine.outcome import Outcome

_NOTICES_KEPT = 10


def settle(outcome: Outcome, recording: bool = False, heard: bool = True) -> Callable[[], str | None] | None:
    """Returns the wait for a `retry`, if there is one: it gives the text to retry with, or None."""
    call, retry = outcome.call, None
    event = EVENTS[call.event]
    for reason in outcome.texts["deny"] if event.has("curt") else ():
        outcome.say("tell", reason)
    try:
        if heard and event.has("mute") and event.has("turn-end"):
            _notify_of_standstill(outcome)
        if outcome.jobs:
            from hookkit.effects.delayed import schedule

            retry = schedule(outcome)
        # The main conversation shows nothing of a reply to a subagent.
        _exchange_notices(outcome, heard and not event.has("mute") and not call.agent)
    except (HookkitError, OSError) as error:
        outcome.problem(None, "the session's state was not stored", error)
    outcome.release_state()
    _write_journal(outcome, recording)
    if env.get("HOOKKIT_AUTO_EVENTS"):  # Spelt out, so that no other session loads the module.
        from hookkit.effects.supervisor import relay

        relay(outcome, heard)
    return retry


def _notify_of_standstill(outcome: Outcome) -> None:
    """No event follows a failed turn until the person comes back, so the text must fetch them."""
    from hookkit.engine.outcome import Job
    from hookkit.host import process

    moves_on = outcome.call.agent or any(job.kind != "run" for job in outcome.jobs)
    if (
        outcome.texts["tell"]
        and outcome.firings
        and not moves_on
        and process.pid()
        and not process.has_no_ui()
    ):
        outcome.jobs.append(
            Job(outcome.firings[-1], "standstill", "notify", 0, "\n".join(outcome.texts["tell"]))
        )


def _exchange_notices(outcome: Outcome, heard: bool) -> None:
    """Text that the person cannot be shown now is kept for the next reply that tells or uses the state."""
    call, texts = outcome.call, outcome.texts["tell"]
    if heard and (call.stored or (texts and call.session.exists())):
        for text in list(call.session.table("notices")):
            outcome.say("tell", text)
            call.session.put("notices", text, None)
    elif not heard and texts:
        for text in texts:
            call.session.put("notices", text, 1)
        for text in list(call.session.table("notices"))[:-_NOTICES_KEPT]:
            call.session.put("notices", text, None)


def _write_journal(outcome: Outcome, recording: bool) -> None:
    call = outcome.call
    extra = {"payload": name} if recording and (name := journal.record(call)) else {}
    for firing in outcome.firings:
        journal.note(call, firing.rule["name"], actions=list(dict.fromkeys(firing.actions)), **extra)
    for rule, text in outcome.problems:
        journal.note(call, rule, error=text, **extra)
    if extra and not (outcome.firings or outcome.problems):
        journal.note(call, "", actions=[], **extra)
