"""Words an outcome in the form that its event needs."""

from __future__ import annotations

from hookkit.language.events import EVENTS
from hookkit.lean import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Data
    from hookkit.engine.outcome import Outcome
    from hookkit.language.events import Event

_OUTERMOST = ("continue", "stopReason", "terminalSequence")


def answer(outcome: Outcome) -> tuple[int, str, str]:
    """The exit status, stdout and stderr."""
    event = EVENTS[outcome.call.event]
    if outcome.decision == "deny" and event.deny == "exit":
        return 2, "", _joined(outcome, "deny")
    if event.has("plain") and outcome.decision != "deny":
        return 0, outcome.fields.get("worktreePath") or _joined(outcome, "context"), ""
    reply = _reply(outcome, event)
    if outcome.texts["tell"] and not event.has("leaks"):
        from hookkit.lean.terminal import without_controls

        reply["systemMessage"] = told = without_controls(_joined(outcome, "tell"))
        if event.has("last"):  # Status 2 cannot block here, and no other is shown after /clear.
            only_broken = outcome.problems and not outcome.firings  # The next event says so too.
            return 1 if only_broken else 2, json.dumps(reply), told
    return 0, json.dumps(reply) if reply else "", ""


def _joined(outcome: Outcome, channel: str) -> str:
    return "\n".join(outcome.texts[channel])


def _reply(outcome: Outcome, event: Event) -> Data:
    reply: Data = {}
    specific: Data = {}
    for name, value in outcome.fields.items():
        if name in event.reply_shapes():
            (reply if name in _OUTERMOST else specific)[name] = value
    if outcome.texts["context"] and event.takes("context") and not event.has("plain"):
        specific["additionalContext"] = _joined(outcome, "context")
    if event.takes("rewrite") and (tool_input := _new_input(outcome)) is not None:
        specific["updatedInput"] = tool_input

    decision = outcome.decision
    reason = _joined(outcome, decision) if decision in ("deny", "ask") else ""
    if decision and not event.takes(decision):  # A skill's shell command cannot wait for an answer.
        decision = "deny" if decision == "ask" else None
    if event.deny == "behavior":
        specific = _behavior(decision, reason, specific)
    elif decision and event.deny == "permission":
        specific["permissionDecision"] = decision
        if reason:
            specific["permissionDecisionReason"] = reason
    elif decision and event.deny == "decline":
        specific, reply["reason"] = {"action": "decline"}, reason
    elif decision:
        reply.update(decision="block", reason=reason)
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": outcome.call.event, **specific}
    return reply


def _new_input(outcome: Outcome) -> Data | None:
    if outcome.decision == "deny":
        return None
    if outcome.tool_input is None and outcome.decision == "allow" and outcome.call.tool == "ExitPlanMode":
        return outcome.call.tool_input  # Without an input beside `allow`, the plan's dialog still opens.
    return outcome.tool_input


def _behavior(decision: str | None, reason: str, fields: Data) -> Data:
    """A permission request takes its other fields inside the decision that they belong to."""
    if decision is None:
        return {}
    kept = {name: value for name, value in fields.items() if (name == "interrupt") == (decision == "deny")}
    return {"decision": {"behavior": decision, **({"message": reason} if reason else {}), **kept}}
