"""The first run of a build on a machine: fill the cache, then carry on as a warm run does."""

from __future__ import annotations

import marshal
import os
import sys
import time

from hookkit.lean import files
from hookkit.start import loader

_BUILDS_KEPT = 8
_PATIENCE = 10.0
_PREFIX = "site-packages/"


def start() -> None:
    cache, bundle = sys.argv[1], os.path.realpath(sys.argv[3])
    try:
        _fill(cache, bundle).install()
    except (OSError, EOFError):
        loader.run(cached=False)  # Straight from the zip: slower, and as right.
    else:
        loader.run(cached=True)


def _fill(cache: str, bundle: str) -> loader.Image:
    files.make_folders(cache)
    for folder in (os.path.dirname(cache), cache):
        if os.stat(folder).st_uid != os.geteuid():
            raise PermissionError(f"{folder} belongs to another user")
        os.chmod(folder, 0o700)
    lock = files.create(cache + "/lock", os.O_WRONLY)
    try:
        _wait_for(lock)
        try:
            image = loader.Image(cache + "/image", bundle)
        except (OSError, EOFError):
            _prune(os.path.dirname(cache))
            files.replace(cache + "/python", b"")  # On a full disk, fail before the slow part.
            files.replace(cache + "/image", _build_image(bundle))
            image = loader.Image(cache + "/image", bundle)
        _remember_interpreter(cache + "/python")
        return image
    finally:
        os.close(lock)


def _wait_for(lock: int) -> None:
    """Of many first runs at once, one compiles. The rest wait, though not for one that is stuck."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return os.lockf(lock, os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _build_image(bundle: str) -> bytes:
    import zipfile

    with zipfile.ZipFile(bundle) as archive:
        members = [name[len(_PREFIX) :] for name in archive.namelist() if name.startswith(_PREFIX)]
        blocks = {name: loader.block(loader.prepare(name, archive.read(_PREFIX + name))) for name in members}
    offsets, size = {}, 0
    for name, data in blocks.items():
        offsets[name] = size
        size += len(data)
    index = loader.block(marshal.dumps(offsets))
    return b"".join([blocks["hookkit/start/loader.py"], index, *blocks.values()])


def _remember_interpreter(record: str) -> None:
    files.replace(record, os.fsencode(sys.executable) + b"\n")
    # The launcher looks again whenever the interpreter is newer than this record.
    stamp = max(time.time(), os.stat(sys.executable).st_mtime + 1)
    os.utime(record, (stamp, stamp))


def _prune(root: str) -> None:
    import shutil

    for _, build in files.by_age(root)[_BUILDS_KEPT:]:
        shutil.rmtree(build, ignore_errors=True)
