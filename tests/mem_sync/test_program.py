"""Files, state and failures, on every Python, against a stand-in worker.

What depends on how claude-mem behaves is in tests/e2e/test_mem_sync.py.
"""

import json
import shutil
import socket
import time
import zlib
from contextlib import ExitStack

import pytest

from tests.harness.host import wait_until
from tests.mem_sync.machine import Machine, finish, line_counts, numbered
from tests.mem_sync.server import serve

_ROW = "memory_session_id, project, prompt_number, discovery_tokens, created_at, created_at_epoch, files_read"
TABLES = {
    "sessions": (
        "sdk_sessions",
        "content_session_id, memory_session_id, platform_source, project, user_prompt, status,"
        "started_at, started_at_epoch, completed_at, completed_at_epoch",
    ),
    "observations": (
        "observations",
        f"{_ROW}, type, title, subtitle, narrative, text, facts, concepts, files_modified,"
        "agent_type, agent_id",
    ),
    "summaries": ("session_summaries", f"{_ROW}, request"),
}


class StubMachine(Machine):
    """Its worker stores whatever it is sent, repeats too, and is unavailable after `capacity` imports."""

    def __init__(self, home, folder, stack):
        super().__init__(home, folder, stack.enter_context(serve(self._answer)))
        self.imports = []
        self.capacity = 1000
        self.served = self.database
        self.create_database()

    def create_database(self):
        for table, columns in TABLES.values():
            self.sql(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY AUTOINCREMENT, {columns})")

    def _answer(self, path, body):
        if len(self.imports) >= self.capacity:
            return 503, {"error": "unavailable"}
        if path == "/api/import":
            self.imports.append(body)
            for kind, (table, _) in TABLES.items():
                self.insert(table, *body[kind])
        return 200, {"database": {"path": str(self.served)}}


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "synced folder"
    path.mkdir()
    return path


@pytest.fixture
def machines(tmp_path, folder):
    with ExitStack() as stack:
        yield [StubMachine(tmp_path / name, folder, stack) for name in ("desk #1?", "laptop")]


@pytest.fixture
def desk(machines):
    return machines[0]


@pytest.fixture
def laptop(machines):
    return machines[1]


@pytest.fixture
def desk_file(desk, folder):
    desk.remember("a", "b", "c")
    desk.sync("export")
    (path,) = folder.iterdir()
    return path


def test_export_adds_only_new_rows_and_replaces_the_file_whole(desk, desk_file, folder):
    before, inode = desk_file.read_bytes(), desk_file.stat().st_ino
    assert desk.sync("export") == ""
    assert desk_file.stat().st_ino == inode

    desk.remember("d")
    with desk_file.open("rb") as reader:
        assert desk.sync("export") == f"exported 1 rows to {desk_file.name}\n"
        assert reader.read() == before
    assert desk_file.read_bytes().startswith(before)
    assert line_counts(folder) == [4]


def test_two_machines_with_one_host_name_write_two_files(laptop, desk_file, folder):
    before = desk_file.read_bytes()
    laptop.remember("d")
    laptop.sync("export")
    assert line_counts(folder) == [1, 3]
    assert desk_file.read_bytes() == before


def test_imported_rows_are_not_exported_even_while_their_file_is_away(laptop, desk_file, folder):
    laptop.sync("import")
    assert laptop.titles() == ["a", "b", "c"]
    desk_file.unlink()
    laptop.sync("export")
    assert line_counts(folder) == []


@pytest.mark.parametrize("lose", [shutil.rmtree, lambda state: (state / "ledger.json").write_text("{")])
def test_lost_state_repeats_nothing(desk, laptop, desk_file, folder, lose):
    laptop.sync("import")
    for machine in (desk, laptop):
        lose(machine.state)
        assert machine.sync("import") + machine.sync("export") == ""
    assert line_counts(folder) == [3]


@pytest.mark.parametrize("new", [1, 3, 5])
def test_a_rebuilt_database_exports_its_new_rows_and_gets_the_old_ones_back(desk, desk_file, folder, new):
    desk.database.unlink()
    desk.create_database()
    desk.remember(*numbered("new", new))
    desk.sync("export")
    desk.sync("import")
    assert line_counts(folder) == [3 + new]
    assert desk.titles() == ["a", "b", "c", *numbered("new", new)]


def test_a_database_restored_from_a_backup_gets_later_rows_back(desk, desk_file):
    backup = desk.database.read_bytes()
    desk.remember("d")
    desk.sync("export")
    desk.database.write_bytes(backup)
    desk.sync("import")
    assert desk.titles() == ["a", "b", "c", "d"]


def test_a_row_deleted_here_is_not_brought_back(desk, laptop, desk_file):
    laptop.sync("import")
    for machine in (desk, laptop):
        machine.sql("DELETE FROM observations WHERE title = 'c'")
        machine.sync("import")
        assert machine.titles() == ["a", "b"]


def test_a_file_that_the_sync_tool_cut_short_is_made_whole_by_its_owner(desk, desk_file):
    whole = desk_file.read_bytes()
    desk_file.write_bytes(whole[: len(whole) // 2])
    desk.run("export")
    assert desk_file.read_bytes() == whole


@pytest.mark.parametrize(
    ("damage", "arrived"),
    [
        (lambda whole: whole[:-20], ["a", "b"]),
        (lambda whole: whole[:-1], ["a", "b"]),
        (lambda whole: bytes(50) + whole[50:], ["b", "c"]),
        (lambda whole: whole.replace(b'"title":"b"', b'"title":"\xff"'), ["a", "c"]),
    ],
)
def test_a_half_synced_file_gives_its_whole_lines_now_and_the_rest_later(laptop, desk_file, damage, arrived):
    whole = desk_file.read_bytes()
    desk_file.write_bytes(damage(whole))
    assert laptop.run("import").status == 1
    assert laptop.titles() == arrived
    assert f"{desk_file.name}: 1 damaged or half-synced lines" in laptop.log()

    desk_file.write_bytes(whole)
    laptop.sync("import")
    assert laptop.titles() == ["a", "b", "c"]


@pytest.mark.parametrize("text", [b"{", b"7", b'["prompts",{},{}]', b'["observations",{},{}]'])
def test_a_line_that_is_not_understood_blocks_no_other(laptop, desk_file, text):
    body = b"odd\t" + text
    desk_file.write_bytes(b"%08x\t%s\n" % (zlib.crc32(body), body) + desk_file.read_bytes())
    assert "row odd is left out" in laptop.run("import").stdout
    assert laptop.titles() == ["a", "b", "c"]


@pytest.mark.parametrize(
    "name", ["x (conflicted copy).memsync", "x.sync-conflict-1.memsync", "x.memsync.conflict1"]
)
def test_a_conflict_copy_is_read_and_repeats_nothing(laptop, desk_file, folder, name):
    lines = desk_file.read_bytes().splitlines(keepends=True)
    desk_file.write_bytes(b"".join(lines[:2]))
    (folder / name).write_bytes(b"".join(lines[1:]))
    laptop.sync("import")
    assert laptop.titles() == ["a", "b", "c"]


def test_other_things_in_the_folder_are_ignored(laptop, desk_file, folder):
    (folder / "notes.txt").write_text("mine")
    (folder / ".x.memsync.tmp").write_text("on its way")
    (folder / "old.memsync").mkdir()
    assert laptop.sync("import") == "imported 3 of 3 rows\n"


def test_an_interrupted_import_carries_on_in_order(desk, laptop):
    desk.remember(*numbered("row", 10), narrative="x" * 2**20)
    desk.sync("export")
    laptop.capacity = 1
    assert "the worker answered 503" in laptop.run("import").stdout
    assert laptop.titles() == numbered("row", 3)

    laptop.capacity = 1000
    laptop.sync("import")
    assert [row["title"] for body in laptop.imports for row in body["observations"]] == numbered("row", 10)
    assert [len(body["sessions"]) for body in laptop.imports] == [1, 0, 0, 0]


def test_runs_that_overlap_take_turns(laptop, desk_file, folder):
    laptop.remember("d", "e")
    with laptop.locked():
        runs = [laptop.launch(direction) for direction in ["import", "export"] * 2]
        time.sleep(1)
        assert (line_counts(folder), laptop.imports) == ([3], [])
    assert [finish(run).status for run in runs] == [0] * 4
    assert laptop.titles() == ["a", "b", "c", "d", "e"]
    assert line_counts(folder) == [2, 3]


def test_a_dry_run_counts_and_changes_nothing(laptop, desk_file, folder):
    laptop.remember("d")
    assert laptop.sync("import", "--dry-run") == "would import 3 rows\n"
    assert laptop.sync("export", "--dry-run") == "would export 1 rows\n"
    assert (laptop.imports, line_counts(folder), laptop.state.exists()) == ([], [3], False)


def test_import_waits_for_a_worker_that_is_starting(laptop, desk_file):
    laptop.capacity = 0
    run = laptop.launch("import", "--wait", "120")
    assert wait_until((laptop.state / "sync.log").exists, 60)
    laptop.sync("export")  # The wait does not hold the lock.
    laptop.capacity = 1000
    assert finish(run).stdout == "imported 3 of 3 rows\n"


def test_a_run_that_was_queued_for_its_whole_wait_waits_no_more(laptop, desk_file):
    laptop.capacity = 0
    result = laptop.run("import", "--wait", "3600", "--since", "2020-01-01T00:00:00+01:00")
    assert result.stdout.startswith("the worker answered 503")


def test_memory_is_not_sent_to_the_worker_of_another_database(desk, laptop, desk_file):
    laptop.served = desk.database
    assert f"the worker serves {desk.database}, not {laptop.database}" in laptop.run("import").stdout
    assert laptop.imports == []


def test_proxies_are_not_used(laptop, desk_file):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        laptop.sync("import", http_proxy=address, HTTP_PROXY=address, ALL_PROXY=address)
    assert laptop.titles() == ["a", "b", "c"]


def test_files_are_private(desk, desk_file):
    assert desk.state.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in [desk_file, *desk.state.iterdir()]} == {0o600}


def test_the_log_is_bounded(desk, desk_file):
    for _ in range(3):
        (desk.state / "sync.log").write_text("x" * 256 * 2**10)
        desk.run("export", CLAUDE_MEM_SYNC_DIR=None)
    assert desk.log().endswith(" export ERROR CLAUDE_MEM_SYNC_DIR is not set\n")
    assert len(desk.log()) < 100
    assert sorted(path.name for path in desk.state.glob("*.log*")) == ["sync.log", "sync.log.1"]


@pytest.mark.parametrize("name", [".", "~/unmounted"])
def test_a_folder_that_is_relative_or_missing_is_refused(desk, name):
    desk.remember("a")
    assert desk.run("export", CLAUDE_MEM_SYNC_DIR=name).status == 1
    assert f"the full path of a folder that exists, not {name}" in desk.log()
    assert list(desk.home.iterdir()) == [desk.data]


def test_a_missing_database_is_logged_and_not_created(desk):
    desk.database.unlink()
    assert desk.run("export").status == 1
    assert "is claude-mem installed?" in desk.log()
    assert not desk.database.exists()


@pytest.mark.parametrize("place", ["environment", "settings", "nested settings"])
def test_a_moved_data_folder_is_found(desk, folder, place):
    desk.remember("a")
    desk.data.rename(desk.home / "moved")
    setting = {"CLAUDE_MEM_DATA_DIR": "~/moved"}
    if place == "environment":
        desk.env.update(setting)
    else:
        desk.data.mkdir()
        (desk.data / "settings.json").write_text(
            json.dumps(setting if place == "settings" else {"env": setting})
        )
    desk.sync("export")
    assert line_counts(folder) == [1]
