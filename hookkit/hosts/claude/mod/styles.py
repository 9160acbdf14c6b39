"""The output styles. The mod is told only of those that are built in; the rest are read from their files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.hosts.claude import scopes
from hookkit.model import folders
from hookkit.system import files

_HEAD = 4096


def following(current: str, built_in: Sequence[str], project: str, rules_file: str) -> str:
    """The style after `current`, among those and the user's, the project's and the plugin's own."""
    names = [*built_in, *_in(scopes.config_folder()), *_in(project + "/.claude")]
    if plugin := folders.plugin_name(rules_file):
        names += (f"{plugin}:{name}" for name in _in(folders.plugin_folder(rules_file)))
    names = list(dict.fromkeys(names))
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


def _in(root: str) -> Iterator[str]:
    folder = root + "/output-styles"
    for name in sorted(files.names(folder)) if files.is_folder(folder) else ():
        if name.endswith(".md"):
            yield _stated_name(files.read(f"{folder}/{name}", _HEAD)) or name.removesuffix(".md")


def _stated_name(data: bytes) -> str:
    start, _, rest = data.decode("utf-8-sig", "replace").partition("---")
    for line in () if start else rest.partition("\n---")[0].splitlines():
        if line.startswith("name:"):
            return line.removeprefix("name:").strip().strip("\"'")
    return ""
