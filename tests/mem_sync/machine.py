"""One of the machines that share a folder: a home, a claude-mem database, and mem-sync run as a program."""

import fcntl
import itertools
import sqlite3
import subprocess
from contextlib import closing, contextmanager

from tests.harness.plugin import PYTHON, ROOT, Result

EXAMPLE = ROOT / "examples" / "mem-sync"
CREATED = "2026-01-01T00:00:00.000Z"

_clock = itertools.count(1_767_225_600_000)


def session(name, **columns):
    ids = {"content_session_id": name, "memory_session_id": f"memory-{name}", "platform_source": "claude"}
    times = {"started_at": CREATED, "started_at_epoch": next(_clock)}
    return {**ids, **times, "project": "shop", "status": "completed", **columns}


def row(session, **columns):
    times = {"created_at": CREATED, "created_at_epoch": next(_clock)}
    return {"memory_session_id": session["memory_session_id"], "project": "shop", **times, **columns}


def observation(session, title, **columns):
    return row(session, **{"type": "discovery", "title": title, **columns})


def numbered(prefix, count):
    return [f"{prefix}{number:04}" for number in range(count)]


class Machine:
    """`port` is that of a worker which the test started, or holds open so that nothing answers."""

    def __init__(self, home, folder, port):
        self.home = home
        self.folder = folder
        self.port = port
        self.data = home / ".claude-mem"
        self.database = self.data / "claude-mem.db"
        self.state = self.data / "mem-sync"
        self.data.mkdir(parents=True)
        self.env = {
            "HOME": str(home),
            "CLAUDE_MEM_SYNC_DIR": str(folder),
            "CLAUDE_MEM_WORKER_PORT": str(port),
        }

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def insert(self, table, *rows):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            for each in rows:
                marks = ", ".join("?" * len(each))
                connection.execute(
                    f"INSERT INTO {table} ({', '.join(each)}) VALUES ({marks})", [*each.values()]
                )

    def remember(self, *titles, **columns):
        """Store a new session with these observations; return the session."""
        made = session(f"session-{next(_clock)}")
        self.insert("sdk_sessions", made)
        self.insert("observations", *(observation(made, title, **columns) for title in titles))
        return made

    def column(self, table, name):
        return [value for (value,) in self.sql(f"SELECT {name} FROM {table} ORDER BY {name}")]

    def titles(self):
        return self.column("observations", "title")

    def launch(self, *arguments, **env):
        """Start mem-sync. A None in `env` unsets that variable."""
        return subprocess.Popen(
            [PYTHON, "-I", "-W", "error::DeprecationWarning", EXAMPLE / "mem_sync.py", *arguments],
            env={name: value for name, value in {**self.env, **env}.items() if value is not None},
            cwd=self.home,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, **env):
        return finish(self.launch(*arguments, **env))

    def sync(self, *arguments, **env):
        """Run mem-sync, which must meet no problem; return what it said."""
        result = self.run(*arguments, **env)
        assert (result.status, result.stderr) == (0, ""), result.stdout
        return result.stdout

    @contextmanager
    def locked(self):
        """As if another run were under way."""
        self.state.mkdir(exist_ok=True)
        with (self.state / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def log(self):
        path = self.state / "sync.log"
        return path.read_text() if path.exists() else ""


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=180)
    finally:
        process.kill()
    return Result(process.returncode, stdout, stderr)


def line_counts(folder):
    return sorted(path.read_bytes().count(b"\n") for path in folder.iterdir())
