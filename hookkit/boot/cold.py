"""The first run of a build on a machine: fill the cache, then carry on as a warm run does."""

from __future__ import annotations

import marshal
import os
import sys
import time

from hookkit.boot import bytecode, loader, packed, private_parts, standard
from hookkit.system import files, locks, trees

_BUILDS_KEPT = 8
_PATIENCE = 10.0
_PYTHON = f"{sys.executable} {sys.version}"


class InMemory(loader.Image):
    """Compiles each module as it is needed: slower than the cache, and as right."""

    def __init__(self, bundle: str, failing: tuple[str, ...]) -> None:
        self.failing = failing
        self.prefix = bundle + "/site-packages/"
        self.sources = packed.unpack(bundle)
        self.offsets = dict.fromkeys(self.sources, 0)

    def get_data(self, path: str) -> bytes:
        member = path[len(self.prefix) :]
        return bytecode.prepare(member, self.sources[member])


def start() -> None:
    cache, bundle = sys.argv[1], os.path.realpath(sys.argv[3])
    failing = private_parts.failing()
    standard.use(failing)
    try:
        _fill(cache, bundle, failing).install()
    except (OSError, EOFError):
        InMemory(bundle, failing).install()
        loader.run(cached=False)
    else:
        loader.run(cached=True)


def _fill(cache: str, bundle: str, failing: tuple[str, ...]) -> loader.Image:
    files.make_folders(cache)
    for folder in (os.path.dirname(cache), cache):
        files.require_own(folder)
        os.chmod(folder, 0o700)
    # Of many first runs at once, one compiles. The rest wait, though not for one that is stuck.
    with locks.Lock(cache + "/lock", _PATIENCE):
        image = _existing(cache, bundle)
        if not image or (image.python, image.failing) != (_PYTHON, failing):
            _prune(os.path.dirname(cache))
            files.replace(cache + "/python", b"")  # On a full disk, fail before the slow part.
            trees.remove(cache + "/plans")  # They hold regexes as the last Python compiled them.
            files.replace(cache + "/image", _build_image(InMemory(bundle, failing)))
            image = loader.Image(cache + "/image", bundle)
        # Windows has one record for all builds: which of them runs is not known to its launchers.
        _remember_interpreter((os.path.dirname(cache) if sys.platform == "win32" else cache) + "/python")
        return image


def _existing(cache: str, bundle: str) -> loader.Image | None:
    try:
        return loader.Image(cache + "/image", bundle)
    except (OSError, EOFError):
        return None


def _build_image(source: InMemory) -> bytes:
    blocks = {name: loader.block(source.get_data(source.prefix + name)) for name in source.offsets}
    offsets, size = {}, 0
    for name, data in blocks.items():
        offsets[name] = size
        size += len(data)
    index = loader.block(marshal.dumps((offsets, _PYTHON, source.failing)))
    return b"".join([blocks["hookkit/boot/loader.py"], index, *blocks.values()])


def _remember_interpreter(record: str) -> None:
    files.replace(record, os.fsencode(sys.executable) + b"\n")
    # The launcher looks again whenever the interpreter is newer than this record.
    stamp = max(time.time(), os.stat(sys.executable).st_mtime + 1)
    os.utime(record, (stamp, stamp))


def _prune(root: str) -> None:
    for _, build in files.by_age(root)[_BUILDS_KEPT:]:
        trees.remove(build)
