"""Words an outcome in the form that its event needs."""

from __future__ import annotations

from hookkit.language.events import COMMON_REPLIES, EVENTS
from hookkit.lean import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Data
    from hookkit.engine.outcome import Outcome


def answer(outcome: Outcome) -> tuple[int, str, str]:
    """The exit status, stdout and stderr."""
    name = outcome.call.event
    told = _joined(outcome, "tell")
    if outcome.decision == "deny" and EVENTS[name].deny == "exit":
        return 2, "", f"{_joined(outcome, 'deny')}\n{told}".strip()
    if name == "WorktreeCreate":  # The host takes all of stdout for the path.
        return 0, outcome.fields.get("worktreePath", ""), told
    reply = _reply(outcome)
    if told:
        from hookkit.lean.terminal import without_controls

        reply["systemMessage"] = without_controls(told)
    return 0, json.dumps(reply) if reply else "", ""


def _joined(outcome: Outcome, channel: str) -> str:
    return "\n".join(outcome.texts[channel])


def _reply(outcome: Outcome) -> Data:
    event = EVENTS[outcome.call.event]
    reply: Data = {}
    specific: Data = {}
    for name, value in outcome.fields.items():
        if f" {name}:" in f" {COMMON_REPLIES}":
            reply[name] = value
        elif f" {name}:" in f" {event.replies}":
            specific[name] = value
    if outcome.texts["context"] and event.takes("context"):
        specific["additionalContext"] = _joined(outcome, "context")
    if outcome.tool_input is not None and event.takes("rewrite") and outcome.decision != "deny":
        specific["updatedInput"] = outcome.tool_input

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


def _behavior(decision: str | None, reason: str, fields: Data) -> Data:
    """A permission request takes its other fields inside the decision that they belong to."""
    if decision is None:
        return {}
    kept = {name: value for name, value in fields.items() if (name == "interrupt") == (decision == "deny")}
    return {"decision": {"behavior": decision, **({"message": reason} if reason else {}), **kept}}
