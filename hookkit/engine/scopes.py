"""Splits a call into its commands and paths, each of which a rule judges on its own."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.language.tools import SHELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from types import ModuleType
    from typing import Any

    from hookkit.engine.call import Call, View
    from hookkit.engine.match import Condition
    from hookkit.shell.command import Command
    from hookkit.workspace.patterns import PathPattern

_PATTERNS = ("pattern", "template")


def commands(call: Call) -> Sequence[Command]:
    return call.once("commands", _scan, call)


def _scan(call: Call) -> Sequence[Command]:
    text = call.tool_input.get("command")
    if call.tool not in SHELLS or text is None:
        return ()
    if not isinstance(text, str):
        raise HookkitError("the command is not text")
    from hookkit.shell import line

    read = line.unreadable if call.tool == "PowerShell" else line.scan
    return read(text, call.cwd, call.home, call.project).commands


def by_program(call: Call) -> dict[str | None, list[Command]]:
    """The line's commands by name. None holds those that could be any program."""
    return call.once("programs", _group, call)


def _group(call: Call) -> dict[str | None, list[Command]]:
    groups: dict[str | None, list[Command]] = {}
    for command in commands(call):
        groups.setdefault(command.name, []).append(command)
    return groups


def files(call: Call, command: Command | None) -> list[tuple[str, bool]]:
    """Each path that a command, or else the tool, names, and whether it is written."""
    if command is not None:
        from hookkit.shell import operands

        return call.once(("files", id(command)), operands.files, command)
    from hookkit.workspace import tool_files

    return call.once("files", tool_files.files, call)


def judged_files(view: View, command: Command | None) -> list[tuple[str, bool]]:
    """`files`, and what the rule's `writes` patterns match in the folders that `command` takes away."""
    call = view.call
    named = files(call, command)
    if not (folders := _removed_folders(call, command)):
        return named
    from hookkit.workspace import contents, patterns

    tests = [test for _, _, _, name, tests in view.rule["scoped"] if name == "writes" for test in tests]
    written = [parsed(test, view, patterns) for test in tests if test[0] in _PATTERNS]
    inside = {
        path: True
        for pattern in filter(None, written)
        for variant in _with_link(call, pattern, patterns)
        for folder in folders
        for spelling in _spellings(call, folder)
        for path in contents.matching(variant, spelling, call.project, call.home)
    }
    return list({**dict(named), **inside}.items())


def _removed_folders(call: Call, command: Command | None) -> list[str]:
    if command is None or not (written := [path for path, writes in files(call, command) if writes]):
        return []
    from hookkit.shell import operands

    return call.once(("removed", id(command)), operands.removed_folders, command, written)


def _spellings(call: Call, path: str) -> tuple[str, ...]:
    from hookkit.workspace import links

    return call.once(("spellings", path), links.spellings, path)


def _with_link(call: Call, pattern: PathPattern, syntax: ModuleType) -> list[PathPattern]:
    linked = call.once(("link", pattern), syntax.through_link, pattern, call.project, call.home)
    return [pattern, linked] if linked else [pattern]


def paths_present(call: Call, needles: Iterable[str]) -> Iterable[str]:
    """For the index: the needles of the path patterns that could match in this call."""
    owners: Sequence[Command | None] = commands(call) or [None]
    named = {path for command in owners for path, _ in files(call, command)}
    if not named:
        return ()
    if any(_removed_folders(call, command) for command in owners):
        return needles
    from hookkit.workspace import links

    text = "\n".join(spelling for path in named for spelling in _spellings(call, path))
    return [needle for needle in needles if links.may_match(needle, text, call.project, call.home)]


def split(view: View) -> Iterator[View]:
    call, programs = view.call, view.rule["programs"]
    candidates: Sequence[Command | None] = commands(call) or [None]
    if programs:
        candidates = [command for name in (*programs, None) for command in by_program(call).get(name, ())]
    for command in candidates:
        # The paths of an unreadable line are guesses, which only a guard acts on.
        has_paths = view.rule["per_path"] and (command is None or command.readable or view.rule["guards"])
        named = judged_files(view, command) if has_paths else []
        for path, written in named:
            yield view.but(command=command, path=path, written=written)
        if not named:
            yield view.but(command=command)


def value_of(name: str, view: View) -> object:
    """What a template inserts for `path`, `writes`, `piped_to` or `branch`."""
    call = view.call
    if name == "branch":
        return _branch(view)
    if name == "piped_to":
        return [later.text for later in view.command.downstream()] or None if view.command else None
    if view.rule["per_path"]:
        return view.path if name == "path" or view.written else None
    owners: Sequence[Command | None] = [view.command] if view.command else commands(call) or [None]
    named = (path for owner in owners for path, written in files(call, owner) if written or name == "path")
    return next(named, None)


def _branch(view: View) -> str | None:
    call, command = view.call, view.command
    if command is None:
        return call.branch(next((path for path, _ in files(call, None)), call.cwd))
    if (folder := command.folder) is None:
        raise HookkitError("the folder is known only at run time")
    if len(commands(call)) > 1 and "git" in by_program(call):
        from hookkit.shell import checkouts

        if switched := checkouts.switched_to(command):
            return switched
    return call.branch(folder)


def holds(condition: Condition, view: View) -> bool:
    required, _, _, name, tests = condition
    if name == "branch":
        return _passes(tests, [found] if (found := _branch(view)) else [], view)
    if name in ("path", "writes"):
        path = view.path if name == "path" or view.written else None
        return _path_passes(tests, path, view, required)
    return any(_command_passes(test, name, view, required) for test in tests)


def _passes(test: Any, values: list[Any], view: View) -> bool:
    from hookkit.engine import predicates

    return predicates.passes(test, values, view)


def parsed(test: tuple[str, Any], view: View, syntax: ModuleType) -> Any:
    """The test's parsed pattern, or None if its template lacks a value."""
    if test[0] == "pattern":
        return test[1]
    from hookkit.engine.templates import render_pattern

    text = render_pattern(test[1], view, syntax.escape)
    return view.call.once((syntax.__name__, text), syntax.parse, text) if text else None


def _command_passes(test: Any, name: str, view: View, required: bool) -> bool:
    from hookkit.shell import pattern as syntax

    command = view.command
    if command is None:
        return _passes(test, [], view) if test[0] == "flag" else False
    itself = name == "command" or not command.readable
    if test[0] not in _PATTERNS:
        if itself or command.pipe is None:
            return _passes(test, [command.plain_text, command.text] * itself, view)
        if test[0] == "flag":
            return _passes(test, [True], view)
        question = (view.rule["key"], id(test))
        return command.feeds(question, lambda later: _passes(test, [later.plain_text, later.text], view))
    if (pattern := parsed(test, view, syntax)) is None:
        return False
    suspicious = required and view.rule["guards"]

    def fits(candidate: Command) -> bool:
        if candidate.name is None:
            return bool(suspicious and syntax.might_match(pattern, candidate))
        return syntax.matches(pattern, candidate)

    return fits(command) if itself else command.feeds((pattern, suspicious), fits)


def _path_passes(tests: list[Any], path: str | None, view: View, required: bool) -> bool:
    from hookkit.workspace import patterns as syntax

    call = view.call
    spellings = _spellings(call, path) if path else ()
    # A link must not win an exemption or an approval for the file that it points to.
    is_strict = required == view.rule["allows"] and (view.rule["guards"] or view.rule["allows"])
    if is_strict:
        spellings = spellings[-1:]

    def fits(test: Any) -> bool:
        if test[0] not in _PATTERNS:
            inside = call.project.rstrip("/") + "/"
            relative = [spelling[len(inside) :] for spelling in spellings if spelling.startswith(inside)]
            return _passes(test, [*relative, *spellings], view)
        if not spellings or (pattern := parsed(test, view, syntax)) is None:
            return False
        for variant in [pattern] if is_strict else _with_link(call, pattern, syntax):
            for spelling in spellings:
                if syntax.matches(variant, spelling, call.project, call.home):
                    return True
        return False

    return any(map(fits, tests))


def allowed(views: Sequence[View]) -> bool:
    """Whether the views that `allow` rules matched cover the whole call."""
    if any(not view.rule["scoped"] for view in views):
        return True
    from hookkit.engine import coverage

    return coverage.is_complete(views)
