"""Path patterns: `.env`, `src/**/*.py`, `~/.ssh`. One that matches a folder covers its contents."""

from __future__ import annotations

from collections.abc import Callable
from typing import Optional

from hookkit.inspect import wildcard
from hookkit.inspect.wildcard import Wildcard
from hookkit.inspect.workspace import letter_case, links
from hookkit.system import paths

# None stands for `**`.
Segments = tuple[Optional[Wildcard], ...]
# Where it starts, its segments and its longest literal. It starts at "/", at "~", at "." for the
# project and one more dot for each folder above that, or at "" for a name at any depth.
PathPattern = tuple[str, Segments, str]
Resolve = Callable[[str], str]  # A call hands in one that remembers.

escape = wildcard.escape


def parse(text: str) -> PathPattern:
    if not text:
        raise ValueError('a path pattern cannot be empty; "./" is the whole project')
    if text.startswith("!"):
        raise ValueError(f"`{text}` cannot exclude anything; put it under `unless`, without the `!`")
    if "," in text.rpartition("/")[2].partition("{")[2].rpartition("}")[0]:
        raise ValueError(f'braces do not expand in `{text}`; write a list, such as ["*.js", "*.ts"]')
    first, slash, rest = text.partition("/")
    if first in ("~", "$HOME", "${HOME}") or not first:
        anchor, text = "~" if first else "/", rest
    else:
        anchor = "." if slash or first in (".", "..") else ""
    segments: list[Wildcard | None] = []
    for part in text.split("/"):
        if part == ".." and not segments and anchor.startswith("."):
            anchor += "."
        elif part == "..":
            if not segments or not isinstance(segments.pop(), str):
                raise ValueError(f"`..` in `{text}` must follow the name of a folder")
        elif part not in ("", "."):
            segments.append(None if part == "**" else wildcard.parse(part))
    while segments[-1:] == [None]:
        segments.pop()
    literals = map(wildcard.longest_literal, filter(None, segments))
    return anchor, tuple(segments), max(literals, key=len, default="")


def needle(pattern: PathPattern) -> str:
    """For the index: the place that it names, such as `./src`, or else a text that every match holds."""
    anchor, segments, literal = pattern
    fixed = _fixed(pattern)
    return "/".join([(anchor or ".").strip("/"), *map(str, segments[:fixed])]) if fixed else literal


def through_link(pattern: PathPattern, project: str, places: links.Places) -> PathPattern | None:
    """The pattern for where its place really is, if that is a link. A name is looked for in the project."""
    fixed = _fixed(pattern)
    real = places.target(needle(pattern), project) if fixed else None
    return None if real is None else ("/", (*filter(None, real.split("/")), *pattern[1][fixed:]), "")


def matches(
    pattern: PathPattern, spelling: str, project: str, home: str, resolve: Resolve = paths.resolve
) -> bool:
    anchor, segments, literal = pattern
    if literal not in spelling:
        return False
    if not anchor:
        # The folders that hold the project are no part of the names in it.
        inside = below(spelling, project, resolve)
        return _starts((None, *segments), spelling.split("/")[1:] if inside is None else inside)
    folder, rest = start(pattern, project, home)
    inside = below(spelling, folder, resolve)
    return inside is not None and _starts(rest, inside)


def matches_on_disk(
    pattern: PathPattern, spelling: str, project: str, home: str, resolve: Resolve = paths.resolve
) -> bool:
    """As `matches`, but in any letter case if the disk ignores it. The disk is asked only if that decides."""
    if matches(pattern, spelling, project, home, resolve):
        return True
    if pattern[2].isascii() and pattern[2].lower() not in spelling.lower():
        return False
    fold = letter_case.fold
    folded = (pattern[0], tuple(one and _folded(one) for one in pattern[1]), "")
    starts = {(fold(project), fold(home)), (fold(resolve(project)), fold(resolve(home)))}
    is_alike = any(matches(folded, fold(spelling), *start, resolve) for start in starts)
    return is_alike and letter_case.is_ignored(spelling)


def _folded(segment: Wildcard) -> Wildcard:
    if isinstance(segment, str):
        return letter_case.fold(segment)
    stretches = (_written(length, pieces) for length, pieces in segment)
    return wildcard.parse(letter_case.fold("*".join(stretches)))


def _written(length: int, pieces: tuple[tuple[int, str], ...]) -> str:
    characters = ["?"] * length
    for offset, piece in pieces:
        characters[offset : offset + len(piece)] = map(escape, piece)
    return "".join(characters)


def names_the_way(pattern: PathPattern, checkout: str, project: str, resolve: Resolve) -> bool:
    """Whether it is about where a checkout lies inside the project, as `.claude/worktrees` is."""
    names = below(checkout, project, resolve) or []
    return any(name in pattern[1] for name in names[:-1] or names if name != ".claude")


def start(pattern: PathPattern, project: str, home: str) -> tuple[str, Segments]:
    """The path that an anchored pattern spells out, and its segments from the first wildcard on."""
    anchor, segments, _ = pattern
    fixed = _fixed(pattern)
    names = [links.root(anchor, project, home), *map(str, segments[:fixed])]
    return paths.normalize("/".join(names)), segments[fixed:]


def _fixed(pattern: PathPattern) -> int:
    """How many of its leading segments have no wildcard."""
    segments = pattern[1]
    return next((at for at, segment in enumerate(segments) if not isinstance(segment, str)), len(segments))


def below(path: str, folder: str, resolve: Resolve) -> list[str] | None:
    """The names that lead from `folder`, or from what it links to, down to `path`."""
    if not (path + "/").startswith(folder.rstrip("/") + "/"):
        folder = resolve(folder)
        if not (path + "/").startswith(folder.rstrip("/") + "/"):
            return None
    return [name for name in path[len(folder) :].split("/") if name]


def _starts(segments: Segments, names: list[str]) -> bool:
    """Whether `segments` match the first of `names`, or all. Only the latest `**` is ever retried."""
    at = index = 0
    retry = None
    while at < len(segments):
        segment = segments[at]
        if segment is None:
            at += 1
            retry = at, index
        elif index == len(names):
            return False
        elif wildcard.matches(segment, names[index]):
            at, index = at + 1, index + 1
        elif retry:
            at, index = retry = retry[0], retry[1] + 1
        else:
            return False
    return True
