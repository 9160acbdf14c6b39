"""Finds the rules, and their compiled plan in the cache.

An entry's name is a hash of the content of all the files read so far. It holds a list of the next files
to look at, or at last a tuple of the events that have a plan, each in an entry of its own. So an edit
holds at once, and a plugin that has only moved is still warm.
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
_ENTRIES_KEPT = 1000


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
    if cache:
        try:
            return _cached(event, rules_file, cache)
        except (OSError, EOFError):
            pass
    from hookkit.compiler.plan import compile_plans

    plans, inputs = compile_plans(rules_file)
    if cache:
        try:
            _store(plans, inputs, rules_file, cache)
        except OSError:
            pass  # The next call compiles again.
    return plans.get(event)


def _first_key(rules_file: str) -> str:
    # The last two names of the path decide where the wiring is, and they appear in messages.
    folder = paths.name(paths.parent(rules_file))
    return ascii((paths.name(rules_file), folder if folder.startswith("hook") else ""))


def _next_key(key: str, seen: bytes) -> str:
    return files.digest(key.encode() + seen)


def _cached(event: str, rules_file: str, cache: str) -> Data | None:
    folder = paths.parent(rules_file)
    key, entry = _first_key(rules_file), [(paths.name(rules_file), True)]
    while isinstance(entry, list):
        for name, content in entry:
            key = _next_key(key, observe(paths.join(folder, name), content))
        entry = _read_entry(cache, key)
    return _read_entry(cache, f"{key}-{event}") if event in entry else None


def _read_entry(cache: str, key: str) -> Any:
    stored = files.read(f"{cache}/plans/{key}")
    if stored[:16] != _next_key(key, stored[16:]).encode():
        raise EOFError("the entry is damaged")
    return marshal.loads(stored[16:])


def _write_entry(cache: str, key: str, entry: Any) -> None:
    data = marshal.dumps(entry)
    files.replace(f"{cache}/plans/{key}", _next_key(key, data).encode() + data)


def _steps(inputs: Sequence[Input]) -> list[list[Input]]:
    """The inputs for each entry. Only a file's content can decide which files come after it."""
    steps: list[list[Input]] = [[]]
    for name, content, seen in inputs:
        steps[-1].append((name, content, seen))
        if content:
            steps.append([])
    return [step for step in steps if step]


def _store(plans: dict[str, Data], inputs: Sequence[Input], rules_file: str, cache: str) -> None:
    steps = _steps(inputs)
    entries: list[Any] = [[(name, content) for name, content, _ in step] for step in steps[1:]]
    key = _first_key(rules_file)
    for step, entry in zip(steps, [*entries, tuple(plans)]):
        for _, _, seen in step:
            key = _next_key(key, seen)
        _write_entry(cache, key, entry)
    for event, plan in plans.items():
        _write_entry(cache, f"{key}-{event}", plan)
    posix.utime(cache)  # Builds are pruned by age.
    if len(posix.listdir(cache + "/plans")) > _ENTRIES_KEPT:
        files.keep_newest(cache + "/plans", _ENTRIES_KEPT // 2)
