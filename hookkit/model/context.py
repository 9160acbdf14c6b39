"""The world around one call. No module keeps any of it, and a rehearsal replaces the parts with effects."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from hookkit.inspect.memo import Memo
from hookkit.inspect.workspace import globs
from hookkit.model import folders, state
from hookkit.model.request import Request
from hookkit.system import env, files, run, store
from hookkit.system.deadline import Deadline

BeforeRun = Callable[["Context", list[str]], list[str]]


_STDERR_KEPT = 128 << 10


class Context:
    stderr = ""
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

    def run(
        self, argv: list[str], timeout: float, request: Request, as_hook: bool = False
    ) -> tuple[int, str] | None:
        """The exit status and the output. Raises OSError if the program cannot start.

        `as_hook` starts it where the host would, and leaves its stderr apart, in `stderr`.
        """
        if self._before_run:
            argv = self._before_run(self, argv)
        if not as_hook:
            return run.run(argv, request.payload, request.workspace.project, timeout)
        apart = f"{store.root()}/stderr-{store.random_name(8)}"
        try:
            return run.run(argv, request.payload, request.workspace.cwd, timeout, apart)
        finally:
            if files.exists(apart):
                self.stderr = files.read(apart, _STDERR_KEPT).decode("utf-8", "replace").strip()
                files.remove(apart)

    def log(self, path: str, line: str) -> None:
        files.append(path, line.encode("utf-8", "backslashreplace") + b"\n")
