"""A call and an outcome with no side effects, for `test` and `explain`."""

from __future__ import annotations

from hookkit.effects.folders import data_folder
from hookkit.effects.state import Session
from hookkit.engine.call import Call
from hookkit.engine.outcome import Outcome
from hookkit.lean import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Data, View
    from hookkit.engine.match import Condition

# What a rehearsal can be told of the world, beside the payload.
GIVENS = ("env", "state", "session", "branch", "exists")


class RehearsedCall(Call):
    """What `given` does not say is looked up for real. `stage` is a made-up project, with no environment."""

    def __init__(self, event: str, payload: Data, rules_file: str, given: Data, stage: str = "") -> None:
        super().__init__(event, payload, rules_file)
        self.given = given
        self.stage = stage
        self.real_project = self.project
        if stage:
            self.home = paths.parent(stage)
            self.own_project = self.project = stage
            self.cwd = paths.normalize(paths.join(stage, payload.get("cwd") or "."))
        self.stored = Session(rules_file, "")
        self.stored.table("values").update(given.get("state", {}))

    def env(self, name: str) -> str | None:
        from hookkit.engine.values import as_text

        if name in self.given.get("env", {}):
            return as_text(self.given["env"][name])
        return (
            {"HOME": self.home, "CLAUDE_PROJECT_DIR": self.project}.get(name)
            if self.stage
            else super().env(name)
        )

    def fact(self, name: str) -> object:
        facts = self.given.get("session", {})
        return facts[name] if name in facts else super().fact(name)

    def data_folder(self) -> str:
        return data_folder(self.rules_file)

    def branch(self, folder: str) -> str | None:
        if "branch" in self.given:
            return self.given["branch"] or None
        return super().branch(self.real_project if self.stage else folder)

    def exists(self, pattern: str) -> bool:
        from hookkit.lean import wildcard

        there = self.given.get("exists")
        if there is None:
            real = pattern.replace(self.project, wildcard.escape(self.real_project), 1)
            return super().exists(
                paths.join(wildcard.escape(self.real_project), real) if real[0] != "~" else real
            )
        if isinstance(there, bool):
            return there
        wanted = wildcard.parse(paths.normalize(paths.join(self.project, pattern.replace("**/", "*"))))
        named = there if isinstance(there, list) else [there]
        return any(
            wildcard.matches(wanted, paths.normalize(paths.join(self.project, path))) for path in named
        )


class Rehearsal(Outcome):
    """`result` is the status and output to assume of each `run`."""

    def __init__(self, call: Call, result: tuple[int, str] | None = None) -> None:
        super().__init__(call)
        self.result = result
        self.effects: list[tuple[str, object]] = []
        self.judged: dict[str, list[tuple[Condition, View, bool | None]]] = {}
        self.trace = self._note

    def _note(self, condition: Condition, view: View, verdict: bool | None) -> None:
        self.judged.setdefault(view.rule["key"], []).append((condition, view, verdict))

    def run(self, argv: list[str], timeout: float) -> tuple[int, str] | None:
        self.effects.append(("run", argv))
        return self.result

    def log(self, path: str, line: str) -> None:
        self.effects.append(("log", {"file": path, "line": line}))
