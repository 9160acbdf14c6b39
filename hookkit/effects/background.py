"""A background `run`: one at a time for each rule, in the order asked, even if the plugin is deleted."""

from __future__ import annotations

import time

from hookkit.effects import plugin_copy
from hookkit.engine.acting import Performance
from hookkit.errors import HookkitError
from hookkit.model.context import Context
from hookkit.model.firing import Firing
from hookkit.model.host import Host
from hookkit.model.jobs import BackgroundRun, Launch
from hookkit.model.outcome import Outcome
from hookkit.system import files, locks, process, programs, store, trees
from hookkit.words import running

_QUEUE_LIMIT = 200


class Queued:
    def __init__(self, work: BackgroundRun, key: str, context: Context, host: Host) -> None:
        self.run, self.launches = work.run, work.launches
        self.queue = f"{context.own_folder()}/queues/{store.file_name(key)}"
        self.asked = time.time_ns()
        self.view = self.launches[0][0][0]
        _require_startable(self.run["argv"][0], context.request.workspace.project)
        self.copy = plugin_copy.PluginCopy(context, host) if self.run["uses_plugin"] else None
        files.make_folders(self.queue)
        if len(self._places()) > _QUEUE_LIMIT and sum(map(locks.is_held, self._places())) > _QUEUE_LIMIT:
            raise HookkitError(f"{_QUEUE_LIMIT} earlier runs are still waiting")

    def perform(self, outcome: Outcome) -> None:
        place = f"{self.queue}/{self.asked:020}-{process.own_id()}"
        held = [locks.Lock(place)]
        try:
            self._wait_for_earlier(place)
            # Two that came together may have missed each other.
            held.append(locks.Lock(self.queue + ".lock"))
            firing = Firing(self.view)
            firing.actions.append("(background run ended)")
            outcome.firings.append(firing)
            running.finish(
                Performance(firing.rule["block"], [], firing, outcome),
                self.run,
                self._runnable(place + ".copy"),
            )
        finally:
            for lock in held:
                lock.release()
            _clear(place)

    def _places(self) -> list[str]:
        return [f"{self.queue}/{name}" for name in files.names(self.queue) if "." not in name]

    def _wait_for_earlier(self, place: str) -> None:
        for earlier in sorted((other for other in self._places() if other < place), reverse=True):
            locks.Lock(earlier).release()
            _clear(earlier)  # In case its owner was killed.

    def _runnable(self, folder: str) -> list[Launch]:
        if self.copy and self.copy.is_needed():
            self.copy.move_to(folder)
            return [(views, self.copy.moved(argv)) for views, argv in self.launches]
        return list(self.launches)


def _require_startable(program: object, project: str) -> None:
    """Find out now, while the person can still be told."""
    if isinstance(program, str) and not program.startswith("~/") and not programs.find(program, project):
        raise HookkitError(f"`{program}` could not start: it is missing or not executable")


def _clear(place: str) -> None:
    if files.exists(place + ".copy"):
        trees.remove(place + ".copy")
    files.remove(place)
