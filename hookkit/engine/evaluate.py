"""The dispatch loop: every rule that matches acts, in file order."""

from __future__ import annotations

import marshal

from hookkit.engine import index
from hookkit.lean import wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookkit.engine.call import Call, Data
    from hookkit.engine.outcome import Outcome


def evaluate(plan: Data, outcome: Outcome) -> None:
    call = outcome.call
    if call.event == "SubagentStop" and call.payload.get("agent_type") == "":
        return  # One of the host's internal agents.
    if plan["upkeep"]:
        from hookkit.engine import counting

        _keep_up(counting.before_rules, plan["upkeep"], outcome)
    for number in index.candidates(plan, call):
        _try(marshal.loads(plan["rules"][number]), outcome)
    if outcome.allowing:
        _settle_allow(outcome)
    if plan["upkeep"]:
        _keep_up(counting.after_rules, plan["upkeep"], outcome)


def switched_off(rule: Data, call: Call) -> bool:
    names = map(str.strip, (call.env("HOOKKIT_OFF") or "").split(","))
    return any(name and wildcard.matches(wildcard.parse(name), rule["id"]) for name in names)


def _try(rule: Data, outcome: Outcome) -> None:
    from hookkit.engine.match import match

    if rule["id"] and switched_off(rule, outcome.call):
        return
    found = match(rule, outcome.call, outcome.trace)
    if found.doubt:
        result = "counts as matched" if found.views else "was skipped"
        outcome.problem(rule, f"could not be judged and {result}: {found.doubt}")
    if found.views:
        from hookkit.engine.actions import fire

        if rule["waits"]:
            from hookkit.engine.counting import cancel_waiting

            _keep_up(cancel_waiting, rule, outcome)
        fire(found.views, outcome, certain=not found.doubt)


def _settle_allow(outcome: Outcome) -> None:
    from hookkit.engine.scopes import allowed

    try:
        outcome.allowed = allowed(outcome.allowing)
    except Exception as error:
        outcome.problem(None, "`allow` could not be judged and was skipped", error)


def _keep_up(work: Callable[[Data, Outcome], None], data: Data, outcome: Outcome) -> None:
    try:
        work(data, outcome)
    except Exception as error:
        outcome.problem(None, "counts and waiting work were not updated", error)
