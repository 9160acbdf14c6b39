"""What git ignores."""

from __future__ import annotations

import tempfile

from hookkit.errors import HookkitError
from hookkit.system import disk
from hookkit.system.git import ask
from hookkit.system.portable import os

_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored(folder: str) -> set[str] | None:
    """The absolute paths of what git ignores in `folder`. None without git."""
    listed = ask(folder, *_LIST_IGNORED)
    if listed is None and _in_repository(folder) and ask(folder, "rev-parse", "--git-dir") is None:
        raise HookkitError(f"cannot learn what git ignores: `git status` must work in {folder}")
    if listed is None or listed == "./\0":
        # No repository, or one that ignores the whole folder: the folder's own .gitignore files still count.
        with tempfile.TemporaryDirectory() as scratch:
            ask(scratch, "init", "--bare")
            listed = ask(folder, f"--git-dir={scratch}", "--work-tree=.", *_LIST_IGNORED)
    return None if listed is None else {f"{folder}/{name.rstrip('/')}" for name in listed.split("\0") if name}


def may_be_ignored(path: str, folder: str) -> bool:
    """`path` lies in `folder`. Without git, it may be wherever something could tell git to ignore it."""
    if (listed := ignored(folder)) is not None:
        return any(disk.inside(path, one) for one in listed)
    while path != folder and disk.inside(path, folder):
        path = os.path.dirname(path)
        if os.path.exists(path + "/.gitignore"):
            return True
    return _in_repository(folder)


def _in_repository(folder: str) -> bool:
    return os.path.exists(folder + "/.git") or (folder != "/" and _in_repository(os.path.dirname(folder)))
