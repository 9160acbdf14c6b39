"""Counts how often a block acts, and bounds its loop."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.model.act import Act
from hookkit.model.plan import Counter, Tally, Template
from hookkit.model.view import View
from hookkit.system import store
from hookkit.words import actions, running, templates, values

_LONGEST_VALUE = 200


def admit(act: Act, counter: Counter) -> list[View]:
    """Count this match, and return the views that are within `max`. The rest go to `exhausted`."""
    request, state = act.outcome.request, act.outcome.context.state
    groups = _groups(counter["per"], act.views)
    if counter["bounds_loop"] and not state.id and request.follows_block():
        return _uncounted(act, counter, HookkitError("the payload has no session_id"))
    try:
        counter = _with_max(counter, act.views[0])
        counts = _count(act, counter, list(groups))
    except (HookkitError, OSError) as error:
        return _uncounted(act, counter, error)
    act.firing.counted += [(counter["key"], value) for value in groups]
    if counter["bounds_loop"]:
        act.bound = counter
    is_tallied = act.firing.rule["tally"] and act.block is act.firing.rule["block"]
    within: list[View] = []
    past: list[View] = []
    for value, views in groups.items():
        counted = views if is_tallied else [view.counted(counts[value], value) for view in views]
        (within if counts[value] <= counter["max"] else past).extend(counted)
    if within and not act.block["actions"]:
        act.firing.actions.append("(counted)")
    if past:
        if counter["default_max"]:
            act.problem(f"stopped after {counter['max']} times in a row; set `max` to change that")
        _exhausted(act, counter, past)
    return within


def tallied(tally: Tally, views: list[View]) -> list[View]:
    """Count this match for the rule's conditions on `count`."""
    state = views[0].context.state
    counts = dict(state.table("counts").get(tally["key"], {}))
    counted = []
    for value, group in _groups(tally["per"], views).items():
        counts[value] = counts.get(value, 0) + 1
        counted += [view.counted(counts[value], value) for view in group]
    state.put("counts", tally["key"], counts)
    return counted


def _groups(per: Template, views: list[View]) -> dict[str, list[View]]:
    groups: dict[str, list[View]] = {}
    for view in views:
        value = per if isinstance(per, str) else templates.render(per, view)
        if len(value) > _LONGEST_VALUE:
            value = store.fingerprint(value)
        groups.setdefault(f"{view.request.agent}/{value}", []).append(view)
    return groups


def _with_max(counter: Counter, view: View) -> Counter:
    """With the `max` that its template gives for this call."""
    if not counter["max_from"]:
        return counter
    most = values.as_number(templates.render(counter["max_from"], view, needed=True))
    if most is None:
        raise HookkitError("the template in `max` gave no number")
    finished = counter.copy()
    finished["max"] = most
    if rounds := counter["rounds"]:
        finished["rounds"] = (rounds[0], max(rounds[1], int(most)))
    return finished


def _count(act: Act, counter: Counter, pers: list[str]) -> dict[str, int]:
    turn, state = act.outcome.request.turn, act.outcome.context.state
    counts = dict(state.table("counts").get(counter["key"], {}))
    step = 1
    if counter["by_turn"]:
        if turn and turn == state.table("turns").get(counter["key"]):
            step = 0
        state.put("turns", counter["key"], turn or None)
    for value in pers:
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
