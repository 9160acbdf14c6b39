"""Writes a session's steps as Markdown or as JSON Lines, a piece at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TextIO

from hookkit.hosts.claude.transcript.long_rows import LongText
from hookkit.hosts.claude.transcript.steps import Step
from hookkit.system import json, terminal

_MESSAGE_LIMIT = 2000
_TOOL_LIMIT = 500
_PROSE_ROLES = ("user", "claude", "error")
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_FENCE = re.compile(r"^(`{3,}|~{3,})", re.MULTILINE)


def write_markdown(steps: Iterable[Step], stream: TextIO, *, raw: bool = False) -> int:
    """Returns the number of steps. Long texts are cut unless `raw`."""
    number = 0
    for number, step in enumerate(steps, 1):
        stream.write(terminal.paint(_heading(number, step), "bold", stream) + "\n\n")
        is_prose = step.role in _PROSE_ROLES
        pieces = map(printable, _input_text(step.call["input"]) if step.role == "tool" else step.text())
        body = pieces if raw else [_cut(pieces, _MESSAGE_LIMIT if is_prose else _TOOL_LIMIT)]
        _write_body(body, "" if is_prose else "    ", stream)
    return number


def write_json(steps: Iterable[Step], stream: TextIO) -> int:
    """One object a line, with nothing cut. Returns the number of steps."""
    number = 0
    for number, step in enumerate(steps, 1):
        fields = {"step": number, "time": step.time, "role": step.role, "agent": step.agent or None}
        stream.write(json.dumps(fields)[:-1] + ',"text":')
        stream.writelines(_json_string(step.text()))
        if step.call:
            stream.write(',"tool":')
            stream.writelines(_json(step.call))
        stream.write("}\n")
    return number


def printable(text: str) -> str:
    """`text` with nothing that a terminal would obey, and nothing that UTF-8 cannot hold."""
    if text.replace("\n", " ").replace("\t", " ").isprintable():
        return text
    text = terminal.without_controls(_ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text else text)
    return text.encode("utf-8", "replace").decode()


def _heading(number: int, step: Step) -> str:
    words = (step.role.upper(), step.call.get("name"), step.agent and f"(subagent {step.agent[:7]})")
    title = terminal.one_line(printable(" ".join(filter(None, words))))
    return f"## [{number}] {_local_time(step.time)} — {title}"


def _local_time(stamp: str) -> str:
    try:
        return datetime.fromisoformat(stamp.replace("Z", "+00:00")).astimezone().isoformat(" ")[:19]
    except (ValueError, OverflowError):
        return "unknown time"


def _cut(pieces: Iterable[str], limit: int) -> str:
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > limit:
            text = text[:limit].rstrip()
            fences = _FENCE.findall(text)
            closing = "\n" + fences[-1] if len(fences) % 2 else ""
            return f"{text}{closing}\n[… cut; --raw prints it all]"
    return text


def _write_body(pieces: Iterable[str], indent: str, stream: TextIO) -> None:
    pending, ending = indent, ""  # Line breaks are held back, so that the last ones can be dropped.
    for piece in pieces:
        if text := piece.rstrip("\n"):
            stream.write(pending + text.replace("\n", "\n" + indent))
            pending, ending = "", "\n\n"
        pending += ("\n" + indent) * (len(piece) - len(text))
    stream.write(ending)


def _input_text(fields: object) -> Iterator[str]:
    for name, value in fields.items() if isinstance(fields, dict) else [("input", fields)]:
        yield f"{name}: "
        yield from (
            [value] if isinstance(value, str) else value if isinstance(value, LongText) else _json(value)
        )
        yield "\n"


def _json(value: object) -> Iterator[str]:
    if isinstance(value, LongText):
        yield from _json_string(value)
    elif isinstance(value, dict) and value:
        for number, (key, item) in enumerate(value.items()):
            yield f"{',' if number else '{'}{json.dumps(key)}:"
            yield from _json(item)
        yield "}"
    elif isinstance(value, list) and value:
        for number, item in enumerate(value):
            yield "," if number else "["
            yield from _json(item)
        yield "]"
    else:
        yield json.dumps(value)


def _json_string(pieces: Iterable[str]) -> Iterator[str]:
    yield '"'
    for piece in pieces:
        yield json.dumps(piece)[1:-1]
    yield '"'
