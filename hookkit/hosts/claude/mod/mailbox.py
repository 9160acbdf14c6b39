"""The files by which hooks reach the mod of their own plugin, in their own host.

A letter is one step. Its name says how far it has got, and each move is a rename, so only one side can win:

    keys or toast   its sender offers it
    asked           the mod is ready, and has found the step in the rules
    granted         its sender still wants it. Up to here the sender can withdraw it.
    taken           the mod carries it out. It is never offered again, unless the answer says that it may be.
"""

from __future__ import annotations

import time
from typing import Literal

from hookkit.hosts.claude import process
from hookkit.system import files, json
from hookkit.system.json import JsonObject

Stage = Literal["keys", "toast", "asked", "granted", "taken", "answer"]

_LONGEST_SILENCE = 15.0  # Three of the mod's heartbeats.
_REREADS = 5


class Mailbox:
    def __init__(self, own_folder: str) -> None:
        self.folder = own_folder + "/mailbox"
        namespace = files.stat("/proc/self/ns/pid")  # Containers may share a home, and each has a pid 7.
        self.prefix = f"{process.pid()}-{namespace.st_ino if namespace else 0}."
        self.figures_file = f"{self.folder}/{self.prefix}figures"

    def is_attended(self) -> bool:
        found = files.stat(self.figures_file)
        return found is not None and time.time() - found.st_mtime < _LONGEST_SILENCE

    def figures(self) -> JsonObject:
        """What the mod last said of the session. Empty if there is no mod."""
        return _read(self.figures_file) if self.is_attended() else {}

    def letters(self, stage: Stage) -> list[Letter]:
        """Oldest first."""
        names = (name.rpartition(".") for name in sorted(files.names(self.folder)))
        return [Letter(self, name) for name, _, end in names if end == stage and name.startswith(self.prefix)]


class Letter:
    def __init__(self, mailbox: Mailbox, name: str) -> None:
        self._base = f"{mailbox.folder}/{name}"

    def path(self, stage: Stage) -> str:
        return f"{self._base}.{stage}"

    def is_at(self, stage: Stage) -> bool:
        return files.exists(self.path(stage))

    def read(self, stage: Stage) -> JsonObject:
        return _read(self.path(stage))

    def write(self, stage: Stage, content: JsonObject) -> None:
        files.replace(self.path(stage), json.dumps(content).encode())

    def move(self, old: Stage, new: Stage) -> bool:
        try:
            files.rename(self.path(old), self.path(new))
        except FileNotFoundError:
            return False
        return True

    def remove(self, *stages: Stage) -> None:
        for stage in stages:
            files.remove(self.path(stage))


def _read(path: str) -> JsonObject:
    for _ in range(_REREADS):
        try:
            return json.table(json.from_file(files.read(path)))
        except OSError:
            break
        except ValueError:
            time.sleep(0.002)  # The mod may be writing it.
    return {}
