"""The project's folder in each of the repository's checkouts."""

from __future__ import annotations

from hookkit.system import files, paths

_LONGEST_PATH = 4096


class Checkouts:
    """The working trees of the repository that holds `project`."""

    def __init__(self, project: str) -> None:
        self.project = project
        self.known: dict[str, str | None] = {project: project}

    def project_of(self, path: str) -> str | None:
        """The project's folder in the checkout that holds `path`. None if none does."""
        if path in self.known:
            return self.known[path]
        passed, found = [], None
        for above in upwards(path):
            if above in self.known:
                found = self.known[above]
                break
            passed.append(above)
            if files.exists(above + "/.git") and (found := self._project_in(above)):
                break
        self.known.update(dict.fromkeys(passed, found))
        return found

    def _project_in(self, tree: str) -> str | None:
        project, repository = paths.resolve(self.project), _repository(tree)
        for top in upwards(project):
            if not files.exists(top + "/.git"):
                continue
            if is_same(top, tree):
                return self.project
            own = _repository(top)
            if is_same(own, repository):
                return paths.normalize(f"{tree}/{project[len(top) :]}")
            if "/modules/" not in own:  # A submodule is also part of each checkout of what holds it.
                break
        return None


def _repository(tree: str) -> str:
    """The folder that all of a repository's working trees share."""
    folder = tree + "/.git"
    for pointer, start in (("", tree), ("/commondir", "")):
        try:
            text = files.read(folder + pointer, _LONGEST_PATH).decode("utf-8", "surrogateescape")
        except (OSError, ValueError):
            continue
        folder = paths.join(start or folder, text.removeprefix("gitdir:").strip())
    return folder


def up_to_repository(folder: str) -> list[str]:
    """The folder and those above it, up to the top of its checkout. Outside one, the folder alone."""
    folders = upwards(folder)
    top = next((at for at, above in enumerate(folders) if files.exists(above + "/.git")), 0)
    return folders[: top + 1]


def in_main_checkout(path: str) -> str:
    """What a worktree's path is in the repository's main checkout. Any other path is left as it is."""
    top = up_to_repository(path)[-1]
    repository = paths.normalize(_repository(top))
    if repository == top + "/.git" or not files.is_folder(repository + "/worktrees"):
        return path
    return paths.resolve(repository).removesuffix("/.git") + path[len(top) :]


def upwards(path: str) -> list[str]:
    folders = [path[:_LONGEST_PATH]]
    while folders[-1] not in ("/", "."):
        folders.append(paths.parent(folders[-1]))
    return folders


def is_same(one: str, other: str) -> bool:
    first, second = files.stat(one), files.stat(other)
    return bool(first and second and (first.st_dev, first.st_ino) == (second.st_dev, second.st_ino))
