"""A copy of the plugin for work that outlives it: the host deletes what it unpacked when the session ends."""

from __future__ import annotations

from hookkit.model.context import Context
from hookkit.model.folders import plugin_folder
from hookkit.model.host import Host
from hookkit.system import env, files, paths

Contents = dict[str, tuple[int, bytes]]

_LIMIT = 8 << 20
_FILE_COST = 8 << 10  # So that the limit bounds the number of files too.


class PluginCopy:
    """Held in memory until it is needed."""

    def __init__(self, context: Context, host: Host) -> None:
        self._context = context
        self._host = host
        self._original = self._folder = plugin_folder(context.rules_file)
        self._contents: Contents = {}
        _remember(self._original, "", self._contents)

    def is_needed(self) -> bool:
        return bool(self._contents) and (
            self._host.unpacked_mark in self._original or not files.exists(self._original)
        )

    def move_to(self, folder: str) -> None:
        """Write the copy, and let the rest of the call take it for the plugin."""
        for name, (mode, data) in self._contents.items():
            files.replace(folder + name, data, mode & 0o700 | 0o600)
        self._folder = folder
        self._context.rules_file = self._context.rules_file.replace(self._original, folder)
        if env.get(self._host.plugin_variable) is not None:
            env.put(self._host.plugin_variable, paths.native(folder))

    def moved(self, words: list[str]) -> list[str]:
        return [word.replace(paths.native(self._original), paths.native(self._folder)) for word in words]


def _remember(root: str, folder: str, contents: Contents, room: int = _LIMIT) -> int:
    """Read the plugin into `contents`, or nothing if it is too large. Returns the room that is left."""
    for name in files.names(root + folder):
        found = files.stat(f"{root}{folder}/{name}")
        if found is None or name in (".git", "__pycache__"):
            continue
        room -= found.st_size + _FILE_COST
        if room >= 0 and files.is_folder(f"{root}{folder}/{name}"):
            room = _remember(root, f"{folder}/{name}", contents, room)
        elif room >= 0:
            contents[f"{folder}/{name}"] = (found.st_mode, files.read(f"{root}{folder}/{name}"))
        if room < 0:
            contents.clear()
            break
    return room
