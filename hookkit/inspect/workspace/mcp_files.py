"""The files that an MCP tool is given. No schema reaches a hook, so they go by the names in the call."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from hookkit.inspect.workspace import contents
from hookkit.inspect.workspace.contents import Folder
from hookkit.system import files, paths

# An argument is a file if its name ends in one of these, or in its plural, and has only qualifiers before.
_NOUNS = "path file filepath filename pathname dir directory directorie folder"
_ENDS = "source src from old destination dest dst target to new"
_OUTPUTS = "output out save download destination dest dst"
_QUALIFIERS = (
    f"{_NOUNS} {_ENDS} {_OUTPUTS} absolute abs relative rel local full input notebook image document doc "
    "excel workbook pdf csv db database config script root base"
)
# Whole names, less their separators. Those of `_BASES` are where the other arguments start.
_OTHER_NAMES = ("pathinproject", "filesrelativepaths")
_BASES = ("repopath", "projectpath", "projectroot", "cwd")
# With one of these, a path is in a hosted repository, a bucket or a web service.
_ELSEWHERE = ("owner", "bucket", "bucketname", "projectid", "repositoryid", "method", "host", "pod")

# The first of these words in a tool's name says what it does.
_TAKING = "move mv rename delete remove rm rmdir trash unlink"
_COPYING = "copy cp"
_WRITING = (
    "write edit create append insert replace patch update save modify apply overwrite put set touch mkdir "
    "make truncate format reformat download chmod"
)
_READING = "read get list search find view show open stat check upload"

_LONGEST_PATH = 4096


def named(tool: str, arguments: Mapping[str, object]) -> list[tuple[str, bool]]:
    """Each file as it is given, and whether the tool changes it."""
    plain = {"".join(_words(name)): value for name, value in arguments.items()}
    is_elsewhere = any(plain.get(name) for name in _ELSEWHERE)
    base = next((value for name in _BASES if isinstance(value := plain.get(name), str)), "")
    verb = _verb(tool)
    is_transfer = verb in ("move", "mv", "rename", *_COPYING.split())
    found = []
    for name, text in _texts(arguments, depth=2):
        words = _words(name)
        if is_elsewhere and not _is_sent_from_here(verb, words, text):
            continue
        if text.startswith("file://"):
            from urllib.parse import unquote

            is_file = words[-1:] in (["uri"], ["uris"], ["url"]) or _is_file_name(words)
            text = "/" + unquote(text[7:].partition("/")[2])
        else:
            is_end = len(words) == 1 and words[0].removesuffix("s") in _ENDS.split()
            is_file = _is_file_name(words) or (is_end and is_transfer and _is_about_files(tool, text))
        if is_file and 0 < len(text) <= _LONGEST_PATH and "\n" not in text and "://" not in text:
            path = paths.join(base, text) if base and text[0] != "~" else text
            found.append((path, verb == "download" if is_elsewhere else _is_written(verb, words)))
    return found


def _is_sent_from_here(verb: str, words: list[str], text: str) -> bool:
    """Whether an argument of a call about another place names a file on this machine all the same."""
    is_source = verb == "upload" and set(words[:1]).isdisjoint((*_OUTPUTS.split(), "target", "to"))
    return "local" in words or (is_source and (words != ["path"] or files.exists(text)))


def folders_taken(tool: str, written: list[str]) -> list[Folder]:
    """Those of the `written` paths that go with all that is in them."""
    return [
        contents.Folder(path) for path in written if _verb(tool) in _TAKING.split() and files.is_folder(path)
    ]


def _verb(tool: str) -> str:
    verbs = f"{_TAKING} {_COPYING} {_WRITING} {_READING}".split()
    return next((word for word in _words(tool.rpartition("__")[2]) if word in verbs), "")


def _is_written(verb: str, words: list[str]) -> bool:
    if words[0] in _OUTPUTS.split() or verb in _TAKING.split():
        return True
    if verb in _COPYING.split():
        return words[0] in ("target", "to", "new")
    return verb in _WRITING.split() and words[0] not in ("source", "src", "from", "input", "image")


def _is_file_name(words: list[str]) -> bool:
    if words[-2:] in (["file", "name"], ["file", "names"]):
        words = words[:-1]
    if not words or "".join(words) in _OTHER_NAMES:
        return bool(words)
    return words[-1].removesuffix("s") in _NOUNS.split() and set(words[:-1]) <= set(_QUALIFIERS.split())


def _is_about_files(tool: str, text: str) -> bool:
    """`source` may as well be a card, a branch or a cell."""
    return "/" in text or "." in text or any(word in tool.lower() for word in ("file", "dir", "folder", "fs"))


def _texts(arguments: Mapping[str, object], depth: int) -> Iterator[tuple[str, str]]:
    """Each text with its name, also from lists such as `files = [{ path = ... }]`."""
    for name, value in arguments.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str):
                yield name, item
            elif isinstance(item, dict) and isinstance(value, list) and depth > 1:
                yield from _texts(item, depth - 1)


def _words(name: str) -> list[str]:
    """`filePath`, `file_path` and `file-path` alike."""
    spaced = (
        " " + letter if letter.isupper() and before.islower() else letter
        for before, letter in zip(" " + name, name)
    )
    return "".join(spaced).lower().replace("_", " ").replace("-", " ").split()
