"""What the example's rules tell the person. They are seen to sync in tests/e2e/test_mem_sync.py."""

import pytest

from tests.mem_sync.machine import EXAMPLE


@pytest.fixture
def example(plugin):
    plugin.write("mem_sync.py", "")
    return plugin.rules((EXAMPLE / "rules.toml").read_text())


@pytest.mark.parametrize("value", [None, ""])
def test_an_unset_folder_is_mentioned_once_in_a_session(example, value):
    env = {"CLAUDE_MEM_SYNC_DIR": value}
    assert "mem-sync is off: set CLAUDE_MEM_SYNC_DIR" in example.fire("SessionStart", env).told
    assert example.fire("SessionStart-compact", env).silent
    assert example.fire("Stop", env).silent


@pytest.mark.parametrize("start", ["~", "{home}"])
def test_a_folder_is_mentioned_while_it_is_missing(example, start):
    name = start.format(home=example.home) + "/Sync [work]"
    env = {"CLAUDE_MEM_SYNC_DIR": name}
    assert f"the folder {name} does not exist" in example.fire("SessionStart", env).told
    (example.home / "Sync [work]").mkdir()
    assert example.fire("SessionStart", env).silent
