"""Reads what a hook script has answered, as Claude Code would."""

from __future__ import annotations

from hookkit.hosts.claude.events import EVENTS
from hookkit.model.request import Answer
from hookkit.system import json

_BLOCKS = 2
_PLAIN_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreCompact")
_DECISIONS = {"block": "deny", "approve": "allow"}


def read(event_name: str, status: int, stdout: str, stderr: str) -> Answer:
    event = EVENTS[event_name]
    reply = _parsed(stdout)
    answer: Answer = {
        "decision": "",
        "reason": "",
        "context": "",
        "tell": "",
        "tool_input": None,
        "fields": {},
    }
    if status == _BLOCKS and event.takes("deny"):
        answer["decision"], answer["reason"] = "deny", stderr
    elif reply is not None:
        _take_reply(reply, event_name, answer)
    elif status:
        answer["tell"] = f"its program failed with status {status}: {stderr.partition(chr(10))[0]}"
    elif event_name in _PLAIN_IS_CONTEXT:
        answer["context"] = stdout
    elif event_name == "WorktreeCreate":
        answer["fields"] = {"worktreePath": stdout.strip()}
    return answer


def _parsed(stdout: str) -> json.JsonObject | None:
    """The host drops a reply that follows a stray line. Here it counts, since it may be a denial."""
    start = 0 if stdout.lstrip().startswith("{") else stdout.find("\n{")
    try:
        return json.table(json.loads(stdout[start:])) if start >= 0 else None
    except ValueError:
        return None


def _take_reply(reply: json.JsonObject, event_name: str, answer: Answer) -> None:
    event = EVENTS[event_name]
    specific = json.table(reply.get("hookSpecificOutput"))
    fields = {**reply, **specific, **json.table(specific.get("decision"))}
    stated = json.text(fields.get("permissionDecision") or fields.get("behavior") or reply.get("decision"))
    if (decision := _DECISIONS.get(stated, stated)) in ("deny", "ask", "allow") and event.takes(decision):
        answer["decision"] = decision
    answer["reason"] = json.text(
        fields.get("permissionDecisionReason") or fields.get("message") or fields.get("reason")
    )
    answer["tell"] = json.text(reply.get("systemMessage"))
    if event.takes("context"):
        answer["context"] = json.text(fields.get("additionalContext"))
    if event.takes("rewrite") and isinstance(fields.get("updatedInput"), dict):
        answer["tool_input"] = fields["updatedInput"]
    answer["fields"] = {name: fields[name] for name in event.reply_shapes() if name in fields}
    if answer["fields"].get("continue") is True:  # It says nothing, and must not undo another rule's.
        del answer["fields"]["continue"]
