"""Locks on files. Each ends with its process, and a forked process does not inherit it."""

from __future__ import annotations

import sys
import time

from hookkit.system import files

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
else:
    import posix


class Lock:
    """Held from its making until `release`, or the end of a `with`."""

    def __init__(self, path: str, patience: float | None = None) -> None:
        """Waits for ever, or raises OSError after `patience` seconds."""
        self._path = path
        while True:
            self._descriptor = files.create(path)
            try:
                self._take(patience)
            except BaseException:
                self.release()
                raise
            if posix.fstat(self._descriptor).st_nlink:
                return
            self.release()  # The file was removed while we waited.

    def _take(self, patience: float | None) -> None:
        deadline = time.monotonic() + (patience or 0)
        while True:
            try:
                return posix.lockf(self._descriptor, posix.F_LOCK if patience is None else posix.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.02)

    def mark(self) -> bool:
        """Make the file look new, and leave a byte in it. Returns whether no holder has done so before."""
        files.touch(self._path)
        if is_first := not posix.fstat(self._descriptor).st_size:
            posix.ftruncate(self._descriptor, 1)
        return is_first

    def release(self, *_: object) -> None:
        posix.close(self._descriptor)

    def __enter__(self) -> None:
        pass

    __exit__ = release


def is_held(path: str) -> bool:
    try:
        with Lock(path, patience=0):
            return False
    except OSError:
        return True
