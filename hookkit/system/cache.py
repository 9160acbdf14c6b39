"""Plain data kept on disk for speed. Damage, or another Python, makes it count as missing."""

from __future__ import annotations

import marshal
from typing import Any

from hookkit.system import files, paths

_DIGEST = 16


def load(path: str) -> Any:
    """Raises OSError if there is no such entry, and EOFError if it is damaged."""
    stored = files.read(path)
    if stored[:_DIGEST] != _seal(path, stored[_DIGEST:]):
        raise EOFError("the entry is damaged")
    return marshal.loads(stored[_DIGEST:])


def save(path: str, value: Any) -> None:
    data = marshal.dumps(value)
    files.replace(path, _seal(path, data) + data)


def _seal(path: str, data: bytes) -> bytes:
    return files.digest(files.encoded(paths.name(path)) + data).encode()
