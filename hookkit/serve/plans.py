"""Finds the rules, and their compiled plan in the cache.

An entry's name is a hash of the content of all the files read so far. It holds a list of the next files
to look at, or at last a tuple of the events that have a plan, each in an entry of its own. So an edit
holds at once, and a plugin that has only moved is still warm. A plan's rules are kept apart from it, in a
file named by their hash, and a call reads only those that it tries.
"""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.errors import HookkitError
from hookkit.model.folders import Input, observe
from hookkit.model.plan import Plan, Rules
from hookkit.serve import compiling
from hookkit.system import cache, files, paths

_ENTRIES_KEPT = 1000


class _StoredRules:
    def __init__(self, name: str, bounds: list[int], event: str, rules_file: str, folder: str) -> None:
        self._name, self._bounds = name, bounds
        self._event, self._rules_file, self._folder = event, rules_file, folder
        self._compiled: Rules | None = None

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, number: int) -> bytes:
        if self._compiled is None:
            try:
                return cache.load_part(f"{self._folder}/plans/{self._name}", self._bounds, number)
            except (OSError, EOFError):
                plan = _compiled(self._event, self._rules_file, self._folder)
            if not plan or _name_of(_all(plan)) != self._name:
                raise HookkitError("the rules changed during the call")
            self._compiled = plan["rules"]
        return self._compiled[number]


def plan_for(event: str, rules_file: str, folder: str | None) -> Plan | None:
    """None if no rule concerns the event. Raises HookkitError if the rules do not load."""
    if folder:
        try:
            return _cached(event, rules_file, folder)
        except (OSError, EOFError):
            pass
    return _compiled(event, rules_file, folder)


def _compiled(event: str, rules_file: str, folder: str | None) -> Plan | None:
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
    if event not in entry:
        return None
    plan: Plan
    plan, name, bounds = cache.load(f"{folder}/plans/{key}-{event}")
    plan["rules"] = _StoredRules(name, bounds, event, rules_file, folder)
    return plan


def _name_of(rules: list[bytes]) -> str:
    return "@" + files.digest(b"".join(rules))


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
        name = _name_of(rules := _all(plan))
        bounds = cache.save_parts(f"{folder}/plans/{name}", rules)
        cache.save(f"{folder}/plans/{key}-{event}", ({**plan, "rules": []}, name, bounds))
    files.touch(folder)  # Builds are pruned by age.
    if len(files.names(folder + "/plans")) > _ENTRIES_KEPT:
        files.keep_newest(folder + "/plans", _ENTRIES_KEPT // 2)


def _all(plan: Plan) -> list[bytes]:
    return [plan["rules"][number] for number in range(len(plan["rules"]))]
