"""The tokens that a transcript's replies have used, brought up to date one row at a time."""

from __future__ import annotations

from typing import BinaryIO

from hookkit.hosts.claude.transcript import rows
from hookkit.system import json
from hookkit.system.json import JsonObject


class Usage:
    """Its attributes are plain data, so that `index` can store them."""

    def __init__(self) -> None:
        self.tokens = dict.fromkeys(rows.TOKEN_COUNTS, 0)
        self.replies = 0
        self.reply_id = ""
        self._counted: JsonObject = {}

    def take(self, file: BinaryIO, start: int, end: int, head: bytes) -> None:
        if rows.kind(head) == b"assistant":
            row = rows.decode(head) if len(head) == end - start else rows.read(file, start, end)
            self.add(json.table(row.get("message")))

    def add(self, message: JsonObject) -> None:
        """Each block of a reply has a row of its own, which repeats the reply's usage so far."""
        reply_id = json.text(message.get("id"))
        if not reply_id or reply_id != self.reply_id:
            self.reply_id, self._counted = reply_id, {}
            self.replies += 1
        usage = json.table(message.get("usage"))
        for name in self.tokens:
            self.tokens[name] += rows.count(usage.get(name)) - rows.count(self._counted.get(name))
        self._counted = usage
