"""The folders that a call starts from."""

from __future__ import annotations

from hookkit.inspect.memo import Memo
from hookkit.inspect.workspace import branch, links, projects
from hookkit.system import files, paths


class Workspace:
    """The rules belong to `own_project`, and `project` is that folder in the checkout in use."""

    def __init__(self, own_project: str, cwd: str, home: str) -> None:
        self.own_project = self.project = own_project
        self.cwd = cwd
        self.home = home
        self.memo = Memo()
        self._resolved: dict[str, str] = {}
        self._no_links: set[str] = set()
        self._checkouts: projects.Checkouts | None = None
        if cwd != own_project and (in_use := self.project_of(cwd)) and files.is_folder(in_use):
            self.project = in_use

    def project_of(self, path: str) -> str | None:
        """The project's folder in the checkout that holds `path`."""
        if self._checkouts is None:
            self._checkouts = projects.Checkouts(self.own_project)
        return self._checkouts.project_of(path)

    def expect_checkout(self, origin: str, folder: str) -> None:
        """The call is about to make `folder` a working tree of the repository that holds `origin`."""
        project, top = self.project_of(origin), branch.top_level(origin)
        if project and top and self._checkouts:
            inside = paths.resolve(project).removeprefix(top)
            for spelling in (folder, paths.resolve(folder)):
                self._checkouts.known[spelling] = spelling + inside

    def project_for(self, path: str) -> str:
        """As `project_of`, with the project in use for a path outside every checkout."""
        return self.project_of(path) or self.project

    def places(self) -> links.Places:
        return self.memo.once("places", links.Places, self.home)

    def resolved(self, folder: str) -> str:
        if folder not in self._resolved:
            self._resolved[folder] = paths.resolve(folder, self._no_links)
        return self._resolved[folder]
