"""What one rule sees of a call."""

from __future__ import annotations

from re import Match

from hookkit.inspect.commands.command import Command
from hookkit.model.context import Context
from hookkit.model.plan import Rule
from hookkit.model.request import Answer, Request
from hookkit.system.json import JsonObject


class View:
    """The call, narrowed to one command and path if the rule tests those, with what matching has found."""

    rule: Rule
    overwritten: dict[str, object]  # A rule sees the state as it was before its own writes.
    command: Command | None = None
    path: str | None = None
    written = False
    statement: str | None = None
    regex_matches: tuple[Match[str], ...] = ()
    count: int | None = None
    per = ""
    doubt = ""  # What could not be judged.
    changed: list[str] | None = None  # Those that passed the rule's `if.changed`.
    output: str | None = None
    stdout: str | None = None
    stderr = ""
    status: int | None = None
    answer: Answer | None = None  # Of a `run` whose reply is relayed.

    def __init__(self, request: Request, context: Context) -> None:
        self.request = request
        self.context = context
        self.tool_input = request.tool_input
        self.project = request.workspace.project

    def of_rule(self, rule: Rule) -> View:
        view = self._copy()
        view.rule, view.overwritten = rule, {}
        return view

    def at(self, command: Command | None, path: str | None = None, written: bool = False) -> View:
        view = self._copy()
        view.command, view.path, view.written = command, path, written
        return view

    def at_statement(self, statement: str) -> View:
        view = self._copy()
        view.statement = statement
        return view

    def counted(self, count: int, per: str) -> View:
        view = self._copy()
        view.count, view.per = count, per
        return view

    def after_run(self, status: int, output: str, stderr: str = "") -> View:
        """`stderr` is what the program wrote there, if that was kept apart."""
        view = self._copy()
        view.status, view.stdout, view.stderr = status, output, stderr
        view.output = "\n".join(filter(None, (output, stderr)))
        return view

    def in_project(self, project: str) -> View:
        view = self._copy()
        view.project = project
        return view

    def with_input(self, tool_input: JsonObject) -> View:
        view = self._copy()
        view.tool_input = tool_input
        return view

    def _copy(self) -> View:
        view = View.__new__(View)
        view.__dict__.update(self.__dict__)
        return view
