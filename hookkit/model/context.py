"""The world around one call. No module keeps any of it, and a rehearsal replaces the parts with effects."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from hookkit.inspect.memo import Memo
from hookkit.inspect.workspace import changes, globs
from hookkit.model import folders, state
from hookkit.model.plan import Run
from hookkit.model.request import Request
from hookkit.system import env, files, run, store
from hookkit.system.deadline import Deadline

BeforeRun = Callable[["Context", list[str]], list[str]]
Result = tuple[int, str, str]  # A program's exit status, its output, and its stderr if that was kept apart.

_STDERR_KEPT = 128 << 10
_SNAPSHOT_SECONDS = 6.0


class Context:
    is_detached = False  # Whether this process is out of the host's reach.

    def __init__(self, rules_file: str, request: Request, before_run: BeforeRun | None = None) -> None:
        self.rules_file = rules_file
        self.request = request
        self._before_run = before_run
        self.deadline = Deadline()
        self.memo = Memo()
        self.given: Mapping[str, object] = {}  # Values to assume for subjects, by name.
        self.opened_state: state.State | None = None

    @property
    def state(self) -> state.State:
        if self.opened_state is None:
            self.opened_state = state.State(self.own_folder, self.request.session_id, self.request.ancestors)
        return self.opened_state

    def own_folder(self) -> str:
        return self.memo.once("own folder", folders.own_folder, self.rules_file)

    def owner(self) -> str:
        workspace = self.request.workspace
        return self.memo.once("owner", folders.owner, self.rules_file, workspace.own_project, workspace.home)

    def data_folder(self) -> str:
        folder = self.request.data_folder() or self.own_folder() + "/data"
        files.make_folders(folder)
        return folder

    def env(self, name: str) -> str | None:
        return env.get(name)

    def on_disk(self, path: str) -> str:
        """Where to look for a path of the request."""
        return path

    def exists(self, pattern: str) -> bool:
        return any(globs.expand(pattern, self.request.workspace.project))

    def changed_files(self) -> dict[str, bool]:
        """Each file that has changed since the prompt, and whether it is still there."""
        return self.memo.once("changed", changes.since, self._snapshot_file(), self.request.workspace.project)

    def note_files(self, again: bool) -> None:
        if again or not files.exists(self._snapshot_file()):
            project = self.request.workspace.project
            self.deadline.within(
                changes.take_snapshot, self._snapshot_file(), project, seconds=_SNAPSHOT_SECONDS
            )

    def _snapshot_file(self) -> str:
        return f"{self.own_folder()}/snapshots/{store.file_name(self.request.session_id)}"

    def run(self, argv: list[str], timeout: float, request: Request, how: Run) -> Result | None:
        """Raises OSError if the program cannot start."""
        if self._before_run:
            argv = self._before_run(self, argv)
        folder = request.workspace.cwd if how["relay"] else request.workspace.project
        if not how["stderr_apart"]:
            return (*run.run(argv, request.payload, folder, timeout), "")
        apart = f"{store.root()}/stderr-{store.random_name(8)}"
        try:
            status, stdout = run.run(argv, request.payload, folder, timeout, apart)
            return status, stdout, run.as_text(files.read(apart, _STDERR_KEPT)).strip()
        finally:
            files.remove(apart)

    def log(self, path: str, line: str) -> None:
        files.append(path, line.encode("utf-8", "backslashreplace") + b"\n")
