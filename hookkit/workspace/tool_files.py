"""The files that a call names when it has no shell line."""

from __future__ import annotations

from hookkit.language.tools import GLOBS, READERS, WRITERS
from hookkit.lean import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Call


def files(call: Call) -> list[tuple[str, bool]]:
    if call.tool in WRITERS:
        named = call.tool_input.get(WRITERS[call.tool][0])
    elif call.tool in READERS:
        named = call.tool_input.get(READERS[call.tool]) or (call.cwd if call.tool in GLOBS else None)
    else:
        named = call.payload.get("file_path")
    if not named or not isinstance(named, str):
        return []
    path = _located(named, call.cwd, call)
    found = [paths.normalize(path)]
    if "/../" in path and paths.resolve(path) != paths.resolve(found[0]):
        found.append(paths.resolve(path))  # After a link, `..` has two readings.
    glob = call.tool_input.get(GLOBS.get(call.tool, ""))
    if glob and isinstance(glob, str) and not glob.startswith("!"):
        found += _globbed(glob, found[0], call)
    return [(path, call.tool in WRITERS) for path in dict.fromkeys(found)]


def _located(named: str, folder: str, call: Call) -> str:
    return call.home + named[1:] if named == "~" or named.startswith("~/") else paths.join(folder, named)


def _globbed(glob: str, folder: str, call: Call) -> list[str]:
    """The glob as a path and, as Grep reads them, the files that it matches without a deep search."""
    found = [paths.normalize(_located(glob, folder, call))]
    if call.tool == "Grep":
        from hookkit.workspace.globs import expand_as_shell

        found += expand_as_shell(glob.replace("**/", "").replace("**", "*"), folder)
    return found
