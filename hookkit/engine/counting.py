"""Counts how often a block acts, and bounds its loop."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.model.act import Act
from hookkit.model.plan import Counter
from hookkit.model.view import View
from hookkit.system import store
from hookkit.words import actions, running, templates

_LONGEST_VALUE = 200


def admit(act: Act, counter: Counter) -> list[View]:
    """Count this match, and return the views that are within `max`. The rest go to `exhausted`."""
    request, state = act.outcome.request, act.outcome.context.state
    groups: dict[str, list[View]] = {}
    for view in act.views:
        groups.setdefault(f"{request.agent}/{_per(counter, view)}", []).append(view)
    if counter["bounds_loop"] and not state.id and request.follows_block():
        return _uncounted(act, counter, HookkitError("the payload has no session_id"))
    try:
        counts = _count(act, counter, list(groups))
    except (HookkitError, OSError) as error:
        return _uncounted(act, counter, error)
    act.firing.counted += [(counter["key"], value) for value in groups]
    if counter["bounds_loop"]:
        act.bound = counter
    within: list[View] = []
    past: list[View] = []
    for value, views in groups.items():
        counted = [view.counted(counts[value], value) for view in views]
        (within if counts[value] <= counter["max"] else past).extend(counted)
    if within and not act.block["actions"]:
        act.firing.actions.append("(counted)")
    if past:
        if counter["default_max"]:
            act.problem(f"stopped after {counter['max']} times in a row; set `max` to change that")
        _exhausted(act, counter, past)
    return within


def _count(act: Act, counter: Counter, values: list[str]) -> dict[str, int]:
    turn, state = act.outcome.request.turn, act.outcome.context.state
    counts = dict(state.table("counts").get(counter["key"], {}))
    step = 1
    if counter["by_turn"]:
        if turn and turn == state.table("turns").get(counter["key"]):
            step = 0
        state.put("turns", counter["key"], turn or None)
    for value in values:
        counts[value] = max(counts.get(value, 0) + step, 1)
    state.put("counts", counter["key"], counts)
    # A count that is not on disk bounds nothing. Once one save has worked, only a loop's is urgent.
    if counter["bounds_loop"] or not state.has_saved:
        state.save()
    return counts


def may_go_round(act: Act, counter: Counter) -> bool:
    """Whether the block may keep the agent going once more. If not, its rule is exhausted."""
    firing = act.firing
    if not (cause := _allowance_spent(act, counter) or _host_cap_reached(act)):
        if counter["rounds"]:
            firing.rounds.add(counter["rounds"][0])
        return True
    act.problem(cause)
    _exhausted(act, counter, act.views)
    if "exit" not in firing.actions:  # That says for itself how the job went.
        result = f"; {running.last_result(firing.objection)}" if firing.objection else ""
        act.outcome.fail(firing.rule, cause + result)
    return False


def _allowance_spent(act: Act, counter: Counter) -> str:
    if not counter["rounds"]:
        return ""
    key, most = counter["rounds"]
    if act.outcome.context.state.table("counts").get(key, {}).get(act.outcome.request.agent + "/", 0) < most:
        return ""
    return f"stopped: the agent was sent back {most} times since the last prompt; a higher `max` allows more"


def _host_cap_reached(act: Act) -> str:
    """The host would overrule one more refusal and end the turn, with no event to say so."""
    request, context = act.outcome.request, act.outcome.context
    if not request.follows_block() or act.block["actions"].keys().isdisjoint(actions.having("blocks")):
        return ""
    return context.memo.once(
        "cap", request.why_no_more_blocks, context.state.table("stops").get(request.agent, 0)
    )


def _per(counter: Counter, view: View) -> str:
    value = templates.render(counter["per"], view)
    return value if len(value) <= _LONGEST_VALUE else store.fingerprint(value)


def _uncounted(act: Act, counter: Counter, cause: Exception) -> list[View]:
    """A guard still acts, but a loop goes round only once."""
    is_looping = counter["bounds_loop"] and act.outcome.request.follows_block() is not False
    acts = act.firing.rule["guards"] and not is_looping
    act.problem(f"could not be counted and {'acts all the same' if acts else 'was skipped'}", cause)
    if not acts:
        act.firing.unchecked = "it could not be counted"
    act.certain = False
    return act.views if acts else []


def _exhausted(act: Act, counter: Counter, views: list[View]) -> None:
    act.firing.keeps_going = True
    act.firing.actions.append("exhausted")
    if counter["exhausted"]:
        act.enter(counter["exhausted"], views)
