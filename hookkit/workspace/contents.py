"""The files that match a path pattern inside a folder, and so go wherever the folder goes."""

from __future__ import annotations

from hookkit.workspace import globs, patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.workspace.patterns import PathPattern


def matching(pattern: PathPattern, folder: str, project: str, home: str) -> list[str]:
    """Nothing if `folder` itself matches."""
    if patterns.matches(pattern, folder, project, home):
        return []
    start, rest = patterns.start(pattern, project, home) if pattern[0] else (folder, pattern[1])
    if rest == pattern[1]:
        # It names no folder. A deep search would find some `*.lock` in every `node_modules`.
        rest = tuple(segment for segment in rest if segment is not None)
    if patterns.below(start, folder) is not None:
        searches = [(start, rest)]
    elif patterns.below(folder, start) is not None:
        searches = [(folder, rest[at:]) for at in range(len(rest))]
    else:
        return []
    found = {path for above, segments in searches for path in globs.expand_segments(segments, above)}
    return sorted(path for path in found if patterns.matches(pattern, path, project, home))
