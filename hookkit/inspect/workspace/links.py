"""Symlinks, which give a file more than one path: in a call, or in the place that a pattern names."""

from __future__ import annotations

from collections.abc import Iterable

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


class Places:
    """Finds the links among the places that patterns name. Many share a folder, which is looked at once."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._kinds: dict[str, str] = {}

    def target(self, place: str, project: str) -> str | None:
        """Where a place such as `./a/b` or `~/a` really is, if one of its own names is a link."""
        anchor, *names = place.split("/")
        path = root(anchor, project, self._home)
        for at, name in enumerate(names, 1):
            path += "/" + name
            if (kind := self._kinds.get(path)) is None:
                kind = self._kinds[path] = files.kind(path)
            if not kind:
                break
            if kind == "l":
                return paths.resolve("/".join([path, *names[at:]]))
        return None

    def signs(self, needles: Iterable[str], project: str) -> list[tuple[str, str]]:
        """Each needle, with a lower-case text that a path holds if the needle's pattern can match it."""
        found = []
        for needle in needles:
            _, is_place, names = needle.partition("/")
            found.append((needle, (names if is_place else needle).lower() if needle.isascii() else ""))
            # In another checkout, the link leads to the same place in that one.
            if is_place and (real := self.target(needle, project)) is not None:
                found.append((needle, real.removeprefix(paths.resolve(project)).lower()))
        return found
