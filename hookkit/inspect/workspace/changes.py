"""Which of a project's files have changed, by any means, since a snapshot was taken."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Optional

from hookkit.errors import HookkitError
from hookkit.system import cache, files, git, paths, store

_Stamp = Optional[tuple[int, int]]  # None for a file that is gone.
_FILE_LIMIT = 50_000
_DAYS_KEPT = 7
_SUBMODULE_MODE = "160000 "
_NOT_THE_PROJECTS = {".git", ".hg", ".svn", ".venv", "venv", "node_modules", "__pycache__"}
_STATUS = ("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignore-submodules", ".")


def take_snapshot(snapshot_file: str, project: str) -> None:
    is_new = not files.remove(snapshot_file)  # If this fails, an older one must not stand in.
    commits: dict[str, str] = {}
    stamps = {path: _stamp(path) for path in _bounded(_survey(project, commits))}
    cache.save(snapshot_file, (project, commits, stamps))
    if is_new:
        store.prune(paths.parent(snapshot_file), _DAYS_KEPT)


def since(snapshot_file: str, project: str) -> dict[str, bool]:
    """Each changed file, and whether it is still there. With no snapshot, whatever is uncommitted."""
    commits: dict[str, str] = {}
    suspects = _bounded(_survey(project, commits))
    try:
        old_project, old_commits, stamps = cache.load(snapshot_file)
    except (OSError, EOFError):
        old_project, old_commits, stamps = None, commits, {}
    if old_project != project:
        if project not in commits:
            raise HookkitError("the files were not noted at the prompt; it is known from the next one")
        old_commits, stamps = commits, {}
    for folder, commit in commits.items():
        if commit and commit != old_commits.get(folder):
            suspects += _committed(folder, old_commits.get(folder), commit)
    suspects += (folder for folder in old_commits if not files.exists(folder))
    now = {path: _stamp(path) for path in sorted({*suspects, *stamps} - commits.keys())}
    return {path: bool(stamp) for path, stamp in now.items() if path not in stamps or stamps[path] != stamp}


def _survey(folder: str, commits: dict[str, str]) -> Iterable[str]:
    """The files that differ from their repository's commit, which joins `commits`, or that are in none."""
    status = git.ask(folder, "--no-optional-locks", *_STATUS)
    place = None if status is None else git.ask(folder, "rev-parse", "--show-prefix", "--revs-only", "HEAD")
    prefix, _, commit = (place or "").partition("\n")  # The second line is missing before the first commit.
    if status is None or (prefix and not status and git.ask(folder, "check-ignore", ".")):
        yield from _every_file(folder, commits)
        return
    commits[folder] = commit
    for name in (entry[3:].removeprefix(prefix) for entry in status.split("\0") if entry):
        if not name.endswith("/"):
            yield f"{folder}/{name}"
        elif _is_clone(inner := f"{folder}/{name[:-1]}"):  # Or else a worktree, which is another session's.
            yield from _survey(inner, commits)
    for inner in _submodules(folder, prefix):
        yield from _survey(inner, commits)


def _is_clone(folder: str) -> bool:
    return files.exists(folder + "/.git/HEAD")


def _submodules(folder: str, prefix: str) -> list[str]:
    """Those that are checked out. `prefix` leads from the repository's top to the folder."""
    if not files.exists(f"{folder}/{'../' * prefix.count('/')}.gitmodules"):
        return []
    staged = (git.ask(folder, "ls-files", "-z", "--stage") or "").split("\0")
    names = {entry.partition("\t")[2] for entry in staged if entry.startswith(_SUBMODULE_MODE)}
    return [f"{folder}/{name}" for name in names if files.exists(f"{folder}/{name}/.git")]


def _committed(project: str, old: str | None, new: str) -> list[str]:
    question = ("diff", "--relative", "--no-renames", old) if old else ("ls-tree", "-r")
    listed = git.ask(project, *question, "--name-only", "-z", new) or ""
    return _bounded(f"{project}/{name}" for name in listed.split("\0") if name)


def _every_file(folder: str, commits: dict[str, str]) -> Iterable[str]:
    for entry in files.listing(folder):
        path = f"{folder}/{entry.name}"
        if not entry.is_dir(follow_symlinks=False):
            yield path
        elif entry.name not in _NOT_THE_PROJECTS:
            yield from (_survey if _is_clone(path) else _every_file)(path, commits)


def _bounded(found: Iterable[str]) -> list[str]:
    listed = [path for _, path in zip(range(_FILE_LIMIT + 1), found)]
    if len(listed) > _FILE_LIMIT:
        raise HookkitError(f"`changed` can follow at most {_FILE_LIMIT:,} files that git has not committed")
    return listed


def _stamp(path: str) -> _Stamp:
    found = files.stat(path, follow_links=False)
    return (found.st_size, found.st_mtime_ns) if found else None
