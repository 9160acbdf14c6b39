"""The mem-sync example against two real claude-mem workers."""

import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.harness.host import wait_until
from tests.mem_sync.machine import EXAMPLE, finish, line_counts, numbered, observation, row, session
from tests.mem_sync.real_worker import RealMachine, bun, scripted_model
from tests.mem_sync.server import serve

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "synced"
    path.mkdir()
    return path


@pytest.fixture
def start(need, tmp_path, folder):
    need(bun(), "Node, with which `make test` installs the claude-mem workers")
    with serve(scripted_model) as model_port, ExitStack() as stack:

        def start(name):
            machine = RealMachine(tmp_path / name, folder, model_port)
            stack.callback(machine.stop)
            machine.start()
            return machine

        yield start


@pytest.fixture
def desk(start):
    return start("desk")


@pytest.fixture
def laptop(start):
    return start("laptop")


@pytest.fixture
def example(tmp_path, bundle, host):
    """The example as a person gets it: with hookkit added, and packed."""
    root, archive = tmp_path / "mem-sync", tmp_path / "mem-sync.zip"
    shutil.copytree(EXAMPLE, root)
    for command in (["init", root], ["pack", root, "-o", archive]):
        subprocess.run([bundle, *command], env=host.env, check=True, capture_output=True)
    return archive.as_uri()


def settings_of(machine):
    """What points a session at this machine's claude-mem and folder."""
    names = ("CLAUDE_MEM_SYNC_DIR", "CLAUDE_MEM_WORKER_PORT")
    return {"CLAUDE_MEM_DATA_DIR": str(machine.data), **{name: machine.env[name] for name in names}}


def exchange(*machines):
    return "".join(machine.sync(direction) for direction in ("export", "import") for machine in machines)


def memory_ids(machine, content_id):
    found = machine.sql("SELECT memory_session_id FROM sdk_sessions WHERE content_session_id = ?", content_id)
    return [memory_id for (memory_id,) in found]


def test_two_workers_converge_and_then_rest(desk, laptop, folder):
    desk.turn("monday", "walrus")
    desk.turn("monday", "narwhal")
    laptop.turn("tuesday", "heron")
    for machine, title in [(desk, "otter"), (laptop, "stoat")]:
        assert machine.call("/api/memory/save", {"text": title, "project": "shop"})[0] == 200
    exchange(desk, laptop)

    assert desk.titles() == laptop.titles() == ["heron", "narwhal", "otter", "stoat", "walrus"]
    assert desk.summaries() == laptop.summaries() == ["heron", "narwhal", "walrus"]
    assert "walrus" in laptop.call("/api/search?query=about&project=shop")[1]
    assert "Much of narwhal" in laptop.call("/api/summaries?project=shop")[1]
    assert "heron" in desk.call("/api/context/inject?project=shop")[1]
    assert exchange(desk, laptop) == ""
    assert line_counts(folder) == [3, 5]


def test_a_session_resumed_on_the_other_machine_converges(desk, laptop):
    desk.turn("trip", "packing")
    laptop.turn("trip", "flying")
    assert memory_ids(desk, "trip") != memory_ids(laptop, "trip")
    exchange(desk, laptop)
    desk.turn("trip", "unpacking")
    exchange(desk, laptop)

    for machine in (desk, laptop):
        assert machine.titles() == machine.summaries() == ["flying", "packing", "unpacking"]
        assert machine.column("observations", "memory_session_id") == memory_ids(machine, "trip") * 3


def test_a_session_whose_memory_id_changes_repeats_nothing(desk, laptop, folder):
    first = desk.remember("before")
    exchange(desk, laptop)
    for table in ("sdk_sessions", "observations"):
        desk.sql(f"UPDATE {table} SET memory_session_id = 'resumed'")
    desk.insert("observations", observation({"memory_session_id": "resumed"}, "after"))
    shutil.rmtree(desk.state)
    exchange(desk, laptop)

    assert desk.titles() == laptop.titles() == ["after", "before"]
    assert laptop.column("observations", "memory_session_id") == [first["memory_session_id"]] * 2
    assert line_counts(folder) == [1, 1]


def test_rows_arrive_without_a_usable_session(desk, laptop):
    desk.insert("observations", observation(session("pruned"), "orphan"))
    desk.insert("session_summaries", row(session("pruned"), request="orphan"))
    unstarted = desk.remember("early")
    laptop.insert("sdk_sessions", {**unstarted, "memory_session_id": None})
    exchange(desk, laptop)
    assert (laptop.titles(), laptop.summaries()) == (["early", "orphan"], ["orphan"])
    assert laptop.sql("PRAGMA foreign_key_check") == []


def test_every_field_arrives_as_it_was(desk, laptop):
    fields = {
        "subtitle": "\ufefftab\t line\n\u2028 nul\0 é 🦭",
        "narrative": "42",
        "text": "",
        "facts": '["one"]',
        "concepts": '["how-it-works"]',
        "files_read": '["a.py"]',
        "files_modified": '["b.py"]',
        "prompt_number": 3,
        "discovery_tokens": 70,
        "agent_type": "Explore",
        "agent_id": "a1",
    }
    desk.remember("odd", **fields)
    exchange(desk, laptop)
    assert laptop.sql(f"SELECT {', '.join(fields)} FROM observations") == [tuple(fields.values())]


def test_rows_that_the_worker_takes_for_repeats_arrive(desk, laptop):
    twin = observation(desk.remember(), "twin")
    desk.insert("observations", {**twin, "narrative": "one"}, {**twin, "narrative": "other"})
    exchange(desk, laptop)
    assert laptop.column("observations", "narrative") == ["one", "other"]


def test_months_of_memory_arrive_in_chunks(desk, laptop):
    laptop.remember("recent")
    exchange(desk, laptop)
    for month in range(6):
        desk.remember(*numbered(f"month{month}-", 500), narrative="é" * 2000, created_at_epoch=month)
        desk.sync("export")
    assert laptop.sync("import").count("imported") == 4
    assert laptop.titles() == desk.titles()
    assert len(laptop.titles()) == 3001


def test_a_bad_row_and_one_too_large_block_no_other(desk, laptop):
    desk.remember(None, "a")
    desk.remember("bad")
    desk.remember("b")
    desk.remember("large", narrative="x" * (5 * 2**20 - 8192))
    desk.remember("too large", narrative="x" * 5 * 2**20)
    desk.remember("z")
    desk.sync("export")
    laptop.sql(
        "CREATE TRIGGER fussy BEFORE INSERT ON observations WHEN new.title = 'bad'"
        " BEGIN SELECT RAISE(ABORT, 'not that one'); END"
    )
    for _ in range(2):
        assert laptop.run("import").status == 1
        assert laptop.titles() == [None, "a", "b", "large", "z"]
    assert "not that one" in laptop.log()
    assert "more than the worker takes" in laptop.log()

    laptop.sql("DROP TRIGGER fussy")
    laptop.run("import")
    assert "bad" in laptop.titles()


def test_a_stopped_worker_is_logged_and_a_late_one_is_waited_for(desk, laptop):
    desk.remember("a")
    desk.stop()
    desk.sync("export")
    laptop.stop()
    assert laptop.run("import").status == 1
    assert f"the worker on port {laptop.port} does not answer" in laptop.log()

    shutil.rmtree(laptop.data)
    # The port comes from the file that this machine's worker writes as it starts.
    waiting = laptop.launch("import", "--wait", "120", CLAUDE_MEM_WORKER_PORT=None)
    assert wait_until(laptop.state.exists, 60)
    laptop.start()
    assert finish(waiting).stdout == "imported 1 of 1 rows\n"
    assert laptop.titles() == ["a"]


def test_a_rebuilt_database_is_filled_again(desk):
    desk.turn("monday", "old")
    desk.sync("export")
    desk.stop()
    for path in desk.data.glob("claude-mem.db*"):
        path.unlink()
    desk.start()
    desk.turn("tuesday", "new")
    exchange(desk)
    assert desk.titles() == desk.summaries() == ["new", "old"]


def test_export_waits_for_the_summary_of_the_turn_that_just_ended(desk, folder):
    desk.work("friday", "last")
    desk.end_turn("friday", "last", seconds=6)
    desk.sync("export", "--wait", "60")
    assert line_counts(folder) == [2]


def test_the_rules_import_and_export_without_holding_up_the_session(desk, laptop, folder, host, example):
    desk.turn("monday", "walrus")
    desk.sync("export")
    laptop.turn("tuesday", "heron")
    host.env.update(settings_of(laptop))

    # Both runs are stuck until the session is over and the host has deleted the plugin.
    with laptop.locked():
        done = host.run("-p", "hello", "--plugin-url", example)
        assert (done.returncode, done.stdout) == (0, "ok\n")
        assert list(host.root.glob("tmp/**/claude-plugin-session-*")) == []
        assert (laptop.titles(), line_counts(folder)) == (["heron"], [2])
    assert wait_until(lambda: "imported 2 of 2" in laptop.log() and "exported 2" in laptop.log(), 90)

    desk.sync("import")
    assert desk.titles() == laptop.titles() == desk.summaries() == laptop.summaries() == ["heron", "walrus"]


def test_the_person_is_told_that_the_folder_is_not_set(host, example):
    with host.interactive("--plugin-url", example, "--permission-mode", "default") as pane:
        pane.wait_for("mem-sync is off: set CLAUDE_MEM_SYNC_DIR", 60)
