"""Tells a throwaway place from one that holds someone's work."""

from __future__ import annotations

from hookkit.inspect.workspace import patterns
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.system import paths

_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/folders")


def is_scratch(path: str, workspace: Workspace, tmpdir: str) -> bool:
    """Whether `path` leads inside a temporary folder, and clear of a checkout or a home that is there."""
    if not path.startswith("/"):
        return False
    path = paths.resolve(path)
    roots = list(_TEMPORARY)
    if tmpdir.startswith("/") and not _holds(tmpdir, workspace.home):
        roots.append(tmpdir)
    around = [root for root in roots if patterns.below(path, root, paths.resolve)]
    if not around or workspace.project_of(path) or _overlap(path, workspace.own_project):
        return False
    # Containers often have HOME=/ or HOME=/tmp.
    return any(_holds(workspace.home, root) for root in around) or not _overlap(path, workspace.home)


def _holds(folder: str, path: str) -> bool:
    return patterns.below(paths.resolve(path), folder, paths.resolve) is not None


def _overlap(one: str, other: str) -> bool:
    return _holds(one, other) or _holds(other, one)
