"""Which of the rules that hold the agent at Stop were not satisfied. Only `hookkit auto` asks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.effects.state import Session
    from hookkit.engine.call import Data, View
    from hookkit.engine.outcome import Firing, Outcome

_NO_RESULT = ("`run`", "could not start", "could not be counted and was skipped")
_LINES_SHOWN = 40
_CHARACTERS_SHOWN = 4000


def unmet(outcome: Outcome) -> list[str]:
    """Why the job has failed, if this Stop turns out to be its last."""
    causes = []
    for firing in outcome.firings:
        rule = firing.rule
        if run := dict(rule["block"]["actions"]).get("run"):
            cause = _never_passed(firing, outcome.call.session) or _not_made(run, firing, outcome)
        else:
            cause = _still_refuses(firing)
        if cause:
            causes.append(f"rule `{rule['name']}`: {cause}")
    return causes


def _has_given_up(firing: Firing) -> bool:
    """An `exit` says for itself how the job went."""
    return "exhausted" in firing.actions and "exit" not in firing.actions


def _never_passed(firing: Firing, session: Session) -> str:
    key = firing.rule["key"]
    if "run" in firing.actions:  # Past a `max` of the whole rule it does not, so the last result is kept.
        session.put("objections", key, firing.objection and last_result(firing.objection))
    if _has_given_up(firing) and (result := session.table("objections").get(key)):
        return f"its check had not passed when its tries were used up; {result}"
    return ""


def _not_made(run: Data, firing: Firing, outcome: Outcome) -> str:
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


def last_result(view: View) -> str:
    lines = (view.output or "")[-_CHARACTERS_SHOWN:].splitlines()[-_LINES_SHOWN:]
    return "\n  ".join(
        [f"the last run had status {view.status} and {'said:' if lines else 'no output'}", *lines]
    )
