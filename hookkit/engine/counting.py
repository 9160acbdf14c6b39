"""Counts how often a rule acts, and keeps counts and waiting work in step with the session's turns."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.lean import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.actions import Act
    from hookkit.engine.call import Call, Data, View
    from hookkit.engine.outcome import Outcome

_LONGEST_VALUE = 200
ROUNDS = "rounds/"  # Starts the key of each allowance.


def admit(act: Act) -> list[View]:
    """Count this match, and return the views that are within `max`. The rest go to `exhausted`."""
    counter, call = act.block["counter"], act.outcome.call
    groups: dict[str, list[View]] = {}
    for view in act.views:
        groups.setdefault(f"{call.agent}/{_per(counter, view)}", []).append(view)
    within: list[View] = []
    past: list[View] = []
    if counter["bounds_loop"] and not call.session.id and call.payload.get("stop_hook_active"):
        return _uncounted(act, HookkitError("the payload has no session_id"))
    try:
        counts = dict(call.session.table("counts").get(counter["key"], {}))
        step = 0 if counter["by_turn"] and _seen_this_turn(call, counter["key"]) else 1
        for value, views in groups.items():
            count = counts[value] = max(counts.get(value, 0) + step, 1)
            (within if count <= counter["max"] else past).extend(
                view.but(count=count, per=value) for view in views
            )
        call.session.put("counts", counter["key"], counts)
        # A count that is not on disk bounds nothing. Once one save has worked, only a loop's is urgent.
        if counter["bounds_loop"] or not call.session.has_saved:
            call.session.save()
    except (HookkitError, OSError) as error:
        return _uncounted(act, error)
    act.firing.counted += [(counter["key"], value) for value in groups]
    if counter["bounds_loop"]:
        act.bound = counter
    if within and not act.block["actions"]:
        act.firing.actions.append("(counted)")
    if past:
        if counter["default_max"]:
            act.problem(f"stopped after {counter['max']} times in a row; set `max` to change that")
        _exhausted(act, counter, past)
    return within


def may_go_round(act: Act, counter: Data) -> bool:
    """Whether the block may keep the agent going once more. If not, its rule is exhausted."""
    cause = _allowance_spent(act.outcome.call, counter) or _host_cap_reached(act)
    if cause:
        act.problem(cause)
        _exhausted(act, counter, act.views)
        _fail_the_job(act, cause)
    elif counter["rounds"]:
        act.firing.rounds.add(counter["rounds"][0])
    return not cause


def _fail_the_job(act: Act, cause: str) -> None:
    from hookkit.engine.checks import last_result

    firing = act.firing
    if "exit" not in firing.actions:  # That says for itself how the job went.
        act.outcome.fail(
            firing.rule, f"{cause}; {last_result(firing.objection)}" if firing.objection else cause
        )


def _allowance_spent(call: Call, counter: Data) -> str:
    if not counter["rounds"]:
        return ""
    key, most = counter["rounds"]
    if call.session.table("counts").get(key, {}).get(call.agent + "/", 0) < most:
        return ""
    return f"stopped: the agent was sent back {most} times since the last prompt; a higher `max` allows more"


def _host_cap_reached(act: Act) -> str:
    """The host would overrule one more refusal and end the turn, with no event to say so."""
    call = act.outcome.call
    if not call.payload.get("stop_hook_active") or {"deny", "context"}.isdisjoint(dict(act.block["actions"])):
        return ""
    from hookkit.host import stop_cap

    cap = stop_cap.limit()
    if not 0 < cap <= call.session.table("stops").get(call.agent, 0):
        return ""
    if not call.once("stop cap", stop_cap.is_reached, call.payload, cap):
        return ""
    return (
        f"stopped: Claude Code sends the agent back at most {cap} times in a row with no tool call between; "
        f"{stop_cap.VARIABLE} changes that"
    )


def _per(counter: Data, view: View) -> str:
    from hookkit.engine.templates import render

    value = render(counter["per"], view)
    return value if len(value) <= _LONGEST_VALUE else store.fingerprint(value)


def _seen_this_turn(call: Call, key: str) -> bool:
    turn, last = call.payload.get("prompt_id"), call.session.table("turns").get(key)
    call.session.put("turns", key, turn)
    return bool(turn and turn == last)


def _uncounted(act: Act, cause: Exception) -> list[View]:
    """A guard still acts, but a loop goes round only once."""
    looping = act.block["counter"]["bounds_loop"] and act.outcome.call.payload.get("stop_hook_active", True)
    acts = act.firing.rule["guards"] and not looping
    act.problem(f"could not be counted and {'acts all the same' if acts else 'was skipped'}", cause)
    act.certain = False
    return act.views if acts else []


def _exhausted(act: Act, counter: Data, views: list[View]) -> None:
    act.firing.keeps_going = True
    act.firing.actions.append("exhausted")
    if counter["exhausted"]:
        act.enter(counter["exhausted"], views)


def before_rules(upkeep: Data, outcome: Outcome) -> None:
    call = outcome.call
    session = call.session
    counts = session.table("counts")
    for key in counts.keys() & upkeep["resets"]:
        _zero(call, key, everyone=not call.agent)
    if upkeep["prompt_resets"]:
        keys = [key for key in counts if key in upkeep["prompt_resets"] or key.startswith(ROUNDS)]
        if keys and _sent_by_a_person(call):
            for key in keys:
                _zero(call, key, everyone=True)
    if upkeep["loops"]:  # How often this turn has gone on after a stop, whichever plugin saw to that.
        stops = session.table("stops").get(call.agent, 0) + 1
        session.put("stops", call.agent, stops if call.payload.get("stop_hook_active") else None)
    if upkeep["cancels"]:
        for key, job in list(session.table("pending").items()):
            if upkeep["cancels"] == "all" or (job["turn_end"] and not call.agent):
                session.put("pending", key, None)


def cancel_waiting(rule: Data, outcome: Outcome) -> None:
    """A rule's new match cancels what its last one left waiting, whatever it goes on to do."""
    session = outcome.call.session
    for key, job in list(session.table("pending").items()):
        if job["rule"] == rule["key"]:
            session.put("pending", key, None)


def after_rules(upkeep: Data, outcome: Outcome) -> None:
    going = {firing.rule["key"] for firing in outcome.firings if firing.keeps_going}
    if upkeep["loops"] and (outcome.texts["deny"] or outcome.texts["context"]):
        _drop_keystrokes(outcome)
    for rule_key, key in upkeep["streaks"]:
        if rule_key not in going:
            _zero(outcome.call, key, everyone=False)
    _count_rounds(outcome)


def _count_rounds(outcome: Outcome) -> None:
    """One stop is one round, however many rules spoke at it."""
    session, value = outcome.call.session, outcome.call.agent + "/"
    for key in {key for firing in outcome.firings for key in firing.rounds}:
        counts = session.table("counts").get(key, {})
        session.put("counts", key, {**counts, value: counts.get(value, 0) + 1})


def _zero(call: Call, key: str, everyone: bool) -> None:
    counts = call.session.table("counts").get(key, {})
    others = {value: count for value, count in counts.items() if not value.startswith(call.agent + "/")}
    call.session.put("counts", key, None if everyone else others or None)


def _drop_keystrokes(outcome: Outcome) -> None:
    """The turn goes on, so a rule that waited for its end has not acted: take back what it stored."""
    session = outcome.call.session
    dropped = [job.firing for job in outcome.jobs if job.kind == "keys"]
    outcome.jobs = [job for job in outcome.jobs if job.kind != "keys"]
    later_writes: set[str] = set()
    for firing in reversed(outcome.firings):
        if firing not in dropped or not {"deny", "context"}.isdisjoint(firing.actions):
            later_writes.update(firing.overwritten)
            continue
        firing.actions.append("(dropped: the turn goes on)")
        firing.rounds.clear()
        for name in firing.overwritten.keys() - later_writes:
            session.put("values", name, firing.overwritten[name])
        for key, value in firing.counted:
            counts = session.table("counts").get(key, {})
            session.put("counts", key, {**counts, value: max(counts.get(value, 0) - 1, 0)})


def _sent_by_a_person(call: Call) -> bool:
    from hookkit.effects.own_prompts import is_own

    prompt = str(call.payload.get("prompt", ""))
    return (
        call.payload.get("source", "user") in ("user", "sdk")
        and not prompt.lstrip().startswith("<task-notification>")
        and not is_own(prompt)
    )
