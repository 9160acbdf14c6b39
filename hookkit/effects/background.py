"""A background `run`: one at a time for each rule, in the order asked, even if the plugin is deleted."""

from __future__ import annotations

import posix
import time

from hookkit.effects.folders import own_folder, plugin_folder
from hookkit.engine import running
from hookkit.engine.actions import Act
from hookkit.engine.outcome import Firing
from hookkit.errors import HookkitError
from hookkit.lean import env, files, paths, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Call
    from hookkit.engine.outcome import Job, Outcome

    Copies = dict[str, tuple[int, bytes]]

_QUEUE_LIMIT = 200
_COPY_LIMIT = 8 << 20
_FILE_COST = 8 << 10  # So that the limit bounds the number of files too.


class BackgroundRun:
    def __init__(self, call: Call, job: Job) -> None:
        self.run, self.requests = job.detail
        self.queue = f"{own_folder(call.rules_file)}/queues/{store.file_name(job.key)}"
        self.asked = time.time_ns()
        self.view = self.requests[0][0][0]
        self.plugin = plugin_folder(call.rules_file)
        _require_startable(self.run["argv"][0], call.project)
        self.copies: Copies = {}
        if self.run["uses_plugin"]:
            _remember(self.plugin, "", self.copies)
        files.make_folders(self.queue)
        if len(self._places()) > _QUEUE_LIMIT and sum(map(_is_taken, self._places())) > _QUEUE_LIMIT:
            raise HookkitError(f"{_QUEUE_LIMIT} earlier runs are still waiting")

    def work(self, outcome: Outcome) -> None:
        place = f"{self.queue}/{self.asked:020}-{posix.getpid()}"
        held = [files.lock(place)]
        try:
            self._wait_for_earlier(place)
            # Two that came together may have missed each other.
            held.append(files.lock(self.queue + ".lock"))
            firing = Firing(self.view)
            firing.actions.append("(background run ended)")
            outcome.firings.append(firing)
            running.finish(Act({}, [], firing, outcome, True), self.run, self._runnable(place + ".copy"))
        finally:
            _clear(place)
            for descriptor in held:
                posix.close(descriptor)

    def _places(self) -> list[str]:
        return [f"{self.queue}/{name}" for name in posix.listdir(self.queue) if "." not in name]

    def _wait_for_earlier(self, place: str) -> None:
        for earlier in sorted((other for other in self._places() if other < place), reverse=True):
            descriptor = files.lock(earlier)
            _clear(earlier)  # In case its owner was killed.
            posix.close(descriptor)

    def _runnable(self, copy: str) -> list[running.Request]:
        """The host deletes a plugin that it unpacked as soon as the session ends."""
        fleeting = "/claude-plugin-session-" in self.plugin or not files.exists(self.plugin)
        if not (self.copies and fleeting):
            return list(self.requests)
        for name, (mode, data) in self.copies.items():
            files.replace(copy + name, data, mode & 0o700 | 0o600)
        return [(views, [word.replace(self.plugin, copy) for word in argv]) for views, argv in self.requests]


def _require_startable(program: object, project: str) -> None:
    """Find out now, while the person can still be told."""
    if isinstance(program, str) and not program.startswith("~/"):
        folders = ["."] if "/" in program else (env.get("PATH") or "/bin:/usr/bin").split(":")
        places = (paths.join(paths.join(project, folder), program) for folder in folders)
        if not any(posix.access(place, posix.X_OK) for place in places):
            raise HookkitError(f"`{program}` could not start: it is missing or not executable")


def _is_taken(place: str) -> bool:
    """False if its owner is gone, as all are after a restart of the machine."""
    descriptor = files.create(place, posix.O_WRONLY)
    try:
        posix.lockf(descriptor, posix.F_TEST, 0)
    except OSError:
        return True
    finally:
        posix.close(descriptor)
    return False


def _clear(place: str) -> None:
    if files.exists(place + ".copy"):
        import shutil

        shutil.rmtree(place + ".copy", ignore_errors=True)
    files.remove(place)


def _remember(root: str, folder: str, copies: Copies, room: int = _COPY_LIMIT) -> int:
    """Read the plugin into `copies`, or nothing if it is too large. Returns the room that is left."""
    for name in posix.listdir(root + folder):
        found = files.stat(f"{root}{folder}/{name}")
        if found is None or name in (".git", "__pycache__"):
            continue
        room -= found.st_size + _FILE_COST
        if room >= 0 and files.is_folder(f"{root}{folder}/{name}"):
            room = _remember(root, f"{folder}/{name}", copies, room)
        elif room >= 0:
            copies[f"{folder}/{name}"] = (found.st_mode, files.read(f"{root}{folder}/{name}"))
        if room < 0:
            copies.clear()
            break
    return room
