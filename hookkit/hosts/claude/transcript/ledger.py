"""What a transcript says about its session now, brought up to date one row at a time."""

from __future__ import annotations

from typing import BinaryIO

from hookkit.hosts.claude.transcript import rows
from hookkit.system import files, json
from hookkit.system.json import JsonObject

Span = tuple[int, int]
# Its row's offset and uuid, its name, a digest of its text (empty for a skill), bytes, copies.
Block = tuple[int, str, str, str, int, int]

HOOK_MARK = "·hook"
_REMEMBERED = 200  # How many prompts back a rewind is followed, and blocks are kept apart.
_PLAIN_OUTPUT_EVENTS = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")


class Ledger:
    """Its attributes are plain data, so that `index` can store them."""

    def __init__(self) -> None:
        self.title = ""
        self.reply: Span = (0, 0)  # The model's latest row. Only that one is ever decoded.
        self.reply_is_last = False
        self.queue: list[str] = []  # When each waiting prompt or notification arrived.
        self.dequeued = False  # Whether the next prompt comes out of the queue.
        self.blocks: list[Block] = []
        self.launches: dict[str, str] = {}  # Skills whose body is to come, by tool call or command row.
        self.forks: dict[str, tuple[int, Span]] = {}  # Each prompt's offset and `reply`, by its parent.

    def take(self, file: BinaryIO, start: int, end: int, head: bytes) -> None:
        kind = rows.kind(head)
        if kind == b"assistant":
            if b'"<synthetic>"' not in head:  # The host's own text, such as an API error.
                self.reply, self.reply_is_last, self.dequeued = (start, end), True, False
            return
        if kind in (b"user", b"tool_result") or (kind == b"system" and b'"turn_duration"' in head):
            self.reply_is_last = False
        needle, handle = _HANDLERS.get(kind, (b"", None))
        if handle and head.find(needle, 0, 2000) >= 0:
            row = rows.decode(head) if len(head) == end - start else rows.read(file, start, end)
            if "parentUuid" in row and row.get("subtype") != "compact_boundary":
                self._follow_rewind(f"{row['parentUuid']}")
            handle(self, row, start)

    def loaded(self) -> list[Block]:
        """One block for each name: its total size, and the most copies of any one text."""
        return _merged(self.blocks)

    def _follow_rewind(self, parent: str) -> None:
        """A second child of a prompt's parent replaces that prompt and all that came after it."""
        if parent in self.forks:
            offset, self.reply = self.forks[parent]
            self.blocks = [block for block in self.blocks if block[0] < offset]
            self.forks = {name: fork for name, fork in self.forks.items() if fork[0] < offset}

    def _add(self, row: JsonObject, offset: int, name: str, text: str) -> None:
        data = text.encode("utf-8", "replace")
        digest = files.digest(data) if name.endswith(HOOK_MARK) else ""
        self.blocks.append((offset, json.text(row.get("uuid")), name, digest, len(data), 1))
        if len(self.blocks) % (2 * _REMEMBERED) == 0:
            self.blocks[:-_REMEMBERED] = _merged(self.blocks[:-_REMEMBERED])

    def _user(self, row: JsonObject, offset: int) -> None:
        if not row.get("isMeta"):
            self._prompt(row, offset)
        elif isinstance(rows.content(row), list):  # The host's notes about a skill are strings.
            source = json.text(row.get("sourceToolUseID") or row.get("parentUuid"))
            if name := self.launches.pop(source, ""):
                self._add(row, offset, name, rows.text(row))

    def _prompt(self, row: JsonObject, offset: int) -> None:
        if "parentUuid" in row:
            self.forks[f"{row['parentUuid']}"] = (offset, self.reply)
            if len(self.forks) > _REMEMBERED:
                del self.forks[next(iter(self.forks))]
        text = rows.text(row)
        command = rows.tagged(text, "command-name") if text.startswith("<command-") else ""
        self.launches = {json.text(row.get("uuid")): command.lstrip("/")} if command else {}
        if self.queue and not self.dequeued and json.table(row.get("origin")).get("kind") == "human":
            # It had no queue to wait in, so older entries died with an earlier process.
            self.queue = [moment for moment in self.queue if moment >= json.text(row.get("timestamp"))]

    def _launch(self, row: JsonObject, offset: int) -> None:
        name = json.text(json.table(row.get("toolUseResult")).get("commandName"))
        for block in rows.blocks(rows.content(row)):
            self.launches[json.text(block.get("tool_use_id"))] = name

    def _system(self, row: JsonObject, offset: int) -> None:
        if row.get("subtype") == "compact_boundary":
            preserved = json.table(json.table(row.get("compactMetadata")).get("preservedMessages"))
            kept = json.listed(preserved.get("uuids"))
            self.blocks = [block for block in self.blocks if block[1] in kept]
            self.reply, self.forks = (0, 0), {}

    def _restored_skills(self, row: JsonObject, offset: int) -> None:
        for skill in map(json.table, json.listed(json.table(row.get("attachment")).get("skills"))):
            self._add(row, offset, json.text(skill.get("name")), json.text(skill.get("content")))

    def _hook_output(self, row: JsonObject, offset: int) -> None:
        attachment = json.table(row.get("attachment"))
        event = json.text(attachment.get("hookEvent"))
        if attachment.get("type") == "hook_success" and event not in _PLAIN_OUTPUT_EVENTS:
            return
        late = json.table(json.table(attachment.get("response")).get("hookSpecificOutput"))
        found = attachment.get("content") or late.get("additionalContext")
        for text in filter(None, map(json.text, json.listed(found) or [found])):
            self._add(row, offset, (_heading(text) or event) + HOOK_MARK, text)

    def _rename(self, row: JsonObject, offset: int) -> None:
        self.title = json.text(row.get("customTitle"))

    def _queue_operation(self, row: JsonObject, offset: int) -> None:
        operation = row.get("operation")
        if operation == "enqueue":
            self.queue.append(json.text(row.get("timestamp")))
        else:  # Each entry that leaves has a row of its own, whatever the operation is called.
            del self.queue[:1]
            self.dequeued = self.dequeued or operation == "dequeue"


# For each kind of row that matters: what its start must hold to be worth decoding, and who takes it.
_HANDLERS = {
    b"user": (b"", Ledger._user),
    b"tool_result": (b'"Launching skill', Ledger._launch),
    b"system": (b'"content"', Ledger._system),
    b"invoked_skills": (b"", Ledger._restored_skills),
    b"hook_success": (b"", Ledger._hook_output),
    b"hook_additional_context": (b"", Ledger._hook_output),
    b"async_hook_response": (b"", Ledger._hook_output),
    b"custom-title": (b"", Ledger._rename),
    b"queue-operation": (b"", Ledger._queue_operation),
}


def _heading(text: str) -> str:
    """The transcript does not say which plugin sent a text, so its Markdown heading names it."""
    line = text[:200].lstrip().partition("\n")[0]
    return "-".join(line.lstrip("#").lower().split()) if line.startswith("#") else ""


def _merged(blocks: list[Block]) -> list[Block]:
    copies: dict[tuple[str, str], int] = {}
    merged: dict[str, Block] = {}
    for offset, _, name, digest, size, number in blocks:
        seen = copies[name, digest] = copies.get((name, digest), 0) + number
        first, _, _, commonest, total, most = merged.get(name, (offset, "", name, digest, 0, 0))
        merged[name] = (first, "-", name, digest if seen > most else commonest, total + size, max(seen, most))
    return list(merged.values())
