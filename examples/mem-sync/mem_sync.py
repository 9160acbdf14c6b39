"""Keep claude-mem's memory in step across machines through a synced folder.

A row is known by a hash of what it says, because its ids differ between machines. Export sends what the
database has and the folder lacks, and import the reverse, so no position or clock can fall out of step.

One file, with every import at the top: nothing is read from the plugin once it has started.
"""

from __future__ import annotations

import argparse
import fcntl
import hashlib
import http.client
import json
import logging.handlers
import os
import re
import socket
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

SUFFIX = ".memsync"
# The worker takes 5 MiB. Chunks are large because it rebuilds its search index after each one.
CHUNK_BYTES = 4 * 2**20
ROW_BYTES = 5 * 2**20 - 4096
LOG_BYTES = 256 * 2**10
PROMPT_CHARACTERS = 500
SETTLE_SECONDS = 3

log = logging.getLogger("mem-sync")


class Kind(NamedTuple):
    table: str
    identity: str  # The columns that are hashed. claude-mem rewrites the others in place.
    others: str


KINDS = {
    "observations": Kind(
        "observations",
        "created_at_epoch title subtitle narrative text",
        "type facts concepts files_read files_modified agent_type agent_id",
    ),
    "summaries": Kind(
        "session_summaries",
        "created_at_epoch request investigated learned completed next_steps notes",
        "files_read files_edited",
    ),
}
ROW_COLUMNS = "memory_session_id project prompt_number discovery_tokens created_at"
SESSION_COLUMNS = (
    "content_session_id platform_source memory_session_id project user_prompt status "
    "started_at started_at_epoch completed_at completed_at_epoch"
)


class Problem(Exception):
    """Ends this run. The next one carries on."""


class Refused(Exception):
    """The worker is up, and will not take this body."""


class Record(NamedTuple):
    """An observation or summary with its session, so that any line of a file can be imported alone."""

    key: str
    kind: str
    row: Json
    session: Json

    def line(self) -> bytes:
        return seal(self.key.encode() + b"\t" + encode([self.kind, self.row, self.session]))

    def apart(self) -> Record:
        """The same row in a session of its own."""
        return self._replace(session=stand_in(self.session, f"mem-sync-{self.key}"))


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def pick(row: Json, columns: str) -> Json:
    return {column: row.get(column) for column in columns.split()}


def key_of(kind: str, row: Json) -> str:
    return hashlib.sha256(encode(pick(row, KINDS[kind].identity))).hexdigest()[:24]


def stand_in(session: Json, memory_id: str) -> Json:
    return {**session, "memory_session_id": memory_id, "content_session_id": f"stand-in-{memory_id}"}


def read_json(path: Path) -> Json:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_atomically(path: Path, parts: Iterable[bytes]) -> None:
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def wait_until(condition: Callable[[], bool], deadline: float) -> None:
    while time.time() < deadline and not condition():
        time.sleep(0.5)


# The folder. Each line is: checksum, tab, key, tab, JSON.


def seal(body: bytes) -> bytes:
    return b"%08x\t%s\n" % (zlib.crc32(body), body)


def intact_lines(path: Path) -> Iterator[bytes]:
    damaged = 0
    with path.open("rb") as file:
        for line in file:
            if line == seal(line[9:-1]):
                yield line
            else:
                damaged += 1
    if damaged:
        log.warning("%s: %d damaged or half-synced lines are left for later", path.name, damaged)


def folder_lines(folder: Path) -> Iterator[tuple[Path, str, bytes]]:
    """The file, key and JSON of every line, conflict copies included."""
    for path in sorted(folder.iterdir()):
        if SUFFIX not in path.name or path.name.startswith(".") or not path.is_file():
            continue
        try:
            for line in intact_lines(path):
                key, _, text = line[9:].partition(b"\t")
                yield path, key.decode(errors="replace"), text
        except OSError as error:
            log.warning("%s is left for later: %s", path.name, error)


def parse(key: str, text: bytes) -> Record:
    if len(text) > ROW_BYTES:
        raise ValueError(f"its {len(text)} bytes are more than the worker takes")
    kind, row, session = json.loads(text)
    if key != key_of(kind, dict(row)):
        raise ValueError("it does not match its key")
    return Record(key, kind, row, pick(dict(session), SESSION_COLUMNS))


# claude-mem. Its database is only read, and written through the worker.


class Database:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise Problem(f"{path} does not exist: is claude-mem installed?")
        self._connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=30)
        self._connection.row_factory = sqlite3.Row
        self._connection.text_factory = lambda data: data.decode(errors="replace")

    def select(self, table: str, where: str, *values: object) -> Iterator[Json]:
        return map(dict, self._connection.execute(f"SELECT * FROM {table} WHERE {where}", values))

    def find(self, table: str, **columns: object) -> Json:
        where = " AND ".join(f"{column} = ?" for column in columns)
        return next(self.select(table, where, *columns.values()), {})

    def record(self, kind: str, row: Json) -> Record:
        columns = f"{ROW_COLUMNS} {KINDS[kind].identity} {KINDS[kind].others}"
        return Record(key_of(kind, row), kind, pick(row, columns), self._session_of(row))

    def _session_of(self, row: Json) -> Json:
        if session := self.find("sdk_sessions", memory_session_id=row["memory_session_id"]):
            prompt = (session["user_prompt"] or "")[:PROMPT_CHARACTERS]
            return {**pick(session, SESSION_COLUMNS), "user_prompt": prompt}
        times = {"started_at": row["created_at"], "started_at_epoch": row["created_at_epoch"]}
        lost = {"project": row["project"], "platform_source": "claude", "status": "completed", **times}
        return stand_in(lost, row["memory_session_id"])

    def local_session(self, peer: Json) -> Json:
        """The session under which a peer's row must be filed here."""
        # A resumed session has one content id, and may have another memory id on each machine.
        same = self.find("sdk_sessions", **pick(peer, "platform_source content_session_id"))
        if same.get("memory_session_id"):
            return same
        return self.find("sdk_sessions", memory_session_id=peer["memory_session_id"]) or (
            stand_in(peer, peer["memory_session_id"]) if same else peer
        )


class Worker:
    def __init__(self, database: Path) -> None:
        self._database = database

    def call(self, route: str, body: Json | None = None) -> Json:
        started = read_json(self._database.with_name("worker.pid"))
        port = os.environ.get("CLAUDE_MEM_WORKER_PORT") or started.get("port")
        if not port:
            raise Problem("the worker is not running")
        try:
            status, answer = self._request(int(port), route, body)
            if status == 200:
                return dict(json.loads(answer))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Problem(f"the worker on port {port} does not answer: {error}") from error
        failure = Refused if body and status != 503 else Problem
        raise failure(f"the worker answered {status} {answer[:200].decode(errors='replace')}")

    @staticmethod
    def _request(port: int, route: str, body: Json | None) -> tuple[int, bytes]:
        # Unlike urllib, http.client knows no proxies and follows no redirects.
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300 if body else 10)
        try:
            headers = {"Content-Type": "application/json"}
            connection.request("POST" if body else "GET", route, encode(body) if body else None, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def check(self) -> None:
        served = self.call("/api/stats").get("database", {}).get("path", "")
        if Path(served).resolve() != self._database.resolve():
            raise Problem(f"the worker serves {served or 'no database'}, not {self._database}")

    def is_ready(self) -> bool:
        try:
            self.check()
        except Problem:
            return False
        return True

    def is_idle(self) -> bool:
        try:
            return not self.call("/api/processing-status").get("isProcessing")
        except Problem:
            return True


class Ledger:
    """The keys of all rows that this database has held, so that one deleted here is not brought back.

    It can be lost at any time: all but the deletions is worked out again.
    """

    def __init__(self, path: Path, database: Database) -> None:
        self._path = path
        self._database = database
        saved = read_json(path)
        self.received: set[str] = set(saved.get("received", ()))
        self.rows: dict[str, list[tuple[int, str]]] = {kind: saved.get(kind, []) for kind in KINDS}
        if any(map(self._was_replaced, KINDS)):
            log.info("the database was rebuilt or restored: comparing all of it with the folder")
            self.rows = {kind: [] for kind in KINDS}
        self.held = {key for rows in self.rows.values() for _, key in rows}
        self.catch_up()

    def _was_replaced(self, kind: str) -> bool:
        """One database never uses an id twice, and its counter never goes back."""
        if not self.rows[kind]:
            return False
        last_id, last_key = self.rows[kind][-1]
        if row := self._database.find(KINDS[kind].table, id=last_id):
            return key_of(kind, row) != last_key
        return int(self._database.find("sqlite_sequence", name=KINDS[kind].table).get("seq", 0)) < last_id

    def catch_up(self) -> None:
        for kind, rows in self.rows.items():
            for row in self._database.select(
                KINDS[kind].table, "id > ? ORDER BY id", rows[-1][0] if rows else 0
            ):
                rows.append((row["id"], key_of(kind, row)))
                self.held.add(rows[-1][1])

    def save(self) -> None:
        write_atomically(self._path, [encode({**self.rows, "received": list(self.received)})])


class Machine(NamedTuple):
    """What one run works on. `file` is this machine's file in the synced folder."""

    file: Path
    database: Database
    ledger: Ledger


# Export.


def unshared(machine: Machine) -> Iterator[Record]:
    shared = machine.ledger.received | {key for _, key, _ in folder_lines(machine.file.parent)}
    for kind, rows in machine.ledger.rows.items():
        for row_id in (row_id for row_id, key in rows if key not in shared):
            row = machine.database.find(KINDS[kind].table, id=row_id)
            if row and (record := machine.database.record(kind, row)).key not in shared:
                shared.add(record.key)
                yield record


def export_rows(machine: Machine, dry_run: bool) -> None:
    lines = [record.line() for record in unshared(machine)]
    if dry_run:
        log.info("would export %d rows", len(lines))
    elif lines:
        earlier = intact_lines(machine.file) if machine.file.exists() else ()
        write_atomically(machine.file, chain(earlier, lines))
        log.info("exported %d rows to %s", len(lines), machine.file.name)


# Import.


def missing_chunks(machine: Machine) -> Iterator[list[Record]]:
    chunk: list[Record] = []
    size = 0
    seen = set(machine.ledger.held)
    for path, key, text in folder_lines(machine.file.parent):
        if key in seen:
            continue
        try:
            record = parse(key, text)
        except (ValueError, TypeError, KeyError) as error:
            log.warning("%s: row %.24s is left out: %.200r", path.name, key, error)
            continue
        if chunk and size + len(text) > CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(record)
        size += len(text)
        seen.add(key)
        if path != machine.file:
            machine.ledger.received.add(key)
    if chunk:
        yield chunk


def import_body(database: Database, records: list[Record]) -> Json:
    body: Json = {kind: [] for kind in KINDS}
    sessions: dict[tuple[str, str], Json] = {}
    for record in records:
        name = record.session["platform_source"], record.session["content_session_id"]
        if name not in sessions:
            sessions[name] = database.local_session(record.session)
        body[record.kind].append({**record.row, "memory_session_id": sessions[name]["memory_session_id"]})
    # Only a session that is already in the database has an id.
    return {"sessions": [session for session in sessions.values() if "id" not in session], **body}


def send(machine: Machine, worker: Worker, records: list[Record]) -> list[Record]:
    """Import `records`, halving a refused body to get past bad rows. Returns those skipped as repeats."""

    def absent(candidates: list[Record]) -> list[Record]:
        machine.ledger.catch_up()
        return [record for record in candidates if record.key not in machine.ledger.held]

    # A refused body may have been stored in part, and the worker would store an untitled row twice.
    if not (records := absent(records)):
        return []
    try:
        worker.call("/api/import", import_body(machine.database, records))
    except Refused as error:
        if half := len(records) // 2:
            return send(machine, worker, records[:half]) + send(machine, worker, records[half:])
        log.warning("row %s is left out: %s", records[0].key, error)
        return []
    return absent(records)


def import_rows(machine: Machine, worker: Worker, dry_run: bool) -> None:
    if dry_run:
        log.info("would import %d rows", sum(map(len, missing_chunks(machine))))
        return
    for chunk in missing_chunks(machine):
        # The worker takes a session's second summary, or a second title of the same instant, for a repeat.
        skipped = send(machine, worker, chunk)
        for record in send(machine, worker, [record.apart() for record in skipped]):
            log.warning("row %s is left out: the worker skips it", record.key)
        arrived = sum(record.key in machine.ledger.held for record in chunk)
        log.info("imported %d of %d rows", arrived, len(chunk))


# The command.


def data_folder() -> Path:
    """Where claude-mem keeps its data, found as it finds it."""
    default = Path.home() / ".claude-mem"
    settings = read_json(default / "settings.json")
    chosen = os.environ.get("CLAUDE_MEM_DATA_DIR") or settings.get("env", settings).get("CLAUDE_MEM_DATA_DIR")
    return Path(chosen or default).expanduser().absolute()


def synced_folder() -> Path:
    name = os.environ.get("CLAUDE_MEM_SYNC_DIR")
    if not name:
        raise Problem("CLAUDE_MEM_SYNC_DIR is not set")
    folder = Path(name).expanduser()
    # Never created here: a folder that is missing is most likely a drive that is not mounted.
    if not (folder.is_absolute() and folder.is_dir()):
        raise Problem(f"CLAUDE_MEM_SYNC_DIR must be the full path of a folder that exists, not {name}")
    return folder


def file_name(state: Path, dry_run: bool) -> str:
    """Chosen once, because host names are neither unique nor lasting."""
    path = state / "machine.json"
    name = read_json(path).get("file")
    if not name:
        host = re.sub(r"[^a-z0-9]+", "-", socket.gethostname().lower())
        name = f"{host}-{os.urandom(4).hex()}{SUFFIX}"
        if not dry_run:
            write_atomically(path, [encode({"file": name})])
    return str(name)


@contextmanager
def take_turn(database_file: Path, state: Path, dry_run: bool) -> Iterator[Machine]:
    """One import or export at a time. The system frees the lock however the process ends."""
    with open(os.devnull if dry_run else state / "lock", "w") as lock:
        if not dry_run:
            fcntl.flock(lock, fcntl.LOCK_EX)
        database = Database(database_file)
        ledger = Ledger(state / "ledger.json", database)
        try:
            yield Machine(synced_folder() / file_name(state, dry_run), database, ledger)
        finally:
            if not dry_run:
                ledger.save()


def run(arguments: argparse.Namespace, state: Path) -> None:
    synced_folder()  # Before any waiting.
    database_file = state.with_name("claude-mem.db")
    worker = Worker(database_file)
    start = arguments.since.timestamp()

    def export() -> None:
        with take_turn(database_file, state, arguments.dry_run) as machine:
            export_rows(machine, arguments.dry_run)

    if arguments.direction == "import":
        wait_until(worker.is_ready, start + arguments.wait)
        worker.check()
        with take_turn(database_file, state, arguments.dry_run) as machine:
            import_rows(machine, worker, arguments.dry_run)
        return
    export()
    if arguments.wait:
        # claude-mem starts on a turn's summary at the same Stop, and it may be the last of the day.
        wait_until(lambda: time.time() > start + SETTLE_SECONDS and worker.is_idle(), start + arguments.wait)
        export()


class Report(logging.StreamHandler):  # type: ignore[type-arg]  # Not generic in Python 3.9.
    """Prints each message, and remembers whether one was a problem."""

    troubled = False

    def emit(self, record: logging.LogRecord) -> None:
        self.troubled |= record.levelno >= logging.WARNING
        super().emit(record)


def open_log(state: Path, direction: str) -> logging.Handler:
    state.mkdir(parents=True, exist_ok=True)
    handler = logging.handlers.RotatingFileHandler(state / "sync.log", "a", LOG_BYTES, 1, "utf-8")
    handler.setFormatter(logging.Formatter(f"%(asctime)s {direction} %(levelname)s %(message)s"))
    return handler


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Sync claude-mem through $CLAUDE_MEM_SYNC_DIR.")
    parser.add_argument("direction", choices=["import", "export"])
    parser.add_argument("--dry-run", action="store_true", help="check and count; send and write nothing")
    parser.add_argument(
        "--wait",
        type=float,
        default=0,
        metavar="SECONDS",
        help="import: for the worker to start; export: for it to finish writing, then export again",
    )
    parser.add_argument(
        "--since",
        type=datetime.fromisoformat,
        default=datetime.now(),
        metavar="TIME",
        help="count the wait from this ISO time, so that the waits of queued runs do not add up",
    )
    return parser.parse_args()


def main() -> int:
    arguments = read_arguments()
    os.umask(0o077)
    report = Report(sys.stdout)
    logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=[report])
    try:
        state = data_folder() / "mem-sync"
        if not arguments.dry_run:
            log.addHandler(open_log(state, arguments.direction))
        run(arguments, state)
    except (Problem, OSError, sqlite3.Error) as error:
        log.error("%s", error)
    except Exception:
        log.exception("unexpected failure")  # Nobody sees the output of a background run.
    return int(report.troubled)


if __name__ == "__main__":
    sys.exit(main())
