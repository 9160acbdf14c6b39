"""The dispatch loop: every rule that matches acts, in file order."""

from __future__ import annotations

import marshal
from collections.abc import Callable
from typing import TypeVar

from hookkit.engine import acting, coverage, index, match, upkeep
from hookkit.inspect import wildcard
from hookkit.model.context import Context
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Plan, Rule
from hookkit.model.request import Request
from hookkit.model.view import View
from hookkit.system.deadline import Overrun

Chore = TypeVar("Chore")


def decide(plan: Plan, request: Request, context: Context, trace: match.Trace | None = None) -> Outcome:
    outcome = Outcome(request, context)
    if request.is_internal():
        return outcome
    if plan["upkeep"]:
        _keep_up(upkeep.before_rules, plan["upkeep"], outcome)
    (_judge_parts if request.parts else _judge)(plan, outcome, trace)
    if plan["upkeep"]:
        _keep_up(upkeep.after_rules, plan["upkeep"], outcome)
    return outcome


def _judge(plan: Plan, outcome: Outcome, trace: match.Trace | None) -> None:
    context = outcome.context
    view = View(outcome.request, context)
    for number in index.candidates(plan, view):
        rule: Rule = marshal.loads(plan["rules"][number])
        if trace is None and _is_overruled(rule, outcome):
            continue
        if not is_switched_off(rule["id"], context.env("HOOKKIT_OFF")):
            _try(view.of_rule(rule), outcome, trace)
    if outcome.allowing and (trace or not outcome.decision):
        try:
            outcome.allowed = coverage.is_complete(outcome.allowing)
        except Exception as error:
            outcome.problem(None, "`allow` could not be judged and was skipped", error)


def _judge_parts(plan: Plan, outcome: Outcome, trace: match.Trace | None) -> None:
    """The rules see each part as a call. One refusal stops them all, and `allow` must hold for all."""
    whole, are_allowed = outcome.request, True
    for number, part in enumerate(whole.parts):
        outcome.request, outcome.allowing, outcome.allowed = part, [], False
        _judge(plan, outcome, trace)
        are_allowed &= outcome.allowed
        if outcome.tool_input is not None:
            outcome.part_inputs[number], outcome.tool_input = outcome.tool_input, None
    outcome.request, outcome.allowed = whole, are_allowed


def _is_overruled(rule: Rule, outcome: Outcome) -> bool:
    """A rule that only allows can change nothing once another has refused or asked."""
    block = rule["block"]
    return bool(outcome.decision) and list(block["actions"]) == ["allow"] and not block["counter"]


def is_switched_off(rule_id: str, switches: str | None) -> bool:
    """`switches` is the value of HOOKKIT_OFF."""
    if not (rule_id and switches):
        return False
    return any(wildcard.matches(wildcard.parse(name.strip()), rule_id) for name in switches.split(","))


def _try(view: View, outcome: Outcome, trace: match.Trace | None) -> None:
    found = match.match(view, trace)
    if found.doubt and not view.rule["on_trial"]:
        result = "counts as matched" if found.views else "was skipped"
        outcome.problem(view.rule, f"could not be judged and {result}: {found.doubt}")
    if found.views:
        if view.rule["waits"]:
            _keep_up(upkeep.cancel_waiting, view.rule, outcome)
        acting.fire(found, outcome)


def _keep_up(work: Callable[[Chore, Outcome], None], chore: Chore, outcome: Outcome) -> None:
    try:
        work(chore, outcome)
    except (Exception, Overrun) as error:
        outcome.problem(None, "the session's state was not brought up to date", error)
