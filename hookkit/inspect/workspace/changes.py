"""Which of a project's files have changed, by any means, since a snapshot was taken."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Optional

from hookkit.errors import HookkitError
from hookkit.system import cache, files, git, paths, store

_Stamp = Optional[tuple[int, int]]  # None for a file that is gone.
_FILE_LIMIT = 50_000
_DAYS_KEPT = 7
_NOT_THE_PROJECTS = {".git", ".hg", ".svn", ".venv", "venv", "node_modules", "__pycache__"}
_STATUS = ("--no-optional-locks", "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", ".")


def take_snapshot(snapshot_file: str, project: str) -> None:
    is_new = not files.remove(snapshot_file)  # If this fails, an older one must not stand in.
    commit, suspects = _survey(project)
    cache.save(snapshot_file, (project, commit, {path: _stamp(path) for path in suspects}))
    if is_new:
        store.prune(paths.parent(snapshot_file), _DAYS_KEPT)


def since(snapshot_file: str, project: str) -> dict[str, bool]:
    """Each changed file, and whether it is still there. With no snapshot, whatever is uncommitted."""
    commit, suspects = _survey(project)
    try:
        old_project, old_commit, stamps = cache.load(snapshot_file)
    except (OSError, EOFError):
        old_project, old_commit, stamps = None, commit, {}
    if old_project != project:
        if commit is None:
            raise HookkitError("the files were not noted at the prompt; it is known from the next one")
        old_commit, stamps = commit, {}
    if commit and commit != old_commit:
        suspects += _committed(project, old_commit, commit)
    now = {path: _stamp(path) for path in sorted({*suspects, *stamps})}
    return {path: bool(stamp) for path, stamp in now.items() if path not in stamps or stamps[path] != stamp}


def _survey(project: str) -> tuple[str | None, list[str]]:
    """The commit, and the files that differ from it. Outside a repository, None and every file."""
    status = git.ask(project, *_STATUS)
    if status is None:
        return None, _bounded(_every_file(project))
    # The second line is missing before the first commit.
    prefix, _, commit = (
        git.ask(project, "rev-parse", "--show-prefix", "--revs-only", "HEAD") or ""
    ).partition("\n")
    names = (entry[3:].removeprefix(prefix) for entry in status.split("\0") if entry)
    return commit, _bounded(f"{project}/{name.rstrip('/')}" for name in names)


def _committed(project: str, old: str | None, new: str) -> list[str]:
    question = ("diff", "--relative", "--no-renames", old) if old else ("ls-tree", "-r")
    listed = git.ask(project, *question, "--name-only", "-z", new) or ""
    return _bounded(f"{project}/{name}" for name in listed.split("\0") if name)


def _every_file(folder: str) -> Iterable[str]:
    for entry in files.listing(folder):
        if not entry.is_dir(follow_symlinks=False):
            yield f"{folder}/{entry.name}"
        elif entry.name not in _NOT_THE_PROJECTS:
            yield from _every_file(f"{folder}/{entry.name}")


def _bounded(found: Iterable[str]) -> list[str]:
    listed = [path for _, path in zip(range(_FILE_LIMIT + 1), found)]
    if len(listed) > _FILE_LIMIT:
        raise HookkitError(f"`changed` can follow at most {_FILE_LIMIT:,} files that git has not committed")
    return listed


def _stamp(path: str) -> _Stamp:
    found = files.stat(path, follow_links=False)
    return (found.st_size, found.st_mtime_ns) if found else None
