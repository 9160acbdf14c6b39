"""Keeps counts and waiting work in step with the session's turns."""

from __future__ import annotations

from hookkit.model import jobs
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Rule, Upkeep
from hookkit.model.state import ROUNDS
from hookkit.words import actions


def before_rules(upkeep: Upkeep, outcome: Outcome) -> None:
    request, state = outcome.request, outcome.context.state
    counts = state.table("counts")
    for key in counts.keys() & upkeep["resets"]:
        _zero(outcome, key, everyone=not request.agent)
    if upkeep["prompt_resets"]:
        keys = [key for key in counts if key in upkeep["prompt_resets"] or key.startswith(ROUNDS)]
        if keys and request.is_from_person():
            for key in keys:
                _zero(outcome, key, everyone=True)
    if upkeep["loops"]:  # How often this turn has gone on after a stop, whichever plugin saw to that.
        stops = state.table("stops").get(request.agent, 0) + 1
        state.put("stops", request.agent, stops if request.follows_block() else None)
    if upkeep["cancels"]:
        for key, ticket in list(state.table("pending").items()):
            if upkeep["cancels"] == "all" or (ticket["turn_end"] and not request.agent):
                state.put("pending", key, None)
    if upkeep["snapshots"] and not request.agent:
        outcome.context.note_files(again=request.is_from_person())


def cancel_waiting(rule: Rule, outcome: Outcome) -> None:
    """A rule's new match cancels what its last one left waiting, whatever it goes on to do."""
    state = outcome.context.state
    for key, ticket in list(state.table("pending").items()):
        if ticket["rule"] == rule["key"]:
            state.put("pending", key, None)


def after_rules(upkeep: Upkeep, outcome: Outcome) -> None:
    going = {firing.rule["key"] for firing in outcome.firings if firing.keeps_going}
    if upkeep["loops"] and (outcome.texts["deny"] or outcome.texts["context"]):
        _drop_keystrokes(outcome)
    for rule_key, key in upkeep["streaks"]:
        if rule_key not in going:
            _zero(outcome, key, everyone=False)
    # One stop is one round, however many rules spoke at it.
    for key in {key for firing in outcome.firings for key in firing.rounds}:
        _change(outcome, key, outcome.request.agent + "/", 1)


def _change(outcome: Outcome, key: str, value: str, step: int) -> None:
    counts = outcome.context.state.table("counts").get(key, {})
    outcome.context.state.put("counts", key, {**counts, value: max(counts.get(value, 0) + step, 0)})


def _zero(outcome: Outcome, key: str, everyone: bool) -> None:
    state, own = outcome.context.state, outcome.request.agent + "/"
    counts = {} if everyone else state.table("counts").get(key, {})
    state.put("counts", key, {value: n for value, n in counts.items() if not value.startswith(own)} or None)


def _drop_keystrokes(outcome: Outcome) -> None:
    """The turn goes on, so a rule that waited for its end has not acted: take back what it stored."""
    dropped = [job.firing for job in outcome.jobs if isinstance(job.work, jobs.Typing)]
    outcome.jobs = [job for job in outcome.jobs if not isinstance(job.work, jobs.Typing)]
    later_writes: set[str] = set()
    for firing in reversed(outcome.firings):
        if firing not in dropped or not set(firing.actions).isdisjoint(actions.having("blocks")):
            later_writes.update(firing.overwritten)
            continue
        firing.actions.append("(dropped: the turn goes on)")
        firing.rounds.clear()
        for name in firing.overwritten.keys() - later_writes:
            outcome.context.state.put("values", name, firing.overwritten[name])
        for key, value in firing.counted:
            _change(outcome, key, value, -1)
