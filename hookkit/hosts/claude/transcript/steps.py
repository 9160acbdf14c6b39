"""A transcript as the steps that a person would recognise: what was said, and what was done."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Union

from hookkit.hosts.claude.transcript import long_rows, rows
from hookkit.hosts.claude.transcript.long_rows import LongText
from hookkit.system import files, json
from hookkit.system.json import JsonObject

Text = Union[str, LongText]

_SPOKEN_KINDS = frozenset((b"user", b"assistant", b"queued_command"))
_HOST_OPENINGS = ("<local-command-", "<bash-stdout>", "<bash-stderr>", "<task-notification>")
_REMINDER, _REMINDER_END = "<system-reminder>", "</system-reminder>"
_PASTE_TAG = re.compile(r'^</?pasted_content id="\w+">\n?', re.MULTILINE)


class Step:
    """`role` is user, claude or error; with tools also tool, result, failed, denied or notice."""

    def __init__(self, role: str, row: JsonObject, parts: list[Text], call: JsonObject | None = None) -> None:
        self.role = role
        self.time = json.text(row.get("timestamp"))
        self.parts = parts
        self.call = call or {}  # The `id` and `name` of a tool call, and on the call itself its `input`.
        self.agent = ""

    def text(self) -> Iterator[str]:
        """In pieces of bounded size. Read it before asking for the next step."""
        for number, part in enumerate(self.parts):
            if number:
                yield "\n\n"
            yield from [part] if isinstance(part, str) else part


def read(path: str, start: int = 0, *, tools: bool = False) -> Iterator[Step]:
    """The steps from byte `start` on. Damaged and half-written lines are left out. Raises OSError."""
    return _Reader(path, tools).steps(path, start)


def last_prompt(path: str) -> str | None:
    found = None
    for step in read(path) if files.exists(path) else ():
        if step.role == "user":
            found = next(step.text(), "")
    return found


def each_row(path: str, start: int, kinds: frozenset[bytes]) -> Iterator[JsonObject]:
    with rows.open_file(path) as file:
        for first, end, head, _ in rows.lines(file, start):
            if rows.kind(head) in kinds:
                yield long_rows.decode(file, first, end, head)


def parts_of(content: object) -> list[Text]:
    """The text blocks of a message, with a word in the place of each image or document."""
    parts: list[Text] = []
    for block in rows.blocks(content):
        text = f"[{block['type']}]" if block.get("type") in ("image", "document") else block.get("text")
        if isinstance(text, LongText) or json.text(text).strip():
            parts.append(text)  # type: ignore[arg-type]
    return parts


class _Reader:
    def __init__(self, path: str, tools: bool) -> None:
        self.path = path
        self.tools = tools
        self.names: dict[str, str] = {}  # The tool of each call that has no result yet.
        self.agents: set[str] = set()

    def steps(self, path: str, start: int) -> Iterator[Step]:
        for row in each_row(path, start, _SPOKEN_KINDS | {b"tool_result"} if self.tools else _SPOKEN_KINDS):
            if row.get("type") == "assistant":
                yield from self._assistant(row)
            elif row.get("type") == "user":
                yield from self._results(row)
                yield from self.prompt(row, row, rows.content(row))
            elif queued := json.table(row.get("attachment")):
                yield from self.prompt(row, queued, queued.get("prompt"))

    def _assistant(self, row: JsonObject) -> Iterator[Step]:
        parts = parts_of(rows.content(row))
        if row.get("isApiErrorMessage"):
            yield Step("error", row, parts)
        elif parts and not is_synthetic(row):
            yield Step("claude", row, parts)
        for block in rows.blocks(rows.content(row)):
            if self.tools and block.get("type") == "tool_use":
                call, name = json.text(block.get("id")), json.text(block.get("name"))
                self.names[call] = name
                yield Step("tool", row, [], {"id": call, "name": name, "input": block.get("input")})

    def prompt(self, row: JsonObject, source: JsonObject, content: object) -> Iterator[Step]:
        parts = parts_of(content)
        origin = json.table(source.get("origin")).get("kind", "human")
        if origin != "human" or "hookFeedback" in source:
            if self.tools and parts:
                yield Step("notice", row, [_summary(part) for part in parts])
        elif not (source.get("isMeta") or source.get("isCompactSummary")):
            typed = [_as_typed(part) for part in parts if not _opening(part).startswith(_HOST_OPENINGS)]
            if any(typed):
                yield Step("user", row, list(filter(None, typed)))

    def _results(self, row: JsonObject) -> Iterator[Step]:
        for block in rows.blocks(rows.content(row)):
            if self.tools and block.get("type") == "tool_result":
                call = json.text(block.get("tool_use_id"))
                role = "failed" if block.get("is_error") else "result"
                if was_denied(row):
                    role = "denied"
                outcome = json.table(row.get("toolUseResult"))
                parts = list(filter(None, map(_without_reminders, parts_of(block.get("content")))))
                if outcome.get("status") == "async_launched":
                    parts = ["Started in the background."]  # The rest is instructions for the model.
                yield Step(role, row, parts, {"id": call, "name": self.names.pop(call, "")})
                yield from self._subagent(json.text(outcome.get("agentId")))

    def _subagent(self, agent: str) -> Iterator[Step]:
        path = rows.subagent_path(self.path, agent)
        if agent and agent not in self.agents and files.exists(path):
            self.agents.add(agent)
            for step in self.steps(path, 0):
                step.agent = step.agent or agent
                yield step


def typed_prompt(row: JsonObject) -> str:
    """What a person sent in this row, if anything."""
    queued = json.table(row.get("attachment"))
    found = _Reader("", tools=False).prompt(row, queued or row, queued.get("prompt") or rows.content(row))
    text = "".join(piece for step in found for piece in step.text())
    return "" if text.startswith(("!", "[Request interrupted")) else text


def is_synthetic(row: JsonObject) -> bool:
    """Whether the host wrote this assistant row itself."""
    return json.table(row.get("message")).get("model") == "<synthetic>"


def was_denied(row: JsonObject) -> bool:
    return "toolDenialKind" in row or json.table(row.get("permissionDecision")).get("decision") == "reject"


def _opening(part: Text) -> str:
    return part if isinstance(part, str) else next(iter(part), "")


def _summary(part: Text) -> Text:
    """A notification's one line, and the reason if a hook sent it."""
    opening = _opening(part)
    said = (rows.tagged(opening, tag).strip() for tag in ("summary", "system-reminder"))
    return "\n".join(filter(None, said)) or part


def _as_typed(part: Text) -> Text:
    if not isinstance(part, str):
        return part
    if part.startswith("<command-"):
        arguments = part.partition("<command-args>")[2].rpartition("</command-args>")[0]
        return f"{rows.tagged(part, 'command-name')} {arguments}".strip() or part
    if part.startswith("<bash-input>"):
        return "!" + rows.tagged(part, "bash-input")
    if "<pasted_content" in part:
        part = _PASTE_TAG.sub("", part).strip("\n")
    return _without_reminders(part)


def _without_reminders(part: Text) -> Text:
    """The host puts its reminders before or after a text; one in the middle is being talked about."""
    if not isinstance(part, str) or _REMINDER not in part:
        return part
    part = part.strip()
    while part.startswith(_REMINDER) and _REMINDER_END in part:
        part = part.partition(_REMINDER_END)[2].lstrip()
    while part.endswith(_REMINDER_END) and "\n" + _REMINDER in part:
        part = part.rpartition("\n" + _REMINDER)[0].rstrip()
    return part
