"""Plain data kept on disk for speed. Damage, or another Python, makes it count as missing."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from typing import Any

from hookkit.system import files, paths

_DIGEST = 16


def load(path: str) -> Any:
    """Raises OSError if there is no such entry, and EOFError if it is damaged."""
    return marshal.loads(_unsealed(path, files.read(path)))


def save(path: str, value: Any) -> None:
    files.replace(path, _sealed(path, marshal.dumps(value)))


def load_part(path: str, bounds: Sequence[int], number: int) -> bytes:
    """One of those that `save_parts` was given, with none of the others read. Raises as `load` does."""
    start, end = bounds[number : number + 2]
    return bytes(_unsealed(f"{path}-{number}", files.read_range(path, start, end)))


def save_parts(path: str, parts: Sequence[bytes]) -> list[int]:
    """Returns the bounds that `load_part` needs."""
    sealed = [_sealed(f"{path}-{number}", part) for number, part in enumerate(parts)]
    files.replace(path, b"".join(sealed))
    bounds = [0]
    for part in sealed:
        bounds.append(bounds[-1] + len(part))
    return bounds


def _sealed(path: str, data: bytes) -> bytes:
    return _seal(path, data) + data


def _unsealed(path: str, stored: bytes) -> memoryview:
    data = memoryview(stored)[_DIGEST:]  # A large entry is not copied.
    if stored[:_DIGEST] != _seal(path, data):
        raise EOFError("the entry is damaged")
    return data


def _seal(path: str, data: bytes | memoryview) -> bytes:
    return files.digest(files.encoded(paths.name(path) + files.digest(data))).encode()
