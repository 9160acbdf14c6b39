"""Finds the transcripts to replay, and the order in which a forked session's copies can be told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.claude.transcript import calls, finding, rows
from hookkit.system import disk, git
from hookkit.system.portable import glob, os


class PastSession(NamedTuple):
    began: str
    folder: str  # Where it was started.
    transcripts: list[str]  # Its own, then its subagents'.


def families(sources: Sequence[str], since: float) -> list[list[PastSession]]:
    """The sessions in the sources, or else in this project: newest first, each with its forks."""
    folders = [] if sources else _checkouts()
    named = [path for source in sources for path in _transcripts_in(source)]
    named += [path for folder in folders for path in finding.started_near(folder)]
    found: dict[tuple[str, str], list[PastSession]] = {}
    taken: set[str] = set()
    for path in sorted(set(map(os.path.realpath, named))):  # A session comes before its subagents.
        if path in taken or not (first := calls.opening(path)):
            continue
        session = PastSession(first.time, first.payload["cwd"], rows.with_subagents(path))
        taken.update(session.transcripts)
        if sources or any(disk.inside(session.folder, folder) for folder in folders):
            found.setdefault((session.began, session.folder), []).append(session)
    if not found:
        where = ", ".join(sources) or f"{finding.root()} that was started in {folders[0]}"
        raise HookkitError(f"there is no Claude Code session in {where}; name transcripts, or their folder")
    return [family for _, family in sorted(found.items(), reverse=True) if _changed(family) >= since]


def _checkouts() -> list[str]:
    """The project's folder, and its counterpart in each of the repository's worktrees."""
    project = sites.USUAL.project_here()
    below = git.ask(project, "rev-parse", "--show-prefix") or ""
    return list(
        dict.fromkeys([project, *(os.path.normpath(f"{top}/{below}") for top in git.worktrees(project))])
    )


def _transcripts_in(source: str) -> Iterator[str]:
    if os.path.isfile(source):
        yield source
    elif os.path.isdir(source):
        yield from filter(os.path.isfile, glob.glob(f"{glob.escape(source)}/**/*.jsonl", recursive=True))
    else:
        raise HookkitError(f"there is no file or folder {source}")


def _changed(family: list[PastSession]) -> float:
    return max(os.path.getmtime(path) for session in family for path in session.transcripts)
