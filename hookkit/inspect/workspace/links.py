"""Symlinks, which give a file more than one path: in a call, or in the place that a pattern names."""

from __future__ import annotations

from hookkit.system import files, paths


def spellings(path: str) -> tuple[str, ...]:
    """The absolute `path` as written and, last, with its symlinks resolved."""
    written, resolved = paths.normalize(path), paths.resolve(path)
    is_misleading = "/.." in path and paths.resolve(written) != resolved
    return (resolved,) if written == resolved or is_misleading else (written, resolved)


def root(anchor: str, project: str, home: str) -> str:
    """The folder at which a path pattern with this anchor starts."""
    if anchor.startswith("."):
        return project + "/.." * (len(anchor) - 1)
    return home if anchor == "~" else ""


def target(place: str, project: str, home: str) -> str | None:
    """Where a place such as `./a/b` or `~/a` really is, if one of its own names is a link."""
    anchor, *names = place.split("/")
    path = root(anchor, project, home)
    for at, name in enumerate(names, 1):
        path += "/" + name
        if not (kind := files.kind(path)):
            break
        if kind == "l":
            return paths.resolve("/".join([path, *names[at:]]))
    return None


def may_match(needle: str, text: str, project: str, home: str) -> bool:
    """Whether a pattern with this needle could match one of the spellings in the lower-case `text`."""
    _, is_place, names = needle.partition("/")
    if not needle.isascii() or (names if is_place else needle).lower() in text:
        return True
    real = target(needle, project, home) if is_place else None
    # In another checkout, the link leads to the same place in that one.
    return real is not None and real.removeprefix(paths.resolve(project)).lower() in text
