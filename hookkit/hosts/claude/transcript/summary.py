"""How a session's work ended and what it used: the facts in `claude -p`'s result."""

from __future__ import annotations

from hookkit.hosts.claude.transcript import rows, steps
from hookkit.system import json
from hookkit.system.json import JsonObject


class Summary:
    """Of the main agent's replies from byte `start` on. Raises OSError."""

    def __init__(self, path: str, start: int = 0) -> None:
        self.answer = ""  # The model's last words.
        self.error = ""  # The API error's message, if no reply came after it.
        self.turns = 0  # Replies from the model.
        self.usage = dict.fromkeys(rows.TOKEN_COUNTS, 0)
        self._reply = self._answered_in = ""
        self._counted: JsonObject = {}
        for row in steps.each_row(path, start, frozenset([b"assistant"])):
            self._take(row)

    def _take(self, row: JsonObject) -> None:
        text = "".join(steps.Step("claude", row, steps.parts_of(rows.content(row))).text())
        if row.get("isApiErrorMessage"):
            self.error = text or "API error"
        elif row.get("type") == "assistant" and not steps.is_synthetic(row):
            self.error = ""
            self._count(json.table(row.get("message")))
            if text:
                continues = self._reply and self._reply == self._answered_in
                self.answer = f"{self.answer}\n\n{text}" if continues else text
                self._answered_in = self._reply

    def _count(self, message: JsonObject) -> None:
        """Each block of a reply has a row of its own, which repeats the reply's usage so far."""
        reply = json.text(message.get("id"))
        if not reply or reply != self._reply:
            self._reply, self._counted = reply, {}
            self.turns += 1
        usage = json.table(message.get("usage"))
        for name in self.usage:
            self.usage[name] += rows.count(usage.get(name)) - rows.count(self._counted.get(name))
        self._counted = usage
