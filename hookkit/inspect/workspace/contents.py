"""The files that a call reaches without naming them. There may be many, so each pattern picks its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Union

from hookkit.inspect import wildcard
from hookkit.inspect.workspace import globs, letter_case, links, patterns
from hookkit.inspect.workspace.patterns import PathPattern
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.system import files, paths

# Tools fill these, and some `*.lock` or `*.pem` is in every one. Only a pattern that names a folder looks in.
GENERATED = {
    *("node_modules", "bower_components", ".next", "vendor", "target", ".gradle", ".terraform"),
    *(".venv", "venv", "site-packages", "__pycache__", ".tox", ".nox", ".mypy_cache"),
    *("Pods", "DerivedData", ".build", ".cache", ".git"),
}


class Folder:
    """What is in `source` is written, there or else below `target`. `selects` may narrow that down."""

    writes = True
    is_named = False  # `path` is only what a call names.

    def __init__(self, source: str, target: str = "", selects: Callable[[str], bool] | None = None) -> None:
        self.source = source
        self.target = target or source
        self.selects = selects
        self._listing: Listing | None = None
        self._spellings: tuple[str, ...] = ()

    def matching(self, pattern: PathPattern, workspace: Workspace) -> list[str]:
        """Nothing if the folder itself matches."""
        found = []
        self._spellings = self._spellings or links.spellings(self.target)
        for target in self._spellings:
            project = workspace.project_for(target)
            if patterns.matches(pattern, target, project, workspace.home, workspace.resolved):
                continue
            for inside in self._candidates(pattern, target, project, workspace):
                path = paths.join(target, inside)
                if _matches(pattern, path, path, workspace):
                    found += [paths.join(target, name) for name in self._selected(inside)]
        return sorted(found)

    def names(self) -> list[str]:
        return [paths.join(self.target, name) for name in self._all().paths if self._is_selected(name)]

    def _candidates(
        self, pattern: PathPattern, target: str, project: str, workspace: Workspace
    ) -> Iterable[str]:
        """Paths from the folder, among which are all that match."""
        start, rest = patterns.start(pattern, project, workspace.home) if pattern[0] else (target, pattern[1])
        down = _below(start, target, workspace)
        if down is None and _below(target, start, workspace) is None:
            return ()
        if rest == pattern[1] and (not pattern[0] or None in rest):
            return self._all().holding(pattern)
        searches = [rest[at:] for at in range(len(rest))] if down is None else [(*down, *rest)]
        cut = len(self.source.rstrip("/")) + 1
        return {path[cut:] for one in searches for path in globs.expand_segments(one, self.source)}

    def _all(self) -> Listing:
        if self._listing is None:
            self._listing = Listing(list(_walk(self.source, "")))
        return self._listing

    def _selected(self, inside: str) -> list[str]:
        """A matching folder that is not selected may hold a file that is."""
        if self._is_selected(inside):
            return [inside]
        below = _walk(paths.join(self.source, inside), inside + "/")
        return [name for name in below if self._is_selected(name)]

    def _is_selected(self, inside: str) -> bool:
        return self.selects is None or self.selects(inside)


class Listing:
    """Many paths, such as the matches of a huge glob. They are read when a rule first asks."""

    is_named = True

    def __init__(self, found: Iterable[str], target: str = "", writes: bool = False) -> None:
        self.target = target  # The folder that holds them all.
        self._unread = iter(found)
        self._paths: list[str] = []
        self._text = ""
        self.writes = writes

    @property
    def paths(self) -> list[str]:
        self._paths.extend(self._unread)
        return self._paths

    def names(self) -> list[str]:
        return self.paths

    def holding(self, pattern: PathPattern, segments: int = 1) -> list[str]:
        """Those that have the literal texts of the pattern's last `segments`, in any case."""
        self._text = self._text or letter_case.fold("\0".join(self.paths))
        texts = [letter_case.fold(wildcard.longest_literal(one or "")) for one in pattern[1][-segments:]]
        if not all(text in self._text for text in texts):
            return []
        pairs = list(zip(self.paths, self._text.split("\0")))
        for text in texts:
            pairs = [pair for pair in pairs if text in pair[1]]
        return [path for path, _ in pairs]

    def matching(self, pattern: PathPattern, workspace: Workspace) -> list[str]:
        likely = self.holding(pattern, len(pattern[1]))
        return [path for path in likely if _matches(pattern, path, paths.parent(path), workspace)]


def _matches(pattern: PathPattern, path: str, within: str, workspace: Workspace) -> bool:
    project = workspace.project_for(within)
    return patterns.matches_on_disk(pattern, path, project, workspace.home, workspace.resolved)


def _below(path: str, folder: str, workspace: Workspace) -> list[str] | None:
    """In any letter case. The disk has its say once a file is found."""
    names = patterns.below(path, folder, workspace.resolved)
    if names is not None:
        return names
    folded = patterns.below(letter_case.fold(path), letter_case.fold(folder), workspace.resolved)
    return None if folded is None else path.split("/")[path.count("/") + 1 - len(folded) :]


def _walk(folder: str, prefix: str) -> Iterator[str]:
    """All below `folder`, by their paths from it. Of a generated folder, only the top, if it is this one."""
    is_deep = paths.name(folder) not in GENERATED
    pending = [(folder, prefix)]
    while pending:
        folder, prefix = pending.pop()
        for entry in files.listing(folder):
            yield prefix + entry.name
            if is_deep and entry.is_dir(follow_symlinks=False) and entry.name not in GENERATED:
                pending.append((f"{folder}/{entry.name}", f"{prefix}{entry.name}/"))


Group = Union[Folder, Listing]
