"""How a session's work ended and what it used: the facts in `claude -p`'s result."""

from __future__ import annotations

from hookkit.hosts.claude.transcript import rows, steps
from hookkit.hosts.claude.transcript.usage import Usage
from hookkit.system import json
from hookkit.system.json import JsonObject


class Summary:
    """Of the main agent's replies from byte `start` on. Raises OSError."""

    def __init__(self, path: str, start: int = 0) -> None:
        self.answer = ""  # The model's last words.
        self.error = ""  # The API error's message, if no reply came after it.
        self._answered_in = ""
        self._used = Usage()
        for row in steps.each_row(path, start, frozenset([b"assistant"])):
            self._take(row)
        self.turns, self.usage = self._used.replies, self._used.tokens

    def _take(self, row: JsonObject) -> None:
        text = "".join(steps.Step("claude", row, steps.parts_of(rows.content(row))).text())
        if row.get("isApiErrorMessage"):
            self.error = text or "API error"
        elif row.get("type") == "assistant" and not steps.is_synthetic(row):
            self.error = ""
            self._used.add(json.table(row.get("message")))
            if text:
                continues = self._used.reply_id and self._used.reply_id == self._answered_in
                self.answer = f"{self.answer}\n\n{text}" if continues else text
                self._answered_in = self._used.reply_id
