"""Splits a call into its commands and paths, each of which a rule judges on its own."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.language.tools import SHELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import ModuleType
    from typing import Any

    from hookkit.engine.call import Call, View
    from hookkit.engine.match import Condition
    from hookkit.shell.command import Command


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


def _spellings(call: Call, path: str) -> tuple[str, ...]:
    from hookkit.workspace import patterns

    return call.once(("spellings", path), patterns.spellings, path)


def all_paths(call: Call) -> str:
    """Every spelling of every path in the call, for the index to search."""
    owners: Sequence[Command | None] = commands(call) or [None]
    named = {path for command in owners for path, _ in files(call, command)}
    return "\n".join(spelling for path in named for spelling in _spellings(call, path))


def split(view: View) -> Iterator[View]:
    call, programs = view.call, view.rule["programs"]
    candidates: Sequence[Command | None] = commands(call) or [None]
    if programs:
        candidates = [command for name in (*programs, None) for command in by_program(call).get(name, ())]
    for command in candidates:
        # The paths of an unreadable line are guesses, which only a guard acts on.
        has_paths = view.rule["per_path"] and (command is None or command.readable or view.rule["guards"])
        named = files(call, command) if has_paths else []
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
        return any(_path_passes(test, path, view, required) for test in tests)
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
    if test[0] not in ("pattern", "template"):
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


def _path_passes(test: Any, path: str | None, view: View, required: bool) -> bool:
    from hookkit.workspace import patterns as syntax

    call = view.call
    spellings = _spellings(call, path) if path else ()
    # A link must not win an exemption or an approval for the file that it points to.
    if required == view.rule["allows"] and (view.rule["guards"] or view.rule["allows"]):
        spellings = spellings[-1:]
    if test[0] not in ("pattern", "template"):
        inside = call.project.rstrip("/") + "/"
        relative = [spelling[len(inside) :] for spelling in spellings if spelling.startswith(inside)]
        return _passes(test, [*relative, *spellings], view)
    pattern = parsed(test, view, syntax)
    return pattern is not None and any(
        syntax.matches(pattern, spelling, call.project, call.home) for spelling in spellings
    )


def allowed(views: Sequence[View]) -> bool:
    """Whether the views that `allow` rules matched cover the whole call."""
    if any(not view.rule["scoped"] for view in views):
        return True
    from hookkit.engine import coverage

    return coverage.is_complete(views)
