"""Where the host keeps the transcript of each session."""

from __future__ import annotations

import glob
import os
import re

from hookkit.errors import HookkitError
from hookkit.lean import env, files

_LONGEST_NAME = 200  # The host cuts a longer folder name here, and adds a hash.


def find(session: str) -> str | None:
    """The transcript of a session in any project. The start of its id will do, unless it is ambiguous."""
    if not session or "/" in session:
        return None
    name = glob.escape(session)
    found = _newest_first(f"*/{name}.jsonl") or _newest_first(f"*/{name}*.jsonl")
    sessions = sorted({session_id(path) for path in found})
    if len(sessions) > 1:
        raise HookkitError(f"`{session}` starts {len(sessions)} session ids: {', '.join(sessions[:5])}")
    return next(iter(found), None)


def latest(folder: str) -> str | None:
    """The newest transcript of a session started in `folder`, or else above it in the same repository."""
    for project in _up_to_repository(os.path.realpath(folder)):
        # The host counts in UTF-16, where an emoji is two characters.
        name = re.sub(r"[^a-zA-Z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", project)
        pattern = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "-*"
        if found := _newest_first(f"{pattern}/*.jsonl"):
            return found[0]
    return None


def session_id(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")


def root() -> str:
    return env.host_config() + "/projects"


def _newest_first(pattern: str) -> list[str]:
    found = ((files.stat(path), path) for path in glob.glob(f"{glob.escape(root())}/{pattern}"))
    return [path for _, path in sorted(((stat.st_mtime, path) for stat, path in found if stat), reverse=True)]


def _up_to_repository(folder: str) -> list[str]:
    folders = [folder]
    while not files.exists(folders[-1] + "/.git"):
        if folders[-1] == "/":
            return [folder]
        folders.append(os.path.dirname(folders[-1]))
    return folders
