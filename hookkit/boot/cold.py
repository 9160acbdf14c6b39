"""A start with no usable cache: runs the code straight from the bundle, until there is one."""

from __future__ import annotations

import gc
import os
import sys

from hookkit.boot import loader, packed


class InMemory(loader.Image):
    """Compiles each module as it is needed: slower than the cache, and as right."""

    cached: loader.Image | None = None

    def __init__(self, bundle: str) -> None:
        self.bundle = bundle
        self.prefix = bundle + "/site-packages/"
        self.sources = packed.unpack(bundle)
        self.offsets = dict.fromkeys(self.sources, 0)
        self.prepared: dict[str, bytes] = {}

    def get_data(self, path: str) -> bytes:
        if self.cached:
            return self.cached.get_data(path)
        member = path[len(self.prefix) :]
        self.prepared[member] = loader.prepare(member, self.sources[member])
        return self.prepared[member]


def load(bundle: str) -> InMemory:
    """Makes all of the bundle importable."""
    memory = InMemory(bundle)
    memory.join_finders()
    from hookkit.boot import private_parts

    memory.failing = private_parts.failing()
    memory.install()
    return memory


def start() -> None:
    gc.set_threshold(1_000_000)  # As a warm start does.
    memory = load(os.path.realpath(sys.argv[3]))
    from hookkit.boot import filling

    memory.get_data(memory.prefix + "hookkit/__init__.py")  # This run had it from the zip.
    try:
        memory.cached = filling.fill(sys.argv[1], memory.bundle, memory.sources, memory.failing)
        for member, data in memory.prepared.items():
            memory.cached.keep(member, data)
    except (OSError, EOFError):
        pass
    loader.run(cached=memory.cached is not None)
