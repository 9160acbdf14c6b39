"""Words an outcome in the form that its event needs."""

from __future__ import annotations

from hookkit.hosts.claude.events import EVENTS, EventRow
from hookkit.hosts.claude.mod import row
from hookkit.model.host import Reply
from hookkit.model.outcome import Channel, Outcome
from hookkit.system import json, terminal

_OUTERMOST = ("continue", "stopReason", "terminalSequence")


def answer(outcome: Outcome) -> Reply:
    event = EVENTS[outcome.request.event]
    if event.has("mod"):
        drawn = row.reply(outcome)
        return 0, json.dumps(drawn) if drawn else "", ""
    if outcome.decision == "deny" and event.deny == "exit":
        return 2, "", _joined(outcome, "deny")
    if event.has("plain") and outcome.decision != "deny":
        return 0, json.text(outcome.fields.get("worktreePath")) or _joined(outcome, "context"), ""
    reply = _reply(outcome, event)
    if outcome.texts["tell"] and not event.has("leaks"):
        reply["systemMessage"] = told = terminal.without_controls(_joined(outcome, "tell"))
        if event.has("last"):  # Status 2 cannot block here, and no other is shown after /clear.
            only_broken = outcome.problems and not outcome.firings  # The next event says so too.
            return 1 if only_broken else 2, json.dumps(reply), told
    return 0, json.dumps(reply) if reply else "", ""


def _joined(outcome: Outcome, channel: Channel) -> str:
    return "\n".join(outcome.texts[channel])


def _reply(outcome: Outcome, event: EventRow) -> json.JsonObject:
    reply: json.JsonObject = {}
    specific: json.JsonObject = {}
    for name, value in outcome.fields.items():
        if name in event.reply_shapes():
            (reply if name in _OUTERMOST else specific)[name] = value
    if outcome.texts["context"] and event.takes("context") and not event.has("plain"):
        specific["additionalContext"] = _joined(outcome, "context")
    if event.takes("rewrite") and (tool_input := _new_input(outcome)) is not None:
        specific["updatedInput"] = tool_input

    decision = outcome.decision
    reason = _joined(outcome, decision) if decision and decision != "allow" else ""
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
        reply["hookSpecificOutput"] = {"hookEventName": outcome.request.event, **specific}
    return reply


def _new_input(outcome: Outcome) -> json.JsonObject | None:
    if outcome.decision == "deny":
        return None
    if outcome.tool_input is None and outcome.decision == "allow" and outcome.request.tool == "ExitPlanMode":
        return outcome.request.tool_input  # Without an input beside `allow`, the plan's dialog still opens.
    return outcome.tool_input


def _behavior(decision: str | None, reason: str, fields: json.JsonObject) -> json.JsonObject:
    """A permission request takes its other fields inside the decision that they belong to."""
    if decision is None:
        return {}
    kept = {name: value for name, value in fields.items() if (name == "interrupt") == (decision == "deny")}
    return {"decision": {"behavior": decision, **({"message": reason} if reason else {}), **kept}}
