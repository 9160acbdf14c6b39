"""One session's stored values, counts and waiting work: a JSON file, changed under a lock by rename."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from hookkit.errors import HookkitError
from hookkit.system import files, json, locks, paths, store

TableName = Literal[
    "values", "counts", "turns", "stops", "pending", "notices", "told", "exit", "fork", "objections"
]

VERSION = 1
_DAYS_KEPT = 30  # As long as the host keeps a session that can be resumed.
_SIZE_LIMIT = 16 << 20
ROUNDS = "rounds/"  # Starts the key of each allowance among the counts.
_INHERITED: tuple[TableName, ...] = ("values", "counts")


def path_in(folder: str, session_id: str) -> str:
    return f"{folder}/sessions/{store.file_name(session_id)}.json"


class State:
    """The lock is taken at the first read and held until `release`. Without an id, nothing is stored."""

    def __init__(
        self,
        folder: Callable[[], str],
        session_id: str,
        ancestors: Callable[[], list[str] | None] | None = None,
    ) -> None:
        """Given its `ancestors`, a forked session takes over its parent's state."""
        self._folder = folder
        self.id = session_id
        self._data: json.JsonObject | None = None if session_id else {}
        self._ancestors = ancestors
        self._lock: locks.Lock | None = None
        self._changed = False
        self.has_saved = False

    @property
    def path(self) -> str:
        return path_in(self._folder(), self.id)

    def exists(self) -> bool:
        try:
            return files.exists(self.path)
        except OSError:
            return False  # There is no folder to keep it in.

    def table(self, name: TableName) -> json.JsonObject:
        if self._data is None:
            is_first = self._acquire()
            self._data = self.read()
            if self._ancestors and ((is_first and not self._data) or self._data.get("fork")):
                self._inherit(self._ancestors())
        table: json.JsonObject = self._data.setdefault(name, {})
        return table

    def wait_for_turn(self) -> None:
        try:
            self.table("values")
        except (HookkitError, OSError):
            pass  # The condition that reads the state reports it.

    def put(self, table: TableName, name: str, value: object) -> None:
        """None removes the entry."""
        entries = self.table(table)
        old = entries.get(name)
        if old != value or type(old) is not type(value):
            self._changed = True
            entries[name] = value
            if value is None:
                del entries[name]

    def read(self) -> json.JsonObject:
        """The stored state as it is now. Reading needs no lock."""
        try:
            data = json.loads(files.read(self.path).decode())
        except FileNotFoundError:
            return {}
        except ValueError:
            data = None
        version = data.pop("version", None) if isinstance(data, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise HookkitError("the session's state was written by a newer hookkit")
        if version != VERSION or not all(isinstance(table, dict) for table in data.values()):
            files.rename(self.path, self.path + ".damaged")
            notice = f"hookkit: the session's state was damaged; it is in {paths.native(self.path)}.damaged"
            return {"notices": {notice: 1}}
        tables: json.JsonObject = data
        return tables

    def save(self) -> None:
        if self._changed and self.id and self._data is not None:
            self._changed = self.has_saved = False
            encoded = json.dumps({**self._data, "version": VERSION}).encode()
            if len(encoded) > _SIZE_LIMIT:
                raise HookkitError("the session's state would pass the limit of 16 MiB")
            files.replace(self.path, encoded)
            self.has_saved = True

    def release(self) -> None:
        try:
            self.save()
        finally:
            if self._lock is not None:
                self._lock.release()
                self._lock = self._data = None

    def _inherit(self, found: list[str] | None) -> None:
        """What the fork has stored by the time that its parent is known stands."""
        self.put("fork", "parent_unknown", found is None or None)
        candidates = (State(self._folder, session_id) for session_id in found or ())
        if parent := next((session for session in candidates if session.exists()), None):
            tables = parent.read()
            for table in _INHERITED:
                for name, value in tables.get(table, {}).items():
                    self.put(table, name, self.table(table).get(name, value))

    def _acquire(self) -> bool:
        """Returns whether this is the first call to hold the lock."""
        path = self.path.removesuffix("json") + "lock"
        self._lock = self._lock or locks.Lock(path)
        if is_first := self._lock.mark():
            store.prune(paths.parent(path), _DAYS_KEPT)
        elif self.exists():
            files.touch(self.path)  # A session that is in use is not old, even if it only reads.
        return is_first
