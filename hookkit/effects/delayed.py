"""Work that goes on after the reply, in a detached process, for as long as it is still wanted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Optional

from hookkit.effects import background, journal, keystrokes, notify, supervisor
from hookkit.effects.tickets import Ticket
from hookkit.errors import HookkitError
from hookkit.model.context import Context
from hookkit.model.host import Host
from hookkit.model.jobs import BackgroundRun, Job, Message, Typing
from hookkit.model.outcome import Outcome
from hookkit.system import detach

Step = Callable[[Outcome], object]
RetryWait = Callable[[], Optional[str]]  # Gives the text to retry with, or None if it is cancelled.


def schedule(outcome: Outcome, host: Host, ends_turn: bool, conclude: Step) -> RetryWait | None:
    """Start the outcome's jobs. A `retry` must stay in the hook's own process, so its wait is returned."""
    context, retry = outcome.context, None
    starts = []
    for job in _merged(outcome.jobs, ends_turn):
        is_retry = job.work.name == "retry"
        if is_retry and outcome.request.agent:
            continue  # It would wake the main agent, to which the host already reports a subagent's failure.
        if obstacle := _obstacle(job, context, host):
            outcome.problem(job.rule, obstacle)
            if isinstance(job.work, Typing) and not job.wait:
                supervisor.report(job.work.steps, host, "stuck", obstacle)
            continue
        can_be_cancelled = job.wait or is_retry or isinstance(job.work, Typing)
        ticket = Ticket(job, context.state, host, ends_turn) if can_be_cancelled else None
        if isinstance(job.work, Message) and is_retry:
            retry = retry or _retry(context, job, job.work.text, ticket)
        else:
            starts.append((job, ticket))
    if not outcome.release_state():  # Work whose ticket is not stored could not be cancelled.
        starts, retry = [(job, ticket) for job, ticket in starts if not ticket], None
    for job, ticket in starts:
        try:
            _start(context, job, ticket, _prepared(job, ticket, context, host), conclude)
        except (HookkitError, OSError) as error:
            outcome.problem(job.rule, f"`{job.names()[0]}` was skipped", error)
    return retry


def _merged(jobs: list[Job], ends_turn: bool) -> list[Job]:
    """Keystrokes that are due together go out as one list, in file order and with `exit` last.

    The `exit` of a rule that types nothing stays apart, so that a turn which the list starts cancels it.
    """
    typists = [job.firing for job in jobs if isinstance(job.work, Typing) and job.names() != ["exit"]]
    merged: list[Job] = []
    lists: dict[object, Typing] = {}
    for job in jobs:
        if isinstance(job.work, Typing):
            first = lists.setdefault((job.wait, ends_turn or job.key, job.firing in typists), job.work)
            if first is not job.work:
                first.steps = sorted(first.steps + job.work.steps, key=lambda step: step[0] == "exit")
                continue
        merged.append(job)
    return merged


def _obstacle(job: Job, context: Context, host: Host) -> str | None:
    if job.work.name == "retry" and not host.has_ui():
        return "`retry` needs an interactive session"
    if isinstance(job.work, Typing) and (reason := host.why_no_keys(job.work.steps, context)):
        return f"no keys were sent: {reason}"
    return None


def _retry(context: Context, job: Job, text: str, ticket: Ticket | None) -> RetryWait:
    def wait() -> str | None:
        if not _waited(context, job, ticket):
            return None
        journal.note_later(context, job)
        return text.strip() or "Carry on."

    return wait


def _waited(context: Context, job: Job, ticket: Ticket | None) -> bool:
    if ticket is None or ticket.wait():
        return True
    journal.note_later(context, job, cancelled=True)
    return False


def _prepared(job: Job, ticket: Ticket | None, context: Context, host: Host) -> Step:
    """Does what cannot wait for the other process, and returns the work itself."""
    work = job.work
    if isinstance(work, BackgroundRun):
        return background.Queued(work, job.key, context, host).perform
    if isinstance(work, Typing):
        wanted = ticket.wanted if ticket else lambda: True
        return lambda _: keystrokes.send(job, work.steps, context, host, wanted)

    def show(_: Outcome) -> None:
        notify.notify(work.text, host.title, host.terminal, lambda text: host.toast(text, context))
        journal.note_later(context, job)

    return show


def _start(context: Context, job: Job, ticket: Ticket | None, work: Step, conclude: Step) -> None:
    def live() -> None:
        context.is_detached = True
        outcome = Outcome(context.request, context)
        try:
            if _waited(context, job, ticket):
                work(outcome)
        except Exception as error:
            outcome.problem(job.rule, f"`{job.names()[0]}` failed", error)
        conclude(outcome)

    detach.detach(live)
