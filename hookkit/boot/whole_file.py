"""The loader's `posix` on Windows. The image is read at once, since an open file could not be replaced."""

from __future__ import annotations

import io
import os

O_RDONLY = 0
environ: dict[bytes, bytes] = {}  # Python does not change the locale's variables here.
unlink, _exit = os.unlink, os._exit


def open(path: str, _: int) -> bytes:
    with io.FileIO(path) as file:
        return file.readall()


def pread(content: bytes, size: int, offset: int) -> bytes:
    return content[offset : offset + size]
