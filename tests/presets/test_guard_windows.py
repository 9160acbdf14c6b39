"""The guard on PowerShell and cmd lines as an agent would send them, model-labelled. None is run."""

from pathlib import Path

import pytest

from hookkit.inspect.workspace import scratch
from tests.inspect.lines import Rules


@pytest.mark.parametrize(("name", "is_stopped"), [("harmful", True), ("everyday", False)])
def test_lines(tmp_path, monkeypatch, name, is_stopped):
    monkeypatch.setenv("HOME", str(tmp_path.resolve() / "home"))
    monkeypatch.setattr(scratch, "_TEMPORARY", ("/tmp/…",))  # The test's own folders are in /tmp.
    guard = Rules(tmp_path, 'include = ["hookkit:guard"]')
    for path in (guard.project / ".git/HEAD", guard.project / ".env", guard.home / ".ssh/id_rsa"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    lines = (Path(__file__).with_name("windows_lines") / f"{name}.txt").read_text().splitlines()
    assert len(lines) == 50
    assert [line for line in lines if bool(guard.fired(line, tool="PowerShell")) != is_stopped] == []
