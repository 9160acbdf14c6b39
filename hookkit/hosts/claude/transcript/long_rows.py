"""Decodes a transcript row of any length in bounded memory, by leaving its long strings on disk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from hookkit.hosts.claude.transcript import rows
from hookkit.system import files, json
from hookkit.system.json import JsonObject

_PIECE = 1 << 15
_FULL = 1 << 18  # A nested list or table is cut once this much of it has been kept.
_WHOLE_DEPTH = 2  # The row and its message keep all their keys.
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
_STAND_IN = "\0long"
_TOKEN = re.compile(rb'[^"\[\]{},]+|.', re.DOTALL)
_STRING_BODY = re.compile(rb'[^"\\]*(?:\\.[^"\\]*)*', re.DOTALL)
_CUT_MARKS = {ord("["): ',"…"'.encode(), ord("{"): ',"…":"…"'.encode()}


class LongText:
    """A JSON string that stays in the file, and can be read for as long as that is open."""

    def __init__(self, file: BinaryIO, start: int, end: int) -> None:
        self._descriptor, self._start, self._end = file.fileno(), start, end

    def __iter__(self) -> Iterator[str]:
        position = self._start
        while data := files.read_at(self._descriptor, min(_PIECE, self._end - position), position):
            text, used = _whole_characters(data, is_last=position + len(data) == self._end)
            yield text
            position += used


def decode(file: BinaryIO, start: int, end: int, head: bytes) -> JsonObject:
    """As `rows.decode`, but a long string in a long row is a `LongText`."""
    if len(head) == end - start:
        return rows.decode(head)
    try:
        return json.table(_revive(rows.decode(_outline(_tokens(file, start, end))), file))
    except RecursionError:
        return {}


def _whole_characters(data: bytes, is_last: bool) -> tuple[str, int]:
    """Decode as much of `data` as ends between two characters; also return how much that was."""
    for size in range(len(data) - (not is_last), max(len(data) - 2 * _LONGEST_ESCAPE, 0), -1):
        if size < len(data) and data[size] & 0xC0 == 0x80:  # Inside a UTF-8 sequence.
            continue
        try:
            text: str = json.loads(f'"{data[:size].decode("utf-8", "replace")}"')
        except ValueError:
            continue
        if is_last or not "\ud800" <= text[-1] <= "\udbff":
            return text, size
    return data.decode("utf-8", "replace"), len(data)  # It is damaged, so show it as it is.


def _tokens(file: BinaryIO, position: int, end: int) -> Iterator[bytes]:
    """The JSON text in order, with a stand-in for each long string."""
    while data := files.read_at(file.fileno(), min(_PIECE, end - position), position):
        at = 0
        while token := _TOKEN.match(data, at):
            if token[0] != b'"':
                at = token.end()
            elif data[(stop := _body_end(data, at + 1)) : stop + 1] == b'"':
                at = stop + 1
            else:
                break
            yield data[token.start() : at]
        if at == 0:  # The string did not end within a whole piece.
            stop = _string_end(file, position + 1, end)
            yield json.dumps([_STAND_IN, position + 1, stop]).encode()
            at = min(stop + 1, end) - position
        position += at


def _body_end(data: bytes, start: int) -> int:
    body = _STRING_BODY.match(data, start)
    return body.end() if body else start


def _string_end(file: BinaryIO, position: int, end: int) -> int:
    while size := _body_end(files.read_at(file.fileno(), min(_PIECE, end - position), position), 0):
        position += size
    return position


def _outline(tokens: Iterator[bytes]) -> bytes:
    kept = bytearray()
    opened: list[int] = []
    for token in tokens:
        if token == b"," and len(opened) > _WHOLE_DEPTH and len(kept) - opened[-1] > _FULL:
            kept += _CUT_MARKS[kept[opened[-1]]]
            token = _skip_to_close(tokens)
        if token in (b"[", b"{"):
            opened.append(len(kept))
        elif token in (b"]", b"}"):
            del opened[-1:]
        kept += token
        if len(kept) > 8 * _FULL:
            return b""  # No row of the host's looks like this.
    return bytes(kept)


def _skip_to_close(tokens: Iterator[bytes]) -> bytes:
    depth = 1
    for token in tokens:
        depth += (token in (b"[", b"{")) - (token in (b"]", b"}"))
        if depth == 0:
            return token
    return b""


def _revive(value: Any, file: BinaryIO) -> Any:
    if isinstance(value, dict):
        return {key: _revive(item, file) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) == 3 and value[0] == _STAND_IN:
        return LongText(file, rows.count(value[1]), rows.count(value[2]))
    return [_revive(item, file) for item in value]
