"""Which of the rules that hold the agent at Stop were not satisfied. Only `hookkit auto` asks."""

from __future__ import annotations

from hookkit.model.firing import Firing
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Run
from hookkit.model.state import State
from hookkit.words.running import last_result


def unmet(outcome: Outcome, job: str) -> list[str]:
    """Why the job has failed, if this Stop turns out to be its last."""
    causes, state = [], outcome.context.state
    for firing in outcome.firings:
        rule = firing.rule
        if run := rule["block"]["actions"].get("run"):
            cause = _never_passed(firing, state, job) or _not_made(run, firing)
        else:
            cause = _still_refuses(firing)
        if cause:
            causes.append(f"rule `{rule['name']}`: {cause}")
    fired = {firing.rule["key"] for firing in outcome.firings}
    for key, objection in state.table("objections").items():
        if key not in fired and objection["job"] == job:
            causes.append(
                f"rule `{objection['name']}`: its check failed, and was not run again; {objection['result']}"
            )
    return causes


def _has_given_up(firing: Firing) -> bool:
    """An `exit` says for itself how the job went."""
    return "exhausted" in firing.actions and "exit" not in firing.actions


def _never_passed(firing: Firing, state: State, job: str) -> str:
    """The last result is kept, since the rule may be past its `max` at the next Stop, or not match there."""
    key = firing.rule["key"]
    if firing.objection:
        result = last_result(firing.objection)
        state.put("objections", key, {"job": job, "name": firing.rule["name"], "result": result})
    elif "run" in firing.actions:
        state.put("objections", key, None)
    if _has_given_up(firing) and (objection := state.table("objections").get(key)):
        return f"its check had not passed when its tries were used up; {objection['result']}"
    return ""


def _not_made(run: Run, firing: Firing) -> str:
    is_check = run["failed"] or run["passed"] or firing.rule["guards"]
    return f"its check was not made: {firing.unchecked}" if is_check and firing.unchecked else ""


def _still_refuses(firing: Firing) -> str:
    rule, counter = firing.rule, firing.rule["block"]["counter"]
    if not (_has_given_up(firing) and counter and rule["guards"]):
        return ""
    is_reminder = not counter["default_max"] and (counter["max"] == 1 or not rule["conditions"])
    return "" if is_reminder else "it still objected when its tries were used up"
