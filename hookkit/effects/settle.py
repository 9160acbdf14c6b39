"""Makes an outcome last: stores the state, starts the delayed work and writes the journal."""

from __future__ import annotations

from hookkit.effects import delayed, journal, supervisor
from hookkit.errors import HookkitError
from hookkit.model import jobs
from hookkit.model.host import Host
from hookkit.model.outcome import Outcome

_NOTICES_KEPT = 10


def settle(
    outcome: Outcome, host: Host, is_recording: bool, is_reply: bool = True
) -> delayed.RetryWait | None:
    """`is_reply` is false for the outcome of delayed work, which nobody reads."""
    request, retry = outcome.request, None
    if not (event := host.event(request.event)):
        return None
    if event.has("curt"):
        for reason in outcome.texts["deny"]:
            outcome.say("tell", reason)
    try:
        if is_reply and event.has("mute") and event.has("turn-end"):
            _notify_of_standstill(outcome, host)
        if outcome.jobs:
            ends_turn = event.has("turn-end")
            retry = delayed.schedule(
                outcome, host, ends_turn, lambda later: settle(later, host, False, False)
            )
        # The main conversation shows nothing of a reply to a subagent.
        _exchange_notices(outcome, is_reply and not event.has("mute") and not request.agent)
    except (HookkitError, OSError) as error:
        outcome.problem(None, "the session's state was not stored", error)
    outcome.release_state()
    _write_journal(outcome, is_recording)
    if outcome.context.env("HOOKKIT_AUTO_EVENTS"):  # Spelt out, so that no other session loads the module.
        supervisor.relay(outcome, host, is_reply and event.has("loops") and event.has("turn-end"))
    return retry


def _notify_of_standstill(outcome: Outcome, host: Host) -> None:
    """No event follows a failed turn until the person comes back, so the text must fetch them."""
    if outcome.request.agent or not all(isinstance(job.work, jobs.BackgroundRun) for job in outcome.jobs):
        return
    if outcome.texts["tell"] and outcome.firings and host.pid() and host.has_ui():
        message = jobs.Message("notify", "\n".join(outcome.texts["tell"]))
        outcome.jobs.append(jobs.Job(outcome.firings[-1].rule, "standstill", 0, message))


def _exchange_notices(outcome: Outcome, is_heard: bool) -> None:
    """Text that the person cannot be shown now is kept for the next reply that tells or uses the state."""
    context, texts = outcome.context, outcome.texts["tell"]
    if is_heard and (context.opened_state or (texts and context.state.exists())):
        for text in list(context.state.table("notices")):
            outcome.say("tell", text)
            context.state.put("notices", text, None)
    elif not is_heard and texts:
        for text in texts:
            context.state.put("notices", text, 1)
        for text in list(context.state.table("notices"))[:-_NOTICES_KEPT]:
            context.state.put("notices", text, None)


def _write_journal(outcome: Outcome, is_recording: bool) -> None:
    context = outcome.context
    extra = {"payload": name} if is_recording and (name := journal.record(context)) else {}
    approval = {"approved": True} if outcome.decision == "allow" else {}
    for firing in outcome.firings:
        if "show" in firing.actions:  # The row is drawn all day long.
            continue
        actions = list(dict.fromkeys(firing.actions))
        journal.note(context, firing.rule["name"], actions=actions, **extra, **approval)
        approval = {}  # One entry to a call has it.
    for firing in outcome.trials:
        journal.note(
            context, firing.rule["name"], actions=list(dict.fromkeys(firing.actions)), trial=True, **extra
        )
    for rule, text in outcome.problems:
        journal.note(context, rule, error=text, **extra)
    if extra and not (outcome.firings or outcome.trials or outcome.problems):
        journal.note(context, "", actions=[], **extra)
