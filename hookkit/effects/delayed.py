"""Work that goes on after the reply, in a detached process, for as long as it is still wanted.

A job that can be cancelled has a ticket in the session's `pending` table. To cancel it is to remove that.
"""

from __future__ import annotations

import posix
import time

from hookkit.effects import journal, supervisor
from hookkit.effects.settle import settle
from hookkit.effects.state import Session
from hookkit.engine.counting import ROUNDS
from hookkit.engine.outcome import Outcome
from hookkit.errors import HookkitError, describe
from hookkit.host import process
from hookkit.language.events import EVENTS
from hookkit.lean import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookkit.engine.call import Call
    from hookkit.engine.outcome import Job

_POLL = 0.2


class Ticket:
    def __init__(self, call: Call, job: Job) -> None:
        self.session = call.session
        self.key = job.key
        self.due = time.time() + job.wait
        self.entry = {
            "token": posix.urandom(8).hex(),
            "rule": job.firing.rule["key"],
            "turn_end": EVENTS[call.event].has("turn-end"),
        }
        self.session.put("pending", self.key, self.entry)
        self._seen: object = None
        self._valid = True

    def wanted(self) -> bool:
        if self.session.id:
            found = files.stat(self.session.path)
            if (stamp := found and (found.st_ino, found.st_ctime_ns)) != self._seen or not stamp:
                self._seen = stamp
                self._valid = self.session.read().get("pending", {}).get(self.key) == self.entry
        return self._valid and not process.is_gone()

    def wait(self) -> bool:
        """Sleep until the job is due. Returns False if it is cancelled first."""
        while self.wanted():
            if (left := self.due - time.time()) <= 0:
                return True
            time.sleep(min(left, _POLL))
        return False


def schedule(outcome: Outcome) -> Callable[[], str | None] | None:
    """Start the outcome's jobs. A `retry` must stay in the hook's own process, so its wait is returned."""
    call, retry = outcome.call, None
    starts = []
    for job in _merged(outcome):
        if job.kind == "retry" and call.agent:
            continue  # It would wake the main agent, to which the host already reports a subagent's failure.
        if obstacle := _obstacle(job):
            outcome.problem(job.firing.rule, obstacle)
            if job.kind == "keys" and not job.wait:
                supervisor.report(job.detail, "stuck", obstacle)
            continue
        ticket = Ticket(call, job) if job.wait or job.kind in ("keys", "retry") else None
        if job.kind != "retry":
            starts.append((job, ticket))
        elif ticket and not retry:
            retry = _retry(call, job, ticket)
    if not outcome.release_state():  # Work whose ticket is not stored could not be cancelled.
        starts, retry = [(job, ticket) for job, ticket in starts if not ticket], None
    for job, ticket in starts:
        try:
            _detach(call, job, ticket, _WORK[job.kind](call, job, ticket))
        except (HookkitError, OSError) as error:
            outcome.problem(job.firing.rule, f"`{_actions(job)[0]}` was skipped", error)
    return retry


def _merged(outcome: Outcome) -> list[Job]:
    """Keystrokes that are due together go out as one list, in file order and with `exit` last.

    The `exit` of a rule that types nothing stays apart, so that a turn which the list starts cancels it.
    """
    jobs: dict[object, Job] = {}
    one_turn = EVENTS[outcome.call.event].has("turn-end")
    typists = [
        job.firing for job in outcome.jobs if job.kind == "keys" and dict(job.detail).keys() - {"exit"}
    ]
    for job in outcome.jobs:
        group = (job.wait, one_turn or job.key, job.firing in typists) if job.kind == "keys" else id(job)
        first = jobs.setdefault(group, job)
        if first is not job:
            first.detail = sorted(first.detail + job.detail, key=lambda step: step[0] == "exit")
    return list(jobs.values())


def _actions(job: Job) -> list[str]:
    """The job's actions, as the rule spells them."""
    return list(dict.fromkeys(kind for kind, _ in job.detail)) if job.kind == "keys" else [job.kind]


def _obstacle(job: Job) -> str | None:
    if job.kind == "retry" and process.has_no_ui():
        return "`retry` needs an interactive session"
    if job.kind != "keys":
        return None
    from hookkit.effects.keystrokes import unavailable

    reason = unavailable()
    return reason and f"no keys were sent: {reason}"


def _retry(call: Call, job: Job, ticket: Ticket) -> Callable[[], str | None]:
    def wait() -> str | None:
        if _waited(call, job, ticket):
            journal.note(call, job.firing.rule["name"], actions=["retry"], delayed=True)
            return str(job.detail).strip() or "Carry on."
        return None

    return wait


def _waited(call: Call, job: Job, ticket: Ticket | None) -> bool:
    if ticket is None or ticket.wait():
        return True
    journal.note(call, job.firing.rule["name"], actions=[*_actions(job), "(cancelled)"], delayed=True)
    return False


def _detach(call: Call, job: Job, ticket: Ticket | None, work: Callable[[Outcome], object]) -> None:
    if posix.fork():
        return
    try:
        posix.setsid()
        nothing = posix.open("/dev/null", posix.O_RDWR)
        for descriptor in (0, 1, 2):
            posix.dup2(nothing, descriptor)
        outcome = Outcome(call)
        outcome.detached = True
        try:
            if _waited(call, job, ticket):
                work(outcome)
        except Exception as error:
            outcome.problem(job.firing.rule, f"`{_actions(job)[0]}` failed", error)
        settle(outcome, heard=False)
    finally:
        posix._exit(0)


# Each of these does what cannot wait for the fork, and returns the work itself.


def _keys(call: Call, job: Job, ticket: Ticket | None) -> Callable[[Outcome], object]:
    from hookkit.effects import own_prompts
    from hookkit.effects.keystrokes import deliver
    from hookkit.host.terminal import EXIT

    reasons = [reason for kind, reason in job.detail if kind == "exit"]

    def typing(text: str, session_id: str) -> None:
        if text == EXIT and reasons:
            supervisor.report(job.detail, "typed")
            _note_exit(call, job, next(filter(None, reasons), ""))
        own_prompts.remember(text)
        if session_id and session_id != call.session.id:
            _carry_counts(call, job, session_id)

    def work(_: Outcome) -> None:
        supervisor.report(job.detail, "due")
        try:
            sent = deliver(job.detail, call.payload, ticket.wanted if ticket else lambda: True, typing)
        except Exception as error:
            supervisor.report(job.detail, "stuck", describe(error))
            raise
        if not sent:
            supervisor.report(job.detail, "dropped")
        actions = _actions(job) + ([] if sent else ["(cancelled)"])
        journal.note(call, job.firing.rule["name"], actions=actions, delayed=True)

    return work


def _note_exit(call: Call, job: Job, reason: str) -> None:
    """Before the session ends, so that whoever sees that can read why. The reason may quote the payload,
    so it goes into the session's state and not the journal."""
    call.session.put("exit", "reason", reason or None)
    call.session.release()
    journal.note(call, job.firing.rule["name"], actions=["exit"], failed=bool(reason))


def _carry_counts(call: Call, job: Job, session_id: str) -> None:
    """A rule that types /clear and a prompt keeps its count, or it could loop for ever."""
    counts = call.session.read().get("counts", {})
    cleared = Session(call.rules_file, session_id)
    for key in {*dict(job.firing.counted), *(key for key in counts if key.startswith(ROUNDS))}:
        cleared.put("counts", key, counts.get(key))
    cleared.release()


def _notify(call: Call, job: Job, _: Ticket | None) -> Callable[[Outcome], object]:
    def work(_: Outcome) -> None:
        from hookkit.effects.notify import notify

        notify(job.detail, "Claude Code")
        journal.note(call, job.firing.rule["name"], actions=["notify"], delayed=True)

    return work


def _run(call: Call, job: Job, _: Ticket | None) -> Callable[[Outcome], object]:
    from hookkit.effects.background import BackgroundRun

    return BackgroundRun(call, job).work


_WORK = {"keys": _keys, "notify": _notify, "run": _run}
