"""Finds the rules, and their compiled plan in the cache.

An entry's name is a hash of the content of all the files read so far. It holds either the plans, or
the next file to read. So an edit holds at once, and a plugin that has only moved is still warm.
"""

from __future__ import annotations

import marshal
import posix

from hookkit.lean import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookkit.engine.call import Data

    # A path from the rules' folder, whether its content matters or only that it exists, and what was seen.
    Input = tuple[str, bool, bytes]

RULES_LIMIT = 4 << 20
_ENTRIES_KEPT = 400


def beside(executable: str) -> str:
    """rules.toml beside the executable, else in the folder above; through a link, beside its target."""
    folder = paths.resolve(paths.parent(executable))
    usual = _near(folder)
    if files.exists(usual):
        return usual
    linked = _near(paths.parent(paths.resolve(executable)))
    return linked if files.exists(linked) else usual


def _near(folder: str) -> str:
    here = folder + "/rules.toml"
    return here if files.exists(here) else paths.join(paths.parent(folder), "rules.toml")


def observe(path: str, content: bool) -> bytes:
    """What the cache's key takes from a file. It starts with "+" if the file is there."""
    if not content:
        return b"+" if files.exists(path) else b"-"
    try:
        return b"+" + files.read(path, RULES_LIMIT + 1)
    except (OSError, ValueError):
        return b"-"


def plan_for(event: str, rules_file: str, cache: str | None) -> Data | None:
    """None if no rule concerns the event. Raises HookkitError if the rules do not load."""
    plans = _cached(rules_file, cache) if cache else None
    if plans is None:
        from hookkit.compiler.plan import compile_plans

        plans, inputs = compile_plans(rules_file)
        if cache:
            _store(plans, inputs, rules_file, cache)
    encoded = plans.get(event)
    return marshal.loads(encoded) if encoded else None


def _first_key(rules_file: str) -> str:
    # The last two names of the path decide where the wiring is, and they appear in messages.
    folder = paths.name(paths.parent(rules_file))
    return ascii((paths.name(rules_file), folder if folder.startswith("hook") else ""))


def _next_key(key: str, seen: bytes) -> str:
    return files.digest(key.encode() + seen)


def _cached(rules_file: str, cache: str) -> Data | None:
    folder = paths.parent(rules_file)
    key, entry = _first_key(rules_file), (paths.name(rules_file), True)
    while isinstance(entry, tuple):
        key = _next_key(key, observe(paths.join(folder, entry[0]), entry[1]))
        try:
            stored = files.read(f"{cache}/plans/{key}")
        except OSError:
            return None
        if stored[:16] != _next_key(key, stored[16:]).encode():
            return None
        entry = marshal.loads(stored[16:])
    return entry


def _store(plans: Data, inputs: Sequence[Input], rules_file: str, cache: str) -> None:
    entries: list[Any] = [*((name, content) for name, content, _ in inputs[1:]), plans]
    key = _first_key(rules_file)
    try:
        for (_, _, seen), entry in zip(inputs, entries):
            key = _next_key(key, seen)
            data = marshal.dumps(entry)
            files.replace(f"{cache}/plans/{key}", _next_key(key, data).encode() + data)
        posix.utime(cache)  # Builds are pruned by age.
        if len(posix.listdir(cache + "/plans")) > _ENTRIES_KEPT:
            for _, path in files.by_age(cache + "/plans")[_ENTRIES_KEPT // 2 :]:
                files.remove(path)
    except OSError:
        pass  # The next call compiles again.
