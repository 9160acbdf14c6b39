"""One hook call, and the view that one rule has of it."""

from __future__ import annotations

import posix

from hookkit.engine.deadline import Deadline
from hookkit.errors import HookkitError
from hookkit.lean import env, files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Match
    from typing import Any, TypeVar

    from hookkit.effects.state import Session
    from hookkit.shell.command import Command

    Data = dict[str, Any]
    T = TypeVar("T")


class Call:
    def __init__(self, event: str, payload: Data, rules_file: str) -> None:
        self.event = event
        self.payload = payload
        self.rules_file = rules_file
        self.tool = _text(payload.get("tool_name"))
        tool_input = payload.get("tool_input")
        self.tool_input: Data = tool_input if isinstance(tool_input, dict) else {}
        self.agent = _text(payload.get("agent_id"))
        cwd = _text(payload.get("cwd"))
        started_in = _absolute(env.get("CLAUDE_PROJECT_DIR") or cwd)
        self.cwd = _absolute(cwd) if cwd else started_in
        self.home = env.home()
        self.deadline = Deadline()
        self.stored: Session | None = None
        self._known: dict[object, Any] = {}
        # The project that the rules belong to, and the same folder in the checkout that is in use.
        self.own_project = self.project = started_in
        if paths.name(folder := paths.parent(rules_file)) in ("hookkit", "hookkit.local"):
            from hookkit.workspace.projects import of_scope

            self.own_project = self.project = of_scope(folder, started_in)
        if self.cwd != self.project and (in_use := self.project_of(self.cwd)) and files.is_folder(in_use):
            self.project = in_use

    def project_of(self, path: str) -> str | None:
        """The project's folder in the checkout that holds `path`."""
        from hookkit.workspace.projects import Checkouts

        return self.once(("checkouts", self.own_project), Checkouts, self.own_project).project_of(path)

    @property
    def session(self) -> Session:
        if self.stored is None:
            from hookkit.effects.state import Session

            self.stored = Session(self.rules_file, _text(self.payload.get("session_id")), self.payload)
        return self.stored

    def env(self, name: str) -> str | None:
        return env.get(name)

    def fact(self, name: str) -> object:
        from hookkit.host.session import fact

        return self.once(("fact", name), fact, name, self.payload)

    def data_folder(self) -> str:
        from hookkit.effects.folders import data_folder

        files.make_folders(folder := data_folder(self.rules_file))
        return folder

    def branch(self, folder: str) -> str | None:
        from hookkit.workspace.branch import branch

        return self.once(("branch", folder), branch, folder)

    def exists(self, pattern: str) -> bool:
        from hookkit.workspace.globs import expand

        return any(expand(pattern, self.project))

    def once(self, key: object, work: Callable[..., T], *arguments: object) -> T:
        """Do `work` for the first rule that needs it. Later rules get its result, or its failure."""
        if key not in self._known:
            try:
                self._known[key] = (work(*arguments), arguments)  # Keeps alive what `key` is the id of.
            except BaseException as error:
                self._known[key] = error
        known = self._known[key]
        if isinstance(known, BaseException):
            raise known
        result: T = known[0]
        return result


class View:
    """What a rule's conditions and templates can see: the call, and one command and path of it."""

    command: Command | None = None
    path: str | None = None
    written = False
    regex_matches: tuple[Match[str], ...] = ()
    count: int | None = None
    per = ""
    doubt = ""
    output: str | None = None
    status: int | None = None

    def __init__(self, call: Call, rule: Data) -> None:
        self.call = call
        self.rule = rule
        self.project = call.project
        self.tool_input = call.tool_input
        self.overwritten: Data = {}  # A rule sees the state as it was before its own writes.

    def but(self, **changes: object) -> View:
        view = View.__new__(View)
        view.__dict__ = {**self.__dict__, **changes}
        return view


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _absolute(folder: str) -> str:
    try:
        return paths.normalize(folder if folder.startswith("/") else f"{posix.getcwd()}/{folder}")
    except OSError:
        raise HookkitError("the payload names no folder, and the current one is gone") from None
