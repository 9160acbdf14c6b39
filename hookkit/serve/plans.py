"""Finds the rules, and their compiled plan in the cache.

An entry's name is a hash of the content of all the files read so far. It holds a list of the next files
to look at, or at last a tuple of the events that have a plan, each in an entry of its own. So an edit
holds at once, and a plugin that has only moved is still warm.
"""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.model.folders import Input, observe
from hookkit.model.plan import Plan
from hookkit.serve import compiling
from hookkit.system import cache, files, paths

_ENTRIES_KEPT = 1000


def plan_for(event: str, rules_file: str, folder: str | None) -> Plan | None:
    """None if no rule concerns the event. Raises HookkitError if the rules do not load."""
    if folder:
        try:
            return _cached(event, rules_file, folder)
        except (OSError, EOFError):
            pass
    plans, inputs = compiling.compile_plans(rules_file)
    if folder:
        try:
            _store(plans, inputs, rules_file, folder)
        except OSError:
            pass  # The next call compiles again.
    return plans.get(event)


def _first_key(rules_file: str) -> str:
    # The last two names of the path decide where the wiring is, and they appear in messages.
    folder = paths.name(paths.parent(rules_file))
    return ascii((paths.name(rules_file), folder if folder.startswith("hook") else ""))


def _next_key(key: str, seen: bytes) -> str:
    return files.digest(key.encode() + seen)


def _cached(event: str, rules_file: str, folder: str) -> Plan | None:
    beside = paths.parent(rules_file)
    key, entry = _first_key(rules_file), [(paths.name(rules_file), True)]
    while isinstance(entry, list):
        for name, content in entry:
            key = _next_key(key, observe(paths.join(beside, name), content))
        entry = cache.load(f"{folder}/plans/{key}")
    return cache.load(f"{folder}/plans/{key}-{event}") if event in entry else None


def _steps(inputs: Sequence[Input]) -> list[list[Input]]:
    """The inputs for each entry. Only a file's content can decide which files come after it."""
    steps: list[list[Input]] = [[]]
    for name, content, seen in inputs:
        steps[-1].append((name, content, seen))
        if content:
            steps.append([])
    return [step for step in steps if step]


def _store(plans: dict[str, Plan], inputs: Sequence[Input], rules_file: str, folder: str) -> None:
    steps = _steps(inputs)
    entries: list[object] = [[(name, content) for name, content, _ in step] for step in steps[1:]]
    key = _first_key(rules_file)
    for step, entry in zip(steps, [*entries, tuple(plans)]):
        for _, _, seen in step:
            key = _next_key(key, seen)
        cache.save(f"{folder}/plans/{key}", entry)
    for event, plan in plans.items():
        cache.save(f"{folder}/plans/{key}-{event}", plan)
    files.touch(folder)  # Builds are pruned by age.
    if len(files.names(folder + "/plans")) > _ENTRIES_KEPT:
        files.keep_newest(folder + "/plans", _ENTRIES_KEPT // 2)
