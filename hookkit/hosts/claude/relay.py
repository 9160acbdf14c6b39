"""Reads what a hook script has answered, as Claude Code would."""

from __future__ import annotations

from hookkit.hosts.claude.events import EVENTS
from hookkit.model.request import Answer
from hookkit.system import json

_BLOCKS = 2
_PLAIN_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion", "PreCompact")
_REPLY_KEYS = ("hookSpecificOutput", "decision", "continue", "systemMessage")
_DECISIONS = {"block": "deny", "approve": "allow"}


def read(event_name: str, status: int, stdout: str, stderr: str) -> Answer:
    event = EVENTS[event_name]
    reply = _parsed(stdout)
    answer: Answer = {
        "decision": "",
        "reason": "",
        "context": "",
        "tell": "",
        "fault": "",
        "tool_input": None,
        "fields": {},
    }
    if status == _BLOCKS and event.takes("deny"):
        answer["decision"], answer["reason"] = "deny", stderr
    elif reply is not None:
        _take_reply(reply, event_name, answer)
    elif status:
        answer["fault"] = f"its program failed with status {status}: {stderr.partition(chr(10))[0]}"
    elif event_name in _PLAIN_IS_CONTEXT:
        answer["context"] = stdout
    elif event_name == "WorktreeCreate":
        answer["fields"] = {"worktreePath": stdout.strip()}
    elif any(f'"{key}"' in stdout for key in _REPLY_KEYS):
        answer["fault"] = "its program's reply is not valid JSON, or is over 256 KiB, so it was ignored"
    return answer


def _parsed(stdout: str) -> json.JsonObject | None:
    """The host drops a reply among stray lines. Here it counts, since it may be a denial."""
    start = 0 if stdout.lstrip().startswith("{") else stdout.find("\n{")
    found = stdout[start : stdout.rfind("}") + 1] if start >= 0 else ""
    try:
        reply = json.table(json.loads(found))
    except ValueError:
        return None
    is_alone = found.strip() == stdout.strip()
    return reply if is_alone or any(key in reply for key in _REPLY_KEYS) else None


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
