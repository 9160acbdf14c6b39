"""The files that git's own notations name."""

from __future__ import annotations


def path_of(word: str) -> str:
    """A pathspec without its magic. Empty if it leaves files out, as `:!*.pem` does."""
    if word.startswith(":("):
        magic, _, path = word[2:].partition(")")
        return "" if "exclude" in magic.split(",") else path or "."
    if not word.startswith(":"):
        return word
    path = word[1:].lstrip("/!^")
    magic = word[: len(word) - len(path)]
    return "" if "!" in magic or "^" in magic else path.removeprefix(":") or "."


def path_in_revision(word: str) -> str:
    """`HEAD:.env` and the staged `:0:.env` name `.env`, and so does `git log -L 1,5:.env`."""
    is_pathspec = word.startswith(":") and word[1:2] not in "0123"
    return word if is_pathspec else word.rpartition(":")[2] or word
