"""The mod's two files in a plugin: its script, and a hooks file that names nothing else."""

from __future__ import annotations

from hookkit.hosts.claude.wiring import layout
from hookkit.model.folders import observe
from hookkit.system import disk, resources
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile


class ModFiles:
    def __init__(self, carrier: str) -> None:
        self.listing = SettingsFile(carrier + layout.own_file(layout.MOD).removeprefix("."))
        self.script_path = f"{carrier}/hooks/{layout.MOD_SCRIPT}"
        seen = observe(self.script_path, content=True)
        self.script = self._saved = seen[1:].replace(b"\r\n", b"\n") if seen != b"-" else None

    def put(self, is_wanted: bool) -> None:
        self.listing.data = {"hooks": {}, "modules": [f"./{layout.MOD_SCRIPT}"]} if is_wanted else {}
        self.script = script() if is_wanted else None

    def changed(self) -> bool:
        return self.script != self._saved

    def save_script(self) -> None:
        if self.changed() and self.script:
            disk.save(self.script_path, self.script)
        elif self.changed():
            os.unlink(self.script_path)


def script() -> bytes:
    return resources.read("hosts/claude/mod/bridge.js").encode()
