"""What git knows about a folder."""

from __future__ import annotations

from hookkit.system import captured, paths

_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # Set inside a git hook.


def ask(folder: str, *arguments: str) -> str | None:
    """git's output; None if it fails or is not installed."""
    argv = ["git", "-C", *map(paths.native, (folder, *arguments))]
    said = captured.output(argv, None, dict.fromkeys(_OTHER_REPOSITORY))
    return None if said is None else said.decode("utf-8", "surrogateescape").removesuffix("\n")


def worktrees(folder: str) -> list[str]:
    """The top of each of the repository's checkouts, the main one first."""
    listed = (ask(folder, "worktree", "list", "--porcelain") or "").splitlines()
    return [
        paths.canonical(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")
    ]
