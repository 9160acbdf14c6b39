"""The lines of a transcript, and what each is about, found without decoding it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import BinaryIO

from hookkit.system import files, json

LONGEST = 1 << 18
TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_TYPE = b'"type":'
_HEAD = 1000
# An assistant row starts with its message, whose type therefore comes before the row's own.
_KINDS = {b"message": b"assistant", b"tool_use": b"assistant", b"thinking": b"assistant"}


def subagent_path(transcript: str, agent: str) -> str:
    return f"{transcript.removesuffix('.jsonl')}/subagents/agent-{agent.replace('/', '')}.jsonl"


def with_subagents(transcript: str) -> list[str]:
    found, folders = [], [f"{transcript.removesuffix('.jsonl')}/subagents"]
    for folder in folders:
        for entry in files.listing(folder):
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}/{entry.name}")
            elif entry.name.startswith("agent-") and entry.name.endswith(".jsonl"):
                found.append(f"{folder}/{entry.name}")
    return [transcript, *sorted(found)]


def open_file(path: str) -> BinaryIO:
    return open(path, "rb", 1 << 16, opener=files.open_to_read)


def lines(file: BinaryIO, start: int) -> Iterator[tuple[int, int, bytes, bool]]:
    """Each line's start, end and first `LONGEST` bytes, and whether the host has finished writing it."""
    file.seek(start)
    while head := file.readline(LONGEST):
        part, end = head, start + len(head)
        while len(part) == LONGEST and part[-1] != 10:
            part = file.readline(LONGEST)
            end += len(part)
        finished = part[-1:] == b"\n"
        yield start, end, head, finished
        if not finished:
            return
        start = end


def kind(head: bytes) -> bytes:
    """The row's type, but `tool_result` for a user row that holds one, and an attachment's own type."""
    found, end = _next_type(head, 0)
    if found == b"attachment":
        return _next_type(head, end)[0]
    if found == b"user":
        return b"tool_result" if head.find(b'"tool_result"', end, _HEAD) > 0 else found
    if found == b"text":  # The keys are in another order than the host's.
        return b"assistant" if b'"assistant"' in head else b"user"
    return _KINDS.get(found, found)


def _next_type(head: bytes, start: int) -> tuple[bytes, int]:
    # A quote inside a JSON string is escaped, so no message can imitate a key.
    key = head.find(_TYPE, start)
    if key < 0:
        return b"", len(head)
    first = head.find(b'"', key + len(_TYPE)) + 1
    last = head.find(b'"', first)
    return head[first:last], last


def decode(line: bytes) -> json.JsonObject:
    """A damaged line is an empty row."""
    try:
        return json.table(json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff")))
    except ValueError:
        return {}


def read(file: BinaryIO, start: int, end: int) -> json.JsonObject:
    return decode(files.read_at(file.fileno(), end - start, start))


def latest(path: str) -> Iterator[json.JsonObject]:
    """The rows in a transcript's last `LONGEST` bytes, newest first. None if it cannot be read."""
    try:
        with open_file(path) as file:
            file.seek(max(0, file.seek(0, 2) - LONGEST))
            tail = file.read().splitlines()
    except (OSError, ValueError):
        tail = []
    return map(decode, reversed(tail))


def count(value: object) -> int:
    return value if isinstance(value, int) else 0


def blocks(content: object) -> list[json.JsonObject]:
    """A message's content as a list of blocks, which the host shortens to a string where it can."""
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}] if content else []


def content(row: json.JsonObject) -> object:
    return json.table(row.get("message")).get("content")


def text(row: json.JsonObject) -> str:
    return "\n".join(json.text(block["text"]) for block in blocks(content(row)) if "text" in block)


def tagged(source: str, tag: str) -> str:
    """What stands between `<tag>` and `</tag>`."""
    return source.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]
