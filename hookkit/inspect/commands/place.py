"""Where a command runs, and the paths that its words name there. Only a local place looks at the disk."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from hookkit.inspect.workspace import globs, letter_case
from hookkit.system import files, paths, programs

Machine = Literal["local", "remote", "container", "throwaway"]

# Stands in a word for text that is known only at run time. No real argument can hold it.
UNKNOWN = "\0"
# Stands for the same in what people and path patterns see.
SOMEWHERE = "…"
# What a process substitution expands to.
PROCESS_FILE = "/dev/fd/63"
MOST_MATCHES = 1000


class Glob(str):
    """A word that the shell matches against files. In `pattern` its quoted characters are escaped."""

    pattern: str
    is_windows = False


class Place:
    """Part of `folder` may be unknown."""

    def __init__(self, folder: str, machine: Machine = "local") -> None:
        self.folder = folder
        self.machine = machine
        self.is_local = machine == "local"

    def path(self, word: str) -> str:
        """After a symlink, `..` leads out of the link's target."""
        path = word if word.startswith(UNKNOWN) else paths.join(self.folder, word)
        if UNKNOWN in path:
            return path
        above, dots, below = (path + "/").rpartition("/../")
        if dots and self.is_local:
            resolved = paths.resolve(above + "/..")
            if resolved != paths.resolve(paths.normalize(above + "/..")):
                path = f"{resolved}/{below}"
        return paths.normalize(path)

    def matching(self, word: str) -> list[str]:
        """The paths that `word` names: those that it matches if it is a glob, else itself.

        Of a huge glob it gives itself and the first matches, which makes more than `MOST_MATCHES`.
        """
        found = sorted(path for _, path in zip(range(MOST_MATCHES + 1), self.every_match(word)))
        return found if 0 < len(found) <= MOST_MATCHES else [self.path(word), *found]

    def every_match(self, word: str) -> Iterator[str]:
        if self.is_local and isinstance(word, Glob) and UNKNOWN not in paths.join(self.folder, word.pattern):
            expand = globs.expand_as_windows if word.is_windows else globs.expand_as_shell
            for path in expand(word.pattern, self.folder):
                yield self.path(path) if "/." in path else path

    def program_path(self, word: str) -> str:
        if "/" in word:
            return self.path(word)
        return (self.is_local and programs.find(word)) or UNKNOWN

    def program_name(self, word: str) -> str:
        """The name of the file that `word` starts: `GIT` is `git` on a disk that ignores case."""
        if paths.WINDOWS and self.is_local:
            return word.rpartition("/")[2].lower()
        path = self.program_path(word) if self.is_local else UNKNOWN
        if UNKNOWN in path or not files.exists(f"{paths.parent(path)}/{paths.name(path).swapcase()}"):
            return word.rpartition("/")[2]
        return paths.name(letter_case.on_disk(path))


def shown(path: str) -> str:
    if UNKNOWN not in path:
        return path
    normal = paths.normalize(path.replace(UNKNOWN, SOMEWHERE))
    # Above an unknown folder is another, and not the root.
    is_lost = path.startswith(UNKNOWN) and not normal.startswith("/" + SOMEWHERE)
    return f"/{SOMEWHERE}{normal}".rstrip("/") if is_lost else normal
