"""Makes a build's cache: the image, and the record of which Python runs it."""

from __future__ import annotations

import marshal
import os
import sys
import time

from hookkit.boot import loader
from hookkit.system import files, locks, trees

_BUILDS_KEPT = 8
_LOADER = "hookkit/boot/loader.py"
_PATIENCE = 10.0
_PYTHON = f"{sys.executable} {sys.version}"


def fill(cache: str, bundle: str, sources: dict[str, bytes], failing: tuple[str, ...]) -> loader.Image:
    files.make_folders(cache)
    for folder in (os.path.dirname(cache), cache):
        files.require_own(folder)
        os.chmod(folder, 0o700)
    # Of many first runs at once, one writes. The rest wait, though not for one that is stuck.
    with locks.Lock(cache + "/lock", _PATIENCE):
        image = _existing(cache, bundle)
        if not image or (image.python, image.failing) != (_PYTHON, failing):
            _prune(os.path.dirname(cache))
            files.replace(cache + "/python", b"")  # No start is warm until all is in place.
            if files.exists(cache + "/plans"):  # They hold regexes as the last Python compiled them.
                trees.remove(cache + "/plans")
            files.replace(cache + "/image", _new_image(sources, failing))
            image = loader.Image(cache + "/image", bundle)
        # Windows has one record for all builds: which of them runs is not known to its launchers.
        _remember_interpreter((os.path.dirname(cache) if sys.platform == "win32" else cache) + "/python")
        return image


def _existing(cache: str, bundle: str) -> loader.Image | None:
    try:
        return loader.Image(cache + "/image", bundle)
    except (OSError, EOFError):
        return None


def _new_image(sources: dict[str, bytes], failing: tuple[str, ...]) -> bytes:
    entries = {name: bytes(loader.CELL) + loader.block(source) for name, source in sources.items()}
    offsets, size = {}, 0
    for name, entry in entries.items():
        offsets[name] = size
        size += len(entry)
    first = loader.block(loader.prepare(_LOADER, sources[_LOADER]))
    return b"".join([first, loader.block(marshal.dumps((offsets, _PYTHON, failing))), *entries.values()])


def _remember_interpreter(record: str) -> None:
    files.replace(record, os.fsencode(sys.executable) + b"\n")
    # The launcher looks again whenever the interpreter is newer than this record.
    stamp = max(time.time(), os.stat(sys.executable).st_mtime + 1)
    os.utime(record, (stamp, stamp))


def _prune(root: str) -> None:
    for _, build in files.by_age(root)[_BUILDS_KEPT:]:
        trees.remove(build)
