"""Words an outcome in an agent's own forms. What the agent lacks errs on the safe side."""

from __future__ import annotations

from collections.abc import Mapping

from hookkit.hosts.translation import results, rewrites
from hookkit.hosts.translation.dialect import Dialect
from hookkit.hosts.translation.request import ECHO, TranslatedRequest
from hookkit.model.host import Reply
from hookkit.model.outcome import Outcome
from hookkit.system import json, terminal

# The action, in a dialect's forms, that each `reply.FIELD` is.
REPLY_FIELDS = {
    "updatedToolOutput": "output",
    "updatedMCPToolOutput": "output",
    "continue": "halt",
    "stopReason": "halt",
}
_GATES = ("PreToolUse", "PermissionRequest")


def answer(outcome: Outcome, dialect: Dialect) -> Reply:
    event = outcome.request.event
    forms = dialect.events[event].forms if event in dialect.events else {}
    actions = _actions(outcome, dialect, forms)
    reply: json.JsonObject = {}
    for action, value in actions.items():
        if action in forms:
            _put(reply, forms[action], value)
    if "hookSpecificOutput" in reply:
        own_name = dialect.events[event].own_name or event
        reply["hookSpecificOutput"] = {"hookEventName": own_name, **reply["hookSpecificOutput"]}
    if event == "Stop" and dialect.echoes_blocks and "reason" in reply:
        reply["reason"] = ECHO + reply["reason"]
    stdout = "\n".join(json.dumps(line) for line in dialect.lines(reply) if line)
    if not dialect.refuses_by_status:
        return 0, stdout, ""
    return 2 if "deny" in actions else 0, stdout, json.text(actions.get("deny") or actions.get("tell"))


def _actions(outcome: Outcome, dialect: Dialect, forms: Mapping[str, str]) -> dict[str, object]:
    """Changes the outcome to what the agent can do, and returns the value of each action."""
    fields, actions = outcome.fields, dict[str, object]()
    new_input = _new_input(outcome, dialect, forms)
    if fields.get("continue") is False:
        actions["halt"] = json.text(fields.get("stopReason")) or "Stopped by a rule."
        if "halt" not in forms and outcome.request.event in (*_GATES, "UserPromptSubmit"):
            outcome.say("deny", json.text(actions["halt"]))
        elif outcome.request.event in ("Stop", "SubagentStop"):
            outcome.texts["deny"].clear()
            outcome.texts["context"].clear()
    if outcome.decision == "ask" and "ask" not in forms:
        why = f"A rule wants the user to approve this first, and hookkit cannot ask them in {dialect.title}."
        for text in (*outcome.texts["ask"], f"{why} Tell them that the prompt `hookkit pass` approves it."):
            outcome.say("deny", text)
        outcome.texts["ask"].clear()
    outcome.allowed &= "allow" in forms

    if decision := outcome.decision:
        actions[decision] = "" if decision == "allow" else "\n".join(outcome.texts[decision])
    if new_input is not None and (decision == "allow" or outcome.request.event == "PreToolUse"):
        actions.update({} if decision == "deny" else {"rewrite": new_input})
    if outcome.texts["context"]:
        actions["context"] = "\n".join(outcome.texts["context"])
    if outcome.texts["tell"]:
        actions["tell"] = terminal.without_controls("\n".join(outcome.texts["tell"]))
    if "updatedToolOutput" in fields:
        actions["output"] = results.as_text(fields["updatedToolOutput"]) or "(empty)"
    elif "updatedMCPToolOutput" in fields and outcome.request.tool.startswith("mcp__"):
        actions["output"] = results.as_text(fields["updatedMCPToolOutput"]) or "(empty)"
    return actions


def _new_input(outcome: Outcome, dialect: Dialect, forms: Mapping[str, str]) -> object:
    """A call that cannot be rewritten does not run as it is, and is not allowed as it is."""
    request = outcome.request
    inputs = outcome.part_inputs if outcome.tool_input is None else {0: outcome.tool_input}
    if not (inputs and isinstance(request, TranslatedRequest) and request.calls):
        return None
    found = rewrites.own_input(request.calls, inputs) if "rewrite" in forms else None
    if found is None:
        outcome.allowed = False
        if request.event == "PreToolUse" and outcome.decision != "deny":
            wanted = "\n".join(map(json.dumps, inputs.values()))
            outcome.say(
                "deny", f"A rule changes this call, which {dialect.title} cannot do. Make it so: {wanted}"
            )
    return found


def _put(reply: json.JsonObject, form: str, value: object) -> None:
    for field in form.replace("*", "hookSpecificOutput").split():
        path, _, constant = field.partition("=")
        *outer, name = path.split(".")
        table = reply
        for key in outer:
            table = table.setdefault(key, {})
        if constant:
            table[name] = False if constant == "false" else constant
        else:  # Two actions can share a field.
            table[name] = f"{table[name]}\n{value}" if name in table else value
