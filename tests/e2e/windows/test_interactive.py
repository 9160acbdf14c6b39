"""The real Windows host with its terminal UI, in Wine's console: the mod, and `retry`."""

import shutil

import pytest

from tests.harness.fake_api import FakeApi, HttpError, Text
from tests.harness.host import wait_until

pytestmark = pytest.mark.slow

PATIENCE = 240
TYPE = """
[[rule]]
on = "Stop"
if.last_assistant_message = "first"
type = "Grüße ✓ mod {{ session.mod }}, window {{ session.context_window }}"
"""
RETRY = """
[[rule]]
on = "StopFailure"
retry = "go on é✓ {{ count }}"
wait = "1s"
"""


def second_request(windows, plugin, first_answer, shell="powershell"):
    assert plugin.run("sync").status == 0
    options = ["--plugin-dir", shutil.copytree(plugin.root, windows.drive / "my plügin")]
    with (
        FakeApi([first_answer]) as api,
        windows.interactive_claude(api.url, "go", *options, git_bash=shell == "bash") as drawn,
    ):
        assert wait_until(lambda: len(api.main) > 1, PATIENCE), drawn.read_text(errors="replace")[-3000:]
    return api.main[1].news


def test_the_mod_starts_hookkit_and_types_a_prompt(windows, plugin):
    assert "Grüße ✓ mod true, window 1000000" in second_request(windows, plugin.rules(TYPE), Text("first"))


@pytest.mark.parametrize("shell", ["powershell", "bash"])
def test_retry_resumes_a_failed_turn(windows, plugin, shell):
    assert "go on é✓ 1" in second_request(windows, plugin.rules(RETRY), HttpError(500), shell)
