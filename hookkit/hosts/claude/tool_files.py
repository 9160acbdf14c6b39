"""The files that a call names when it has no shell line, and whether it writes each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from hookkit.hosts.claude import prompt_files
from hookkit.hosts.claude.tools import GLOBS, MCP_PREFIX, READERS, WRITERS
from hookkit.inspect.workspace import globs, mcp_files
from hookkit.system import files, paths


def of_tool(tool: str, tool_input: Mapping[str, object], cwd: str, home: str) -> list[tuple[str, bool]]:
    if tool.startswith(MCP_PREFIX):
        return _located(mcp_files.named(tool, tool_input), cwd, home)
    field = WRITERS[tool][0] if tool in WRITERS else READERS.get(tool)
    named = field and (tool_input.get(field) or (cwd if tool in GLOBS else None))
    found = _located([(named, tool in WRITERS)], cwd, home)
    glob = tool_input.get(GLOBS.get(tool, ""))
    if found and glob and isinstance(glob, str) and not glob.startswith("!"):
        found += [(path, False) for path in _globbed(tool, glob, found[0][0], home)]
    return list(dict.fromkeys(found))


def of_event(payload: Mapping[str, object], cwd: str, home: str) -> list[tuple[str, bool]]:
    """The event's own file, or a prompt's `@` files."""
    prompt = payload.get("prompt")
    if not (isinstance(prompt, str) and "@" in prompt):
        return _located([(payload.get("file_path"), False)], cwd, home)
    # A bare word is more often a person or a decorator.
    names = (name for name in prompt_files.mentioned(prompt) if "://" not in name)
    likely = (name for name in names if "." in name or "/" in name or files.exists(f"{cwd}/{name}"))
    return _located([(name, False) for name in likely], cwd, home)


def _located(named: Iterable[tuple[object, bool]], cwd: str, home: str) -> list[tuple[str, bool]]:
    found: dict[str, bool] = {}
    for name, writes in named:
        if name and isinstance(name, str):
            path = _absolute(name, cwd, home)
            readings = [paths.normalize(path)]
            if "/../" in path and paths.resolve(path) != paths.resolve(readings[0]):
                readings.append(paths.resolve(path))  # After a link, `..` has two readings.
            for reading in readings:
                found[reading] = writes or found.get(reading, False)
    return list(found.items())


def _absolute(name: str, folder: str, home: str) -> str:
    name = paths.canonical(name, folder)
    return home + name[1:] if name == "~" or name.startswith("~/") else paths.join(folder, name)


def _globbed(tool: str, glob: str, folder: str, home: str) -> list[str]:
    """The glob as a path and, as Grep reads them, the files that it matches without a deep search."""
    found = [paths.normalize(_absolute(glob, folder, home))]
    if tool == "Grep":
        found += globs.expand_as_shell(glob.replace("**/", "").replace("**", "*"), folder)
    return found
