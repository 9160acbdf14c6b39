"""The subjects: the values that conditions test and templates insert. Each is one row here."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Literal

from hookkit.errors import HookkitError
from hookkit.inspect.behaviour import git
from hookkit.inspect.commands import place
from hookkit.inspect.workspace import branch, scratch
from hookkit.model import folders
from hookkit.model.view import View
from hookkit.model.vocabulary import Part
from hookkit.system import paths, run

# How its tests are written: as on any value, as a tool matcher, as a pattern of one of four kinds, or
# after a name, as in `env.NAME`.
SubjectShape = Literal["value", "tool", "command", "path", "paths", "glob", "named"]
Keys = tuple[str, ...]

HOSTS = ("claude", "codex", "copilot", "qwen", "gemini", "cursor", "unknown")


class Subject:
    """
    `read` gives its value, or None if it has none.
    `needs` is what an event must have for it: any tool call, or one with that part.
    `each` says that it is judged for each command of a line, each path, or each SQL statement.
    `cost` orders conditions, so that a dear one is read only if it matters.
    `indexed` says that reading it is cheap and harmless, so the index may do so before any rule is tried.
    `given` says that an example, or `explain --set`, may state its value.
    """

    def __init__(
        self,
        help: str,
        read: Callable[[View, Keys], object],
        shape: SubjectShape = "value",
        needs: Part | Literal["", "tool"] = "",
        each: Literal["", "command", "path", "statement"] = "",
        cost: int = 1,
        indexed: bool = False,
        given: bool = False,
    ) -> None:
        self.help = help
        self.read = read
        self.shape = shape
        self.needs = needs
        self.each = each
        self.cost = cost
        self.indexed = indexed
        self.given = given


def _piped_to(view: View, _: Keys) -> object:
    if view.command is None:
        return None
    return [later.text for later in view.command.downstream()] or None


def _assigns(view: View, _: Keys) -> object:
    assigned = view.command.assigned() if view.command else {}
    texts = (f"{name}={value}" for name, value in assigned.items())
    return [text.replace(place.UNKNOWN, place.SOMEWHERE) for text in texts] or None


def _sql(view: View, _: Keys) -> object:
    if view.rule["per_statement"] or view.command is None:
        return view.statement
    return view.request.activity().statements(view.command) or None


def _file(view: View, must_write: bool) -> str | None:
    if view.rule["per_path"]:
        return paths.native(view.path) if view.path and (view.written or not must_write) else None
    activity = view.request.activity()
    for owner in [view.command] if view.command else activity.owners():
        for path, written in activity.files(owner):
            if written or not must_write:
                return paths.native(path)
    return None


def _branch(view: View, _: Keys) -> object:
    activity, context = view.request.activity(), view.context
    if view.command and not view.command.place.is_local:
        return None
    folder = activity.folder(view.command)
    may_switch = len(activity.commands()) > 1 and "git" in activity.by_program()
    if view.command and may_switch and (switched := git.switched_to(view.command)):
        return switched
    if "branch" in context.given:  # It states the branch that the line starts on.
        return context.given["branch"]
    return context.memo.once(("branch", folder), branch.branch, context.on_disk(folder))


def _scratch(view: View, _: Keys) -> bool:
    command, workspace = view.command, view.request.workspace
    if command and not (command.readable and command.place.is_local):
        return False
    if command and command.arguments.has("--git-dir", "--work-tree"):  # It acts in a second place.
        return False
    where = view.path or (place.shown(command.base.folder) if command else workspace.cwd)
    tmpdir = view.context.env("TEMP" if paths.WINDOWS else "TMPDIR") or ""
    return scratch.is_scratch(where, workspace, paths.canonical(tmpdir))


def _changed(view: View, _: Keys) -> list[str]:
    found = view.context.changed_files() if view.changed is None else view.changed
    return list(map(paths.native, found))


def _stdout(view: View, _: Keys) -> str | None:
    if run.is_cut(view.stdout):
        raise HookkitError("the output is larger than the limit of 256 KiB")
    return view.stdout


def _state(view: View, keys: Keys) -> object:
    if keys[0] in view.overwritten:
        return view.overwritten[keys[0]]
    return view.context.state.table("values").get(keys[0])


def _session(view: View, keys: Keys) -> object:
    return view.context.memo.once(("fact", keys), view.request.fact, keys[0])


def _match(view: View, keys: Keys) -> str | None:
    group = int(keys[0]) if keys[0].isdecimal() else keys[0]
    for found in reversed(view.regex_matches):
        if group in found.re.groupindex or group in range(found.re.groups + 1):
            return found[group]
    return None


def _plugin(view: View, _: Keys) -> str:
    return paths.native(view.rule["plugin"] or folders.plugin_folder(view.context.rules_file))


def _data(view: View, _: Keys) -> str:
    return paths.native(view.context.data_folder())


def _now(view: View, _: Keys) -> str:
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S%z")
    return f"{stamp[:-2]}:{stamp[-2:]}"


# fmt: off
SUBJECTS = {
    "tool": Subject(
        'The tool\'s name. "Edit|Write" matches either.',
        lambda view, _: view.request.tool or None, "tool", needs="tool", cost=0, indexed=True),
    "command": Subject(
        'A program that the shell line really runs: "git push -f|--force".',
        lambda view, _: view.tool_input.get("command"), "command", needs="line", each="command", cost=0),
    "piped_to": Subject(
        "A program later in the same pipeline.",
        _piped_to, "command", needs="line", each="command"),
    "machine": Subject(
        'Where the command runs: "local", "remote", "container" or "throwaway".',
        lambda view, _: view.command and view.command.place.machine, needs="line", each="command", cost=0),
    "assigns": Subject(
        'A variable that the line sets for the command: "HUSKY=0".',
        _assigns, needs="line", each="command"),
    "sql": Subject(
        "A statement that a database client is given, without comments and the contents of strings.",
        _sql, needs="line", each="statement", cost=2),
    "path": Subject(
        "A file that the call names.",
        lambda view, _: _file(view, must_write=False), "path", needs="files", each="path", cost=2),
    "writes": Subject(
        "A file that the call changes.",
        lambda view, _: _file(view, must_write=True), "path", needs="writes", each="path", cost=2),
    "changed": Subject(
        "A file of the project that has changed since the prompt, by any means.",
        _changed, "paths", cost=9, given=True),
    "content": Subject(
        "The new text, whichever editing tool writes it.",
        lambda view, _: view.request.content(view.tool_input), needs="content", indexed=True),
    "branch": Subject(
        'The git branch where the call takes effect. "main|master" matches either.',
        _branch, each="command", cost=3, given=True),
    "scratch": Subject(
        "Whether the path, or else the command's folder, is in a temporary folder.",
        _scratch, each="command", cost=3),
    "exists": Subject(
        "Holds if this path or glob exists, starting at the project.",
        lambda view, _: None, "glob", cost=3, given=True),
    "host": Subject(
        "The agent that is calling: claude, codex, copilot, qwen, gemini, cursor or unknown.",
        lambda view, _: view.request.host, cost=0, given=True),
    "env": Subject(
        "An environment variable, as env.NAME.",
        lambda view, keys: view.context.env(keys[0]), "named", indexed=True, given=True),
    "state": Subject(
        "A value stored by `set` or `add`, as state.NAME.",
        _state, "named", cost=2, given=True),
    "session": Subject(
        "A fact about the session, as session.NAME.",
        _session, "named", cost=4, given=True),
}
RUN_RESULTS = {
    "output": Subject("What `run` wrote to stdout and stderr.", lambda view, _: view.output),
    "stdout": Subject("What `run` wrote to stdout alone.", _stdout),
    "status": Subject("The exit status of `run`; 124 after a timeout.", lambda view, _: view.status),
}
FOR_TEMPLATES = {
    "match": Subject("A group of the rule's regex.", _match),
    "count": Subject("How often the rule has matched.", lambda view, _: view.count, given=True),
    "now": Subject("The local time.", _now),
    "payload": Subject("The whole payload.", lambda view, _: view.request.payload),
    "project": Subject("The project's folder.", lambda view, _: paths.native(view.project)),
    "plugin": Subject("The plugin's folder.", _plugin),
    "data": Subject("A folder that lasts across sessions.", _data),
}
# fmt: on
ALL = {
    **SUBJECTS,
    **RUN_RESULTS,
    **FOR_TEMPLATES,
    # `references` reads these two, which can find several values.
    "field": Subject("A field of the payload.", lambda view, _: None, indexed=True),
    "jsonpath": Subject("What a JSONPath finds in the payload.", lambda view, _: None),
}
