"""Keeps each transcript's ledger between calls, so that a call reads only the rows added since."""

from __future__ import annotations

import marshal
import posix
from typing import BinaryIO

from hookkit.hosts.claude.transcript import rows
from hookkit.hosts.claude.transcript.ledger import Ledger
from hookkit.system import files, store
from hookkit.system.json import JsonObject

_FORMAT = 1  # Raise it when a ledger's attributes or their meaning change.
_CHECKPOINT = 16 << 20  # A call that is cut off leaves the next one less to read.
_KEPT_DAYS = 7
_DIGEST = 16


def read(path: str) -> tuple[Ledger, JsonObject]:
    """The ledger and the model's latest row. A file yet to be written is empty. Raises OSError."""
    try:
        file = rows.open_file(path)
    except FileNotFoundError:
        return Ledger(), {}
    with file:
        ledger = _catch_up(file, _place(path))
        return ledger, rows.read(file, *ledger.reply) if ledger.reply[1] else {}


def _catch_up(file: BinaryIO, place: str) -> Ledger:
    ledger, saved = _load(file, place)
    reached = saved
    for start, end, head, finished in rows.lines(file, saved):
        if finished:
            ledger.take(file, start, end, head)
            reached = end
        if reached - saved > _CHECKPOINT:
            _save(file, place, ledger, saved := reached)
    if reached > saved:
        _save(file, place, ledger, reached)
    return ledger


def _place(path: str) -> str:
    try:
        return f"{store.root()}/transcripts/{store.fingerprint(path)}.{_FORMAT}"
    except OSError:
        return ""


def _seal(file: BinaryIO, offset: int) -> tuple[int, str]:
    """Differs once the file has been replaced, shortened or rewritten before `offset`."""
    size = min(offset, 4096)
    return posix.fstat(file.fileno()).st_ino, files.digest(posix.pread(file.fileno(), size, offset - size))


def _load(file: BinaryIO, place: str) -> tuple[Ledger, int]:
    ledger = Ledger()
    try:
        data = files.read(place)
    except OSError:
        return ledger, 0
    # The digest differs between Python versions too, as marshal's format may.
    if data[:_DIGEST] == files.digest(data[_DIGEST:]).encode():
        offset, seal, attributes = marshal.loads(data[_DIGEST:])
        if seal == _seal(file, offset):
            vars(ledger).update(attributes)
            return ledger, offset
    return ledger, 0


def _save(file: BinaryIO, place: str, ledger: Ledger, offset: int) -> None:
    if not place:
        return
    data = marshal.dumps((offset, _seal(file, offset), vars(ledger)))
    try:
        is_new = not files.exists(place)
        files.replace(place, files.digest(data).encode() + data)
        if is_new:
            store.prune(place.rpartition("/")[0], _KEPT_DAYS)
    except OSError:
        pass  # The next call reads these rows again.
