"""Which of the rules that hold the agent at Stop were not satisfied. Only `hookkit auto` asks."""

from __future__ import annotations

from hookkit.model.jobs import Firing
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Run
from hookkit.model.state import State
from hookkit.words.running import last_result

_NO_RESULT = ("`run`", "could not start", "could not be counted and was skipped")


def unmet(outcome: Outcome) -> list[str]:
    """Why the job has failed, if this Stop turns out to be its last."""
    causes = []
    for firing in outcome.firings:
        rule = firing.rule
        if run := rule["block"]["actions"].get("run"):
            cause = _never_passed(firing, outcome.context.state) or _not_made(run, firing, outcome)
        else:
            cause = _still_refuses(firing)
        if cause:
            causes.append(f"rule `{rule['name']}`: {cause}")
    return causes


def _has_given_up(firing: Firing) -> bool:
    """An `exit` says for itself how the job went."""
    return "exhausted" in firing.actions and "exit" not in firing.actions


def _never_passed(firing: Firing, state: State) -> str:
    key = firing.rule["key"]
    if "run" in firing.actions:  # Past a `max` of the whole rule it does not, so the last result is kept.
        state.put("objections", key, firing.objection and last_result(firing.objection))
    if _has_given_up(firing) and (result := state.table("objections").get(key)):
        return f"its check had not passed when its tries were used up; {result}"
    return ""


def _not_made(run: Run, firing: Firing, outcome: Outcome) -> str:
    is_check = run["failed"] or run["passed"] or firing.rule["guards"]
    problems = [text for name, text in outcome.problems if name == firing.rule["name"]]
    fatal = [text for text in problems if any(words in text for words in _NO_RESULT)]
    return f"its check was not made: {fatal[0]}" if is_check and fatal else ""


def _still_refuses(firing: Firing) -> str:
    rule, counter = firing.rule, firing.rule["block"]["counter"]
    if not (_has_given_up(firing) and counter and rule["guards"]):
        return ""
    is_reminder = not counter["default_max"] and (counter["max"] == 1 or not rule["conditions"])
    return "" if is_reminder else "it still objected when its tries were used up"
