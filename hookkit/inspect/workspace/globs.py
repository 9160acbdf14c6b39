"""Finds the files that a glob matches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Union

from hookkit.inspect import wildcard
from hookkit.inspect.wildcard import Wildcard
from hookkit.inspect.workspace import brackets
from hookkit.system import env, files, paths

# A name, a test of names, or None for `**`.
Step = Union[str, Callable[[str], bool], None]


def expand(pattern: str, folder: str) -> Iterator[str]:
    """The existing paths that a rule's glob matches."""
    if pattern == "~" or pattern.startswith("~/"):
        pattern, folder = "." + pattern[1:], env.home()
    found = _expand(pattern, folder, _step, hidden=True) if pattern else ()
    return (path if "/.." in path else paths.normalize(path) for path in found)


def expand_as_shell(pattern: str, folder: str) -> Iterator[str]:
    """As a shell does: `[a-z]` is a set, and wildcards pass over names that start with a dot."""
    return _expand(pattern, folder, _shell_step, hidden=False)


def expand_as_windows(pattern: str, folder: str) -> Iterator[str]:
    """There wildcards ignore letter case, and a dot hides nothing."""
    return _expand(pattern.replace("**", "*"), folder, _windows_step, hidden=True)


def expand_segments(segments: Sequence[Wildcard | None], folder: str) -> Iterator[str]:
    """The same for the parsed segments of a path pattern."""
    return _walk([None if one is None else _name_test(one) for one in segments], folder, hidden=True)


def _expand(pattern: str, folder: str, step: Callable[[str], Step], hidden: bool) -> Iterator[str]:
    steps = [None if part == "**" else step(part) for part in pattern.split("/") if part]
    if steps[-1:] == [None]:
        steps.append(step("*"))
    if pattern.endswith("/"):
        steps.append(".")
    return _walk(steps, "/" if pattern.startswith("/") else folder, hidden)


def _walk(steps: list[Step], folder: str, hidden: bool) -> Iterator[str]:
    pending = [(folder.rstrip("/"), 0)]
    seen = set()
    while pending:
        path, at = state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        if at == len(steps) - 1 and callable(last := steps[at]):
            yield from _entries(path, last)
        elif at < len(steps):
            pending += _onward(path, at, steps[at], hidden)
        elif files.exists(path or "/"):
            yield path or "/"


def _entries(folder: str, test: Callable[[str], bool]) -> list[str]:
    """The last step, where most of the matches are. What the folder lists exists, unless it is a link."""
    named = (entry for entry in files.listing(folder or "/") if test(entry.name))
    found = ((f"{folder}/{entry.name}", entry.is_symlink()) for entry in named)
    return [path for path, is_link in found if not is_link or files.exists(path)]


def _onward(path: str, at: int, step: Step, hidden: bool) -> list[tuple[str, int]]:
    if isinstance(step, str):
        return [(f"{path}/{step}", at + 1)]
    entries = files.listing(path or "/")
    if step:
        return [(f"{path}/{entry.name}", at + 1) for entry in entries if step(entry.name)]
    names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    return [(f"{path}/{name}", at) for name in names if hidden or name[0] != "."] + [(path, at + 1)]


def _step(part: str) -> Step:
    return _name_test(wildcard.parse(part))


def _name_test(parsed: Wildcard) -> Step:
    return parsed if isinstance(parsed, str) else lambda name: wildcard.matches(parsed, name)


def _windows_step(part: str) -> Step:
    if not ("*" in part or "?" in part or "[" in part):
        return part
    test = brackets.test(part.lower())
    return lambda name: test(name.lower())


def _shell_step(part: str) -> Step:
    if part == "*":
        return lambda name: name[0] != "."
    if "[" in part:
        step: Step = brackets.test(part)
    else:
        step = _step(part)
    if not callable(step) or part.startswith("."):
        return step
    return lambda name: name[0] != "." and step(name)
