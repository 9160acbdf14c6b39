"""A job's ticket is an entry in the session's `pending` table. To cancel the job is to remove that."""

from __future__ import annotations

import time

from hookkit.model.host import Host
from hookkit.model.jobs import Job
from hookkit.model.state import State
from hookkit.system import files, store

_POLL = 0.2


class Ticket:
    def __init__(self, job: Job, state: State, host: Host, ends_turn: bool) -> None:
        self._state = state
        self._host = host
        self._key = job.key
        self._due = time.time() + job.wait
        self._entry = {"token": store.random_name(8), "rule": job.rule["key"], "turn_end": ends_turn}
        self._seen: object = None
        self._valid = True
        state.put("pending", job.key, self._entry)

    def wanted(self) -> bool:
        if self._state.id:
            found = files.stat(self._state.path)
            stamp = found and (found.st_ino, found.st_ctime_ns, found.st_mtime_ns)
            if stamp != self._seen or not stamp:
                self._seen = stamp
                self._valid = self._state.read().get("pending", {}).get(self._key) == self._entry
        return self._valid and not self._host.is_gone()

    def wait(self) -> bool:
        """Sleep until the job is due. Returns False if it is cancelled first."""
        while self.wanted():
            if (left := self._due - time.time()) <= 0:
                return True
            time.sleep(min(left, _POLL))
        return False
