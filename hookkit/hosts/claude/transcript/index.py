"""Keeps each transcript's ledger between calls, so that a call reads only the rows added since."""

from __future__ import annotations

from typing import BinaryIO

from hookkit.hosts.claude.transcript import rows, usage
from hookkit.hosts.claude.transcript.ledger import Ledger
from hookkit.system import cache, files, store
from hookkit.system.json import JsonObject

_FORMAT = 1  # Raise it when a ledger's attributes or their meaning change.
_CHECKPOINT = 16 << 20  # A call that is cut off leaves the next one less to read.
_KEPT_DAYS = 7


def read(path: str) -> tuple[Ledger, JsonObject]:
    """The ledger and the model's latest row. A file yet to be written is empty. Raises OSError."""
    try:
        file = rows.open_file(path)
    except FileNotFoundError:
        return Ledger(), {}
    with file:
        ledger = Ledger()
        _catch_up(ledger, file, _entry(path))
        return ledger, rows.read(file, *ledger.reply) if ledger.reply[1] else {}


def tokens(path: str) -> dict[str, int]:
    """Kept apart from the ledger, since every reply must be decoded for it. Raises OSError."""
    used = usage.Usage()
    with rows.open_file(path) as file:
        _catch_up(used, file, _entry(path + "#usage"))
    return used.tokens


def _catch_up(ledger: Ledger | usage.Usage, file: BinaryIO, entry: str) -> None:
    reached = saved = _load(ledger, file, entry)
    for start, end, head, finished in rows.lines(file, saved):
        if finished:
            ledger.take(file, start, end, head)
            reached = end
        if reached - saved > _CHECKPOINT:
            _save(file, entry, ledger, saved := reached)
    if reached > saved:
        _save(file, entry, ledger, reached)


def _entry(path: str) -> str:
    try:
        return f"{store.root()}/transcripts/{store.fingerprint(path)}.{_FORMAT}"
    except OSError:
        return ""


def _seal(file: BinaryIO, offset: int) -> tuple[int, str]:
    """Differs once the file has been replaced, shortened or rewritten before `offset`."""
    size = min(offset, 4096)
    return files.identity(file.fileno()), files.digest(files.read_at(file.fileno(), size, offset - size))


def _load(ledger: Ledger | usage.Usage, file: BinaryIO, entry: str) -> int:
    """Returns how far it has read."""
    try:
        offset, seal, attributes = cache.load(entry)
    except (OSError, EOFError):
        return 0
    if seal != _seal(file, offset):
        return 0
    vars(ledger).update(attributes)
    return int(offset)


def _save(file: BinaryIO, entry: str, ledger: Ledger | usage.Usage, offset: int) -> None:
    if not entry:
        return
    try:
        is_new = not files.exists(entry)
        cache.save(entry, (offset, _seal(file, offset), vars(ledger)))
        if is_new:
            store.prune(entry.rpartition("/")[0], _KEPT_DAYS)
    except OSError:
        pass  # The next call reads these rows again.
