"""The places on disk that words stand for."""

from __future__ import annotations

import posix

from hookkit.inspect import wildcard
from hookkit.inspect.shell.command import UNKNOWN
from hookkit.system import env, paths
from hookkit.system import files as disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.shell.line import Line
    from hookkit.inspect.wildcard import Wildcard

MOST_MATCHES = 1000


def moved(folder: str, word: str) -> str:
    """The path that `word` names from `folder`. After a symlink, `..` leads out of the link's target."""
    path = word if word.startswith(UNKNOWN) else paths.join(folder, word)
    if UNKNOWN in path:
        return path
    above, dots, below = (path + "/").rpartition("/../")
    if dots:
        resolved = paths.resolve(above + "/..")
        if resolved != paths.resolve(paths.normalize(above + "/..")):
            path = f"{resolved}/{below}"
    return paths.normalize(path)


def matching(folder: str, word: str) -> list[str]:
    """The paths that `word` names: those that it matches if it is a glob, else itself.

    Of a huge glob it gives itself and the first matches, which makes more than `MOST_MATCHES`.
    """
    found = [path for _, path in zip(range(MOST_MATCHES + 1), every_match(folder, word))]
    return sorted(found) if 0 < len(found) <= MOST_MATCHES else [moved(folder, word), *sorted(found)]


def every_match(folder: str, word: str) -> Iterator[str]:
    pattern = getattr(word, "pattern", None)
    if not pattern or UNKNOWN in pattern or (not pattern.startswith("/") and UNKNOWN in folder):
        return iter(())
    from hookkit.inspect.workspace import globs

    found = globs.expand_as_shell(pattern, folder)
    return (moved("/", path) if "/." in path else path for path in found)


def effective_folder(command: Command) -> str:
    """As `command.base`, but `git --git-dir=DIR` takes effect in that repository."""
    given = command.arguments.given("--git-dir") if command.name == "git" else []
    return moved(command.base, given[-1]) if given else command.base


def names_place(command: Command, word: str, place: str) -> bool:
    """Whether the operand `word` is the absolute or `~` path `place`, however it is spelt."""
    line = command.line
    if not word or UNKNOWN in word:
        return False
    if place.startswith("~"):
        place = line.home + place[1:]
    key = ("operand", command, word)
    if key not in line.memo:
        line.memo[key] = (
            set() if word[0] != "/" and UNKNOWN in command.base else _both(line, command.base, word)
        )
    if ("place", place) not in line.memo:
        line.memo["place", place] = _both(line, place, ".")
    named, wanted = line.memo[key], line.memo["place", place]
    if not named.isdisjoint(wanted):
        return True
    alike = [path for path in named if path.lower() in map(str.lower, wanted)]
    if not alike:
        return False
    from hookkit.inspect.workspace import letter_case

    return any(map(letter_case.is_ignored, alike))


def _both(line: Line, folder: str, word: str) -> set[str]:
    """`word` from `folder` as it is written, and where its links lead."""
    path = paths.join(folder, word)
    return {paths.normalize(path), _resolved(line, path)}


def seen_from(project: str, command: Command) -> Command:
    """The command, as it would be judged if another checkout were the one in use."""
    line = type(command.line)(command.line.text, command.line.home, project)
    line.commands, line.memo = command.line.commands, command.line.memo
    copy = type(command)(line, command.words, command.cwd)
    copy.__dict__ = {**command.__dict__, "line": line}
    return copy


def folders_named(command: Command) -> list[str]:
    """Where the command runs, and each of its words that is a path, with no glob expanded."""
    words = [word for word in command.words if "/" in word or disk.is_folder(f"{command.base}/{word}")]
    named = [command.base, *(moved(command.base, word) for word in words[:MOST_MATCHES])]
    return [_resolved(command.line, path) for path in named if UNKNOWN not in path]


def _resolved(line: Line, path: str) -> str:
    key = ("resolved", path)
    if key not in line.memo:
        line.memo[key] = path if UNKNOWN in path else paths.resolve(path)
    return str(line.memo[key])


def is_program(command: Command, pattern: Wildcard) -> bool:
    """Whether the program's path matches. A relative pattern starts at the project."""
    line, word = command.line, command.words[0]
    path = moved(command.cwd, word) if "/" in word else _on_search_path(word)
    if UNKNOWN in path:
        return False
    for spelling in (path, _resolved(line, path)):
        if wildcard.matches(pattern, spelling):
            return True
        for root, prefix in ((line.project, "./"), (line.home, "~/")):
            for folder in (root.rstrip("/") + "/", _resolved(line, root) + "/"):
                if spelling.startswith(folder) and wildcard.matches(
                    pattern, prefix + spelling[len(folder) :]
                ):
                    return True
    return False


def program_name(word: str, cwd: str) -> str:
    """The name of the file that `word` starts: `GIT` is `git` on a disk that ignores case."""
    path = moved(cwd, word) if "/" in word else _on_search_path(word)
    if UNKNOWN in path or not disk.exists(f"{paths.parent(path)}/{paths.name(path).swapcase()}"):
        return word.rpartition("/")[2]
    from hookkit.inspect.workspace import letter_case

    return paths.name(letter_case.on_disk(path))


def _on_search_path(name: str) -> str:
    for folder in (env.get("PATH") or "").split(":"):
        try:
            if folder.startswith("/") and posix.access(f"{folder}/{name}", posix.X_OK):
                return paths.normalize(f"{folder}/{name}")
        except ValueError:
            break
    return UNKNOWN
