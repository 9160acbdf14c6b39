"""Has the host's terminal take a job's keystrokes, and keeps the records of that."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.effects import journal, supervisor
from hookkit.errors import describe
from hookkit.model.context import Context
from hookkit.model.host import Host
from hookkit.model.jobs import Job, Keystroke
from hookkit.model.state import ROUNDS, State


def send(job: Job, steps: list[Keystroke], context: Context, host: Host, wanted: Callable[[], bool]) -> None:
    def before_submit(is_exit: bool, session_id: str) -> None:
        reasons = [reason for kind, reason in steps if kind == "exit"]
        if is_exit and reasons:
            supervisor.report(steps, host, "typed")
            _note_exit(job, context, next(filter(None, reasons), ""))
        if session_id and session_id != context.state.id:
            _carry_counts(job, context, session_id)

    supervisor.report(steps, host, "due")
    try:
        sent = host.send_keys(steps, context, wanted, before_submit)
    except Exception as error:
        supervisor.report(steps, host, "stuck", describe(error))
        raise
    if not sent:
        supervisor.report(steps, host, "dropped")
    journal.note_later(context, job, cancelled=not sent)


def _note_exit(job: Job, context: Context, reason: str) -> None:
    """Before the session ends, so that whoever sees that can read why. The reason may quote the payload,
    so it goes into the session's state and not the journal."""
    context.state.put("exit", "reason", reason or None)
    context.state.release()
    journal.note(context, job.rule["name"], actions=["exit"], failed=bool(reason))


def _carry_counts(job: Job, context: Context, session_id: str) -> None:
    """A rule that types /clear and a prompt keeps its count, or it could loop for ever."""
    counts = context.state.read().get("counts", {})
    own = dict(job.firing.counted) if job.firing else {}
    cleared = State(context.own_folder, session_id)
    for key in {*own, *(key for key in counts if key.startswith(ROUNDS))}:
        cleared.put("counts", key, counts.get(key))
    cleared.release()
