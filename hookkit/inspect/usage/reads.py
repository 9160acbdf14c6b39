"""Whether the files that a command reads, by name or in folders, hold no secret."""

from __future__ import annotations

from hookkit.inspect.commands.command import Line
from hookkit.inspect.commands.place import PROCESS_FILE, UNKNOWN
from hookkit.inspect.usage import searches
from hookkit.inspect.usage.forms import Found
from hookkit.inspect.usage.secrets import Secrets
from hookkit.system import files, paths

_NO_FILES = ("-", "/dev/null", "/dev/stdin", PROCESS_FILE)


def are_harmless(reads: list[tuple[str, str]], folder: str, secret: tuple[str, str], line: Line) -> bool:
    """`reads` are words, each with its kind."""
    if not secret[1]:
        return True
    secrets = line.once(secret, Secrets, secret, line.home, line.project)
    for kind, word in reads:
        if kind == "folder":
            folder = paths.join(folder, word)
    globs = tuple(word for kind, word in reads if kind == "glob")
    for kind, word in reads:
        if kind in ("folder", "glob", "revision") or word in _NO_FILES:
            continue
        path = paths.join(folder, word)
        if UNKNOWN in path or secrets.holds(path):
            return False
        if isinstance(word, Found) and searches.may_split(word):
            return False
        sought = word.names if isinstance(word, Found) else globs
        if any(secrets.names(f"{path}/{name}") for name in sought if not name.startswith("!")):
            return False
        if (kind != "file" or isinstance(word, Found)) and files.is_folder(path):
            if isinstance(word, Found):
                # Of a folder that is found, a search takes all.
                narrowed = (word.names, word.kind) if kind == "file" else ((), "tree")
                is_clean = searches.is_clean(secrets, path, *narrowed, as_words=True)
            else:
                is_clean = searches.is_clean(secrets, path, globs, kind)
            if not is_clean:
                return False
    in_git = [word for kind, word in reads if kind in ("revision", "tracked")]
    is_patch = any(kind == "revision" for kind, _ in reads)
    return not in_git or (
        UNKNOWN not in folder and searches.is_clean_in_git(secrets, folder, in_git, is_patch)
    )
