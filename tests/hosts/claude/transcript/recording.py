"""Writes transcripts row by row, with the keys and the key order of Claude Code 2.1.358."""

import itertools
import json


def dumps(row):
    return json.dumps(row, separators=(",", ":"), ensure_ascii=False)


class Recording:
    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.path = path
        self.leaf = None
        self._serial = itertools.count(1)

    def write(self, text):
        with self.path.open("ab") as file:
            file.write(text if isinstance(text, bytes) else text.encode())

    def note(self, kind, **fields):
        self.write(dumps({"type": kind, **fields}) + "\n")

    def row(self, **fields):
        uuid = f"{next(self._serial):036}"
        head = {"parentUuid": self.leaf, "isSidechain": False}
        self.write(dumps({**head, **fields, "uuid": uuid, "timestamp": self.time}) + "\n")
        self.leaf = uuid
        return uuid

    time = "2026-05-14T09:12:03.250Z"

    def user(self, content, **fields):
        return self.row(type="user", message={"role": "user", "content": content}, **fields)

    def prompt(self, text):
        return self.user(text, origin={"kind": "human"})

    def reply(self, content="ok", tokens=1000, usage=None, id=None, model="claude-opus-5-6", **fields):
        message = {
            "id": id or f"msg_{next(self._serial)}",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [{"type": "text", "text": content}] if isinstance(content, str) else content,
            "usage": {"input_tokens": tokens, **(usage or {})},
        }
        return self.row(message=message, **fields, type="assistant")

    def api_error(self, text):
        return self.reply(text, 0, model="<synthetic>", error="server_error", isApiErrorMessage=True)

    def call(self, name, arguments, result, is_error=False, **fields):
        call = f"toolu_{next(self._serial)}"
        self.reply([{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        self.user(
            [{"tool_use_id": call, "type": "tool_result", "content": result, "is_error": is_error}], **fields
        )
        return call

    def skill(self, name, body):
        call = self.call(
            "Skill", {"skill": name}, f"Launching skill: {name}", toolUseResult={"commandName": name}
        )
        return self.user([{"type": "text", "text": body}], isMeta=True, sourceToolUseID=call)

    def command(self, name, body, arguments=""):
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        self.prompt(f"{tags}\n<command-args>{arguments}</command-args>")
        return self.user([{"type": "text", "text": body}], isMeta=True)

    def attach(self, kind, **fields):
        return self.row(attachment={"type": kind, **fields}, type="attachment")

    def hook(self, text, event="SessionStart"):
        return self.attach("hook_additional_context", content=[text], hookEvent=event)

    def compact(self, kept=(), restored=None):
        self.leaf = None
        metadata = {"preservedMessages": {"uuids": list(kept)}}
        self.row(type="system", subtype="compact_boundary", content="Compacted", compactMetadata=metadata)
        self.user("This session is being continued.", isCompactSummary=True)
        if restored:
            self.attach("invoked_skills", skills=[{"name": n, "content": c} for n, c in restored.items()])

    def queue(self, operation):
        self.note("queue-operation", operation=operation, timestamp=self.time)
