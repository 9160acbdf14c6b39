"""The git branch of a folder, read from the repository's own files."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.inspect.workspace import projects
from hookkit.system import files, paths

_BRANCH = "ref: refs/heads/"
_MOST_BYTES = 1 << 26


def branch(folder: str) -> str | None:
    """None outside a repository, and on a detached HEAD."""
    repository = repository_of(folder)
    if repository is None:
        return None
    head = _text(repository + "/HEAD")
    if head == _BRANCH + ".invalid":
        raise HookkitError(f"cannot tell the branch of {repository}, which keeps its refs in a reftable")
    return head[len(_BRANCH) :] if head.startswith(_BRANCH) else None


def exists(folder: str, name: str) -> bool:
    """Whether the repository has this branch, or can make it from origin's."""
    repository = repository_of(folder)
    if repository is None:
        return False
    if files.exists(repository + "/commondir"):
        repository = paths.join(repository, _text(repository + "/commondir"))
    refs = [f"refs/heads/{name}", f"refs/remotes/origin/{name}"]
    if any(files.exists(path := f"{repository}/{ref}") and not files.is_folder(path) for ref in refs):
        return True
    packed = _text(repository + "/packed-refs") + "\n" if files.exists(repository + "/packed-refs") else ""
    return any(f" {ref}\n" in packed for ref in refs)


def top_level(folder: str) -> str | None:
    """The root of the working tree that holds `folder`."""
    return next(
        (above for above in projects.upwards(paths.resolve(folder)) if files.exists(above + "/.git")), None
    )


def repository_of(folder: str) -> str | None:
    for above in projects.upwards(paths.resolve(folder)):
        marker = paths.join(above, ".git")
        if files.exists(marker + "/HEAD"):
            return marker
        if files.exists(marker) and not files.is_folder(marker):  # A worktree or a submodule.
            return paths.join(above, _text(marker).removeprefix("gitdir:").strip())
        stores = (above + "/objects", above + "/commondir")
        if files.exists(above + "/HEAD") and any(map(files.exists, stores)):
            return above
    return None


def _text(path: str) -> str:
    try:
        return files.read(path, _MOST_BYTES).decode("utf-8", "surrogateescape").strip()
    except (OSError, ValueError) as error:
        raise HookkitError(f"cannot tell the git branch: {error}") from None
