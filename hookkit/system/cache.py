"""Plain data kept on disk for speed. Damage, or another Python, makes it count as missing."""

from __future__ import annotations

import marshal
from typing import Any

from hookkit.system import files, paths

_DIGEST = 16


def load(path: str) -> Any:
    """Raises OSError if there is no such entry, and EOFError if it is damaged."""
    stored = files.read(path)
    data = memoryview(stored)[_DIGEST:]  # A large plan is not copied.
    if stored[:_DIGEST] != _seal(path, data):
        raise EOFError("the entry is damaged")
    return marshal.loads(data)


def save(path: str, value: Any) -> None:
    data = marshal.dumps(value)
    files.replace(path, _seal(path, data) + data)


def _seal(path: str, data: bytes | memoryview) -> bytes:
    return files.digest(files.encoded(paths.name(path) + files.digest(data))).encode()
