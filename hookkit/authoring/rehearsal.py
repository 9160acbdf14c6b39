"""A call with no side effects, for `test` and `explain`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hookkit.engine import decide, match
from hookkit.hosts import identify
from hookkit.hosts.claude.request import PROJECT_VARIABLE
from hookkit.inspect import wildcard
from hookkit.inspect.workspace import globs
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.model.context import Context, Result
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Condition, Plan, Rule, Run
from hookkit.model.request import Request
from hookkit.model.state import State
from hookkit.model.view import View
from hookkit.system import json, paths
from hookkit.words.subjects import ALL
from hookkit.words.values import as_text

# What a rehearsal can be told of the world, beside the payload.
GIVENS = [name for name, subject in ALL.items() if subject.given]


class Rehearsal(Context):
    """What `given` does not say is looked up for real. `stage` is a made-up project, with no environment."""

    result: tuple[int, str] | None = None  # The status and output to assume of each `run`.

    def __init__(
        self,
        event: str,
        payload: json.JsonObject,
        rules_file: str,
        given: Mapping[str, object],
        stage: str = "",
    ) -> None:
        self.host = identify.named(json.text(given.get("host")) or "claude")
        super().__init__(rules_file, self.host.decode(event, payload, rules_file))
        self.given = dict(_by_name(given))
        self.opened_state = State(self.own_folder, "")
        self.opened_state.table("values").update(json.table(given.get("state")))
        self.effects: list[tuple[str, object]] = []
        self.judged: dict[str, list[tuple[Condition, View, bool | None]]] = {}
        self._stage = stage
        self._real_project = self.request.workspace.project
        if stage:
            cwd = paths.normalize(paths.join(stage, payload.get("cwd") or "."))
            self.request.workspace = Workspace(stage, cwd, paths.parent(stage))

    def decide(self, plan: Plan | None) -> Outcome:
        if plan is None:
            return Outcome(self.request, self)
        return decide.decide(plan, self.request, self, self._note)

    def match(self, rule: Rule) -> match.Match:
        return match.match(View(self.request, self).of_rule(rule), self._note)

    def _note(self, condition: Condition, view: View, verdict: bool | None) -> None:
        self.judged.setdefault(view.rule["key"], []).append((condition, view, verdict))

    def env(self, name: str) -> str | None:
        if f"env.{name}" in self.given:
            return as_text(self.given[f"env.{name}"])
        if self._stage:
            return {"HOME": self.request.workspace.home, PROJECT_VARIABLE: self._stage}.get(name)
        if name == PROJECT_VARIABLE:  # The host sets it for every hook.
            return super().env(name) or self.request.workspace.own_project
        return super().env(name)

    def data_folder(self) -> str:
        return self.request.data_folder() or self.own_folder() + "/data"

    def on_disk(self, path: str) -> str:
        return self._real_project if self._stage else path

    def exists(self, pattern: str) -> bool:
        project, there = self.request.workspace.project, self.given.get("exists")
        if there is None:
            real = pattern.replace(project, wildcard.escape(self._real_project), 1)
            return any(globs.expand(real, self._real_project))
        if isinstance(there, bool):
            return there
        wanted = wildcard.parse(paths.normalize(paths.join(project, pattern.replace("**/", "*"))))
        named = map(as_text, there if isinstance(there, list) else [there])
        return any(wildcard.matches(wanted, paths.normalize(paths.join(project, path))) for path in named)

    def note_files(self, again: bool) -> None:
        pass

    def changed_files(self) -> dict[str, bool]:
        named = self.given.get("changed") or []
        listed = map(as_text, named if isinstance(named, list) else [named])
        return {paths.normalize(paths.join(self.request.workspace.project, path)): True for path in listed}

    def run(self, argv: list[str], timeout: float, request: Request, how: Run) -> Result | None:
        self.effects.append(("run", argv))
        if self.result is None:
            return None
        status, output = self.result
        return (status, "", output) if how["relay"] and status else (status, output, "")

    def log(self, path: str, line: str) -> None:
        self.effects.append(("log", {"file": path, "line": line}))


def _by_name(given: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """The state is left out, since rules go on to change it."""
    for subject, value in given.items():
        if subject == "env":
            yield from ((f"env.{name}", as_text(inner)) for name, inner in json.table(value).items())
        elif ALL[subject].shape != "named":
            yield subject, None if value == "" else value
        elif subject != "state":
            yield from ((f"{subject}.{name}", inner) for name, inner in json.table(value).items())
