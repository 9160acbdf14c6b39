"""The executable itself: reading it, judging a copy and installing one."""

from __future__ import annotations

import os
import sys

from hookkit.errors import HookkitError
from hookkit.lean import files
from hookkit.plugin import disk

_SIGNATURE = b"\n# hookkit "
_END_RECORD = b"PK\x05\x06"


def version_of(data: bytes) -> str:
    """Empty if this is no hookkit bundle."""
    return data[:80].partition(_SIGNATURE)[2].partition(b":")[0].decode("ascii", "replace")


def damage(data: bytes) -> str:
    """What is wrong with a copy of the bundle, if anything."""
    if data.startswith(b"version https://git-lfs"):
        return "is a Git LFS pointer and not the bundle"
    if data.startswith(b"#!/bin/sh\r\n"):
        return "was damaged by line-ending conversion"
    if not version_of(data):
        return "is not a hookkit bundle"
    # A zip's last record says where its directory lies, so any byte lost or gained shows.
    end = data[-22:]
    length = sum(int.from_bytes(end[at : at + 4], "little") for at in (12, 16)) + len(end)
    if not end.startswith(_END_RECORD) or length != len(data):
        return "was cut short, or damaged by an editor or by line-ending conversion"
    return ""


def running() -> bytes:
    path = os.path.realpath(sys.argv[0])
    data = disk.content(path) or b""
    if cause := damage(data):
        raise HookkitError(f"{path} {cause}, so it cannot be copied; install hookkit again")
    return data


def require_replaceable(path: str) -> None:
    data = disk.content(path)
    if data and not version_of(data) and not data.startswith(b"version https://git-lfs"):
        raise HookkitError(f"{disk.shown(path)} is some other file, where the bundle must go; move it away")


def install(path: str, data: bytes) -> bool:
    """By rename, so that a session running the old one is not disturbed. Returns whether it changed."""
    if disk.content(path) == data and os.access(path, os.X_OK):
        return False
    files.replace(path, data, 0o777)
    return True
