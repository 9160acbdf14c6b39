"""The executable itself: reading it, judging a copy and installing one."""

from __future__ import annotations

import hashlib
import re
import sys

from hookkit.errors import HookkitError
from hookkit.system import disk, files
from hookkit.system.portable import os
from hookkit.system.versions import numbers

_SIGNATURE = b"\n# hookkit "
_END_RECORD = b"PK\x05\x06"
_SEAL = rb"\n# seal ([0-9a-f]{64})"
_FIRST_SEALED = [0, 2, 0]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def sealed(data: bytes) -> bytes:
    """The bundle with its seal right: the digest of all its other bytes. Empty if it has no seal."""
    seal = re.search(_SEAL, data)
    if not seal:
        return b""
    before, after = data[: seal.start(1)], data[seal.end(1) :]
    return before + digest(before + after).encode() + after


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
    intact = sealed(data)
    if intact != data and (intact or numbers(version_of(data)) >= _FIRST_SEALED):
        return "was edited or damaged after it was built"
    return ""


def running() -> bytes:
    path = os.path.realpath(sys.argv[0])
    data = disk.content(path) or b""
    if cause := damage(data):
        raise HookkitError(f"{disk.whole(path)} {cause}; install hookkit again")
    return data


def require_replaceable(path: str) -> None:
    data = disk.content(path)
    if data and not version_of(data) and not data.startswith(b"version https://git-lfs"):
        raise HookkitError(f"{disk.shown(path)} is some other file, where the bundle must go; move it away")


def require_no_downgrade(path: str, data: bytes) -> None:
    old, new = version_of(disk.content(path) or b""), version_of(data)
    if numbers(old) > numbers(new):
        raise HookkitError(
            f"{disk.shown(path)} is hookkit {old}, and this is the older {new}; "
            "run `init` from a newer one, or add --force to downgrade"
        )


def install(path: str, data: bytes) -> bool:
    """By rename, so that a session running the old one is not disturbed. Returns whether it changed."""
    if disk.content(path) == data and os.access(path, os.X_OK):
        return False
    files.replace(path, data, 0o777)
    return True
