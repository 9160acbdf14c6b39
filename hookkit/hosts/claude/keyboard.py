"""Whose turn it is to type."""

from __future__ import annotations

from hookkit.hosts.claude import process
from hookkit.system import files, shared_locks, store
from hookkit.system.portable import os

_LOCK_DAYS = 30


class Keyboard:
    """Lets one process at a time type into a host, whichever plugin it works for.

    One that `goes_last` gives way to all others, so that an exit cannot overtake a typed prompt.
    """

    def __init__(self, goes_last: bool) -> None:
        folder = store.root() + "/keyboards"
        self._keys, self._queue = (
            files.create(f"{folder}/{process.pid()}.{name}", os.O_TRUNC) for name in ("keys", "queue")
        )
        store.prune(folder, _LOCK_DAYS)
        self._goes_last = goes_last

    def __enter__(self) -> Keyboard:
        if not self._goes_last:
            shared_locks.take(self._queue, is_shared=True)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._keys)
        os.close(self._queue)

    def take(self) -> bool:
        """Take or keep the keyboard if it is this process's turn. Never blocks."""
        if self._goes_last:
            if not shared_locks.take(self._queue, wait=False):
                shared_locks.release(self._keys)
                return False
            shared_locks.release(self._queue)
        return shared_locks.take(self._keys, wait=False)
