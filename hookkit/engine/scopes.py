"""Splits a call into its commands and paths, each of which a rule judges on its own."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.language.tools import MCP_PREFIX, SHELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from types import ModuleType
    from typing import Any

    from hookkit.engine.call import Call, Data, View
    from hookkit.engine.match import Condition
    from hookkit.shell.command import Command
    from hookkit.shell.pattern import Pattern
    from hookkit.workspace.contents import Folder, Listing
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

    if call.tool:
        return call.once("files", tool_files.of_tool, call.tool, call.tool_input, call.cwd, call.home)
    return call.once("files", tool_files.of_event, call.payload, call.cwd, call.home)


def judged_files(view: View, command: Command | None) -> list[tuple[str, bool]]:
    """`files`, and those that the rule's tests pick among the ones that are reached without being named."""
    call = view.call
    found = dict(files(call, command))
    groups = _unnamed(call, command)
    if not groups or not _fits_the_command(view.but(command=command)):
        return list(found.items())
    for required, _, _, name, tests in view.rule["scoped"]:
        # What a guard excuses needs no search.
        if name not in ("path", "writes") or (view.rule["guards"] and not required):
            continue
        for group in groups:
            if group.is_named if name == "path" else group.writes:
                for path in (path for test in tests for path in _picked(test, group, view)):
                    found[path] = group.writes or found.get(path, False)
    return list(found.items())


def _fits_the_command(view: View) -> bool:
    about_it = [condition for condition in view.rule["scoped"] if condition[3] == "command"]
    return view.rule["allows"] or all(holds(condition, view) == condition[0] for condition in about_it)


def _picked(test: Any, group: Folder | Listing, view: View) -> list[str]:
    from hookkit.workspace import patterns

    call = view.call

    def project_of(path: str) -> str:
        return call.project_of(path) or call.project

    if test[0] not in _PATTERNS:
        names = group.names() if test[0] != "flag" else []
        return [path for path in names if _passes(test, _as_texts(path, call.project), view.but())]
    project = project_of(group.target)
    pattern = parsed(test, view.but(project=project), patterns)
    variants = _with_link(call, pattern, patterns, project) if pattern else []
    return [path for variant in variants for path in group.matching(variant, project_of, call.home)]


def _unnamed(call: Call, command: Command | None) -> Sequence[Folder | Listing]:
    written = [path for path, writes in files(call, command) if writes]
    if command is None:
        if not (written and call.tool.startswith(MCP_PREFIX)):
            return ()
        from hookkit.workspace import mcp_files

        return call.once("unnamed", mcp_files.folders_taken, call.tool, written)
    if not written and ("huge", command) not in command.line.memo:
        return ()
    from hookkit.shell import unnamed

    return call.once(("unnamed", id(command)), unnamed.reached, command, written)


def _spellings(call: Call, path: str) -> tuple[str, ...]:
    from hookkit.workspace import links

    return call.once(("spellings", path), links.spellings, path)


def _with_link(call: Call, pattern: PathPattern, syntax: ModuleType, project: str) -> list[PathPattern]:
    linked = call.once(("link", pattern, project), syntax.through_link, pattern, project, call.home)
    return [pattern, linked] if linked else [pattern]


def paths_present(call: Call, needles: Iterable[str]) -> Iterable[str]:
    """For the index: the needles of the path patterns that could match in this call."""
    owners: Sequence[Command | None] = commands(call) or [None]
    named = {path for command in owners for path, _ in files(call, command)}
    if not named:
        return ()
    if any(_unnamed(call, command) for command in owners):
        return needles
    from hookkit.workspace import links

    text = "\n".join(spelling for path in named for spelling in _spellings(call, path)).lower()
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
        named = [] if "prompt" in call.payload else files(call, None)
        return call.branch(named[0][0] if named else call.cwd)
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

    if not itself:
        return command.feeds((pattern, suspicious), fits)
    if fits(command):
        return True
    return not _is_strict(view, required) and _fits_in_another_checkout(test, pattern, command, view)


def _fits_in_another_checkout(test: Any, pattern: Pattern, command: Command, view: View) -> bool:
    """For `{{ project }}` and `./script`, each checkout that the command touches is the project too."""
    from hookkit.shell import pattern as syntax

    by_project = test[0] == "template" and any(part[1:2] == ("project",) for part in test[1])
    if not command.name or not (by_project or any(path for _, path in pattern[0])):
        return False
    from hookkit.shell import places

    call = view.call
    projects = {call.own_project, *filter(None, map(call.project_of, places.folders_named(command)))}
    return any(
        syntax.matches(parsed(test, view.but(project=project), syntax), places.seen_from(project, command))
        for project in projects - {call.project}
    )


def _is_strict(view: View, required: bool) -> bool:
    """Whether the condition wins an approval, or an exemption from a guard."""
    return bool(required == view.rule["allows"] and (view.rule["guards"] or view.rule["allows"]))


def _path_passes(tests: list[Any], path: str | None, view: View, required: bool) -> bool:
    from hookkit.workspace import patterns as syntax

    call = view.call
    if not path:
        return any(test[0] not in _PATTERNS and _passes(test, [], view) for test in tests)
    is_strict = _is_strict(view, required)
    matches = syntax.matches if is_strict and required else syntax.matches_on_disk

    def fits(test: Any, spelling: str, project: str) -> bool:
        if test[0] not in _PATTERNS:
            return _passes(test, _as_texts(spelling, project), view)
        seen = view if test[0] == "pattern" else view.but(project=project)
        if (pattern := parsed(test, seen, syntax)) is None:
            return False
        own = call.own_project
        if project != own and syntax.names_the_way(pattern, project, own) and fits(test, spelling, own):
            return True
        variants = [pattern] if is_strict else _with_link(call, pattern, syntax, project)
        return any(matches(variant, spelling, project, call.home) for variant in variants)

    # A link must not win an exemption or an approval for the file that it points to.
    spellings = _spellings(call, path)[-1 if is_strict else 0 :]
    starts = [(one, project) for one in spellings for project in _projects(one, view, is_strict)]
    return any(fits(test, spelling, project) for test in tests for spelling, project in starts)


def _projects(path: str, view: View, is_strict: bool) -> Iterable[str]:
    """Where relative patterns start for `path`. No approval spreads to a checkout that is not in use."""
    call = view.call
    project = call.project_of(path)
    if project is None:
        return dict.fromkeys((call.project, call.own_project))
    if is_strict and project not in (call.project, call.own_project) and not _guards_by_place(view.rule):
        return (call.own_project,)
    return (project,)


def _guards_by_place(rule: Data) -> bool:
    """Whether it reaches another checkout only through relative patterns. Its exceptions then go along."""
    return not rule["allows"] and any(
        required and all(test[0] == "pattern" and test[1][0].startswith(".") for test in tests)
        for required, _, _, name, tests in rule["scoped"]
        if name in ("path", "writes")
    )


def _as_texts(path: str, project: str) -> list[str]:
    """What a regex or the like is put to."""
    inside = project.rstrip("/") + "/"
    return [path[len(inside) :], path] if path.startswith(inside) else [path]


def allowed(views: Sequence[View]) -> bool:
    """Whether the views that `allow` rules matched cover the whole call."""
    if any(not view.rule["scoped"] for view in views):
        return True
    for view in views:  # Of a huge glob, not every match was judged.
        if view.rule["per_path"] and view.command and ("huge", view.command) in view.command.line.memo:
            return False
    from hookkit.engine import coverage

    return coverage.is_complete(views)
