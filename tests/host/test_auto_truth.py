"""`hookkit auto` with the real host: its status, stderr and log say what really happened."""

import pytest

from tests.auto.driver import Driver
from tests.harness.fake_api import ToolUse

BASH = ("--permission-mode", "default", "--allowedTools", "Bash")


@pytest.fixture
def auto(host, bundle):
    driver = Driver(host.root, host.env, bundle, host.binary)
    yield driver
    driver.close()


def rules(auto, text):
    (auto.root / "extra.toml").write_text(text)
    return ("--rules", auto.root / "extra.toml")


def bash(command):
    return ToolUse("Bash", {"command": command})


def test_what_the_person_is_told_reaches_stderr_and_the_log(auto, api):
    api.add(bash("true"), bash("true"))
    told = '[[rule]]\non = ["SessionStart", "PostToolUse", "SessionEnd"]\ntell = "At {{ hook_event_name }}."'
    done = auto.run(*rules(auto, told), "--log", auto.root / "log", *BASH, "Go")
    assert done.returncode == 0
    for event in ("SessionStart", "PostToolUse", "SessionEnd"):
        line = f"hookkit: At {event}.\n"
        assert (done.stderr.count(line), auto.text("log").count(line)) == (1, 1)
