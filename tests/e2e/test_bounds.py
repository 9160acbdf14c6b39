"""Guards that cannot run, loops that would not end, and work at a session's end, in the real host."""

import json
import shutil

import pytest

from tests.apps.auto.driver import Driver
from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import wait_until
from tests.harness.terminal import ALLOW_BASH, Terminal

pytestmark = pytest.mark.slow

PRINT = ("--permission-mode", "default", *ALLOW_BASH, "-p", "go")
TOOL = ToolUse("Bash", {"command": "true"})
TEN = '[[rule]]\nid = "nag"\non = "Stop"\ndeny = "again"\nmax = 10\n'
NOTED = 'exhausted.log = { file = "exhausted", line = "{{ count }}" }\n'


@pytest.fixture
def ui(host, api, bundle):
    return Terminal(host, api, bundle)


@pytest.fixture
def job(host, bundle):
    driver = Driver(host.root, host.env, bundle, host.binary)

    def run(rules):
        (host.root / "extra.toml").write_text(rules)
        return driver.run("--rules", host.root / "extra.toml", *PRINT[:4], "go")

    yield run
    driver.close()


def in_turn(action):
    rule = '[[rule]]\non = "Stop"\nif.last_assistant_message = "{}"\n{}\n'
    return rule.format("a", action) + rule.format("b", action)


@pytest.mark.parametrize(
    ("argv", "cause"), [(["no-such"], "`no-such` could not start"), (["true", "{{ env.X }}"], "has no value")]
)
def test_a_call_is_stopped_if_its_guard_cannot_start(ui, api, host, argv, cause):
    api.add(ToolUse("Bash", {"command": "touch x"}))
    ui.rules(f'[[rule]]\non = "PreToolUse"\nrun = {json.dumps(argv)}\nfailed.deny = "no"')
    host.run(*ui.plugin_options(), *PRINT)
    assert ui.told(cause) == [False, True]
    assert not (host.project / "x").exists()


def test_rules_that_block_in_turn_fail_the_job(job, api):
    api.add(*[TOOL, Text("a"), TOOL, Text("b")] * 10)
    done = job(in_turn('deny = "again"'))
    assert (done.returncode, len(api.main)) == (1, 22)
    assert "sent back 10 times since the last prompt" in done.stderr


@pytest.mark.parametrize("typed", ['"again"', '["/clear", "again"]'], ids=["prompt", "clear"])
def test_rules_that_type_in_turn_are_bounded(ui, api, typed):
    api.add(*[Text("a"), Text("b")] * 10)
    ui.rules(in_turn(f"type = {typed}"))
    with ui.session():
        ui.until_shown("sent back 10 times")
        ui.until_done()
    assert len(api.main) == 11


def test_the_hosts_cap_exhausts_the_rule_and_fails_the_job(job, api, host):
    check = 'run = ["sh", "-c", "echo 3 tests fail; false"]\nfailed.deny'
    done = job(TEN.replace("deny", check) + NOTED)
    assert "3 tests fail" in done.stderr
    assert (done.returncode, len(api.main)) == (1, 9)
    assert "at most 8 times in a row" in done.stderr
    assert (host.project / "exhausted").read_text() == "9\n"


def test_at_the_hosts_cap_an_exit_gives_its_own_reason(job):
    done = job(TEN + 'exhausted.exit = "gave up"')
    assert done.returncode == 1
    assert "gave up" in done.stderr


@pytest.mark.parametrize(
    ("cap", "script", "count"),
    [("2", [], 3), ("0", [], 11), ("20", [], 11), ("8", [*[Text("ok")] * 8, TOOL], 11)],
    ids=["lower", "none", "higher", "tool-call"],
)
def test_max_holds_as_far_as_the_host_lets_it(ui, api, host, cap, script, count):
    host.env["CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"] = cap
    api.add(*script)
    ui.rules(TEN + NOTED)
    host.run(*ui.plugin_options(), *PRINT)
    assert (host.project / "exhausted").read_text() == f"{count}\n"


def test_the_hosts_cap_exhausts_a_rule_with_its_own_reset(ui, host):
    ui.rules(TEN + NOTED + "reset = []")
    host.run(*ui.plugin_options(), *PRINT)
    assert (host.project / "exhausted").read_text() == "9\n"


def test_the_hosts_cap_holds_for_a_subagent_too(ui, api, host):
    task = {"description": "look", "prompt": "look", "subagent_type": "general-purpose"}
    api.add(ToolUse("Agent", {**task, "run_in_background": False}))
    ui.rules(TEN.replace("Stop", "SubagentStop") + NOTED)
    host.run(*ui.plugin_options(), *PRINT)
    assert (host.project / "exhausted").read_text() == "9\n"


def test_a_done_with_more_to_it_leaves_the_build_running(ui, api):
    hedged = Text("Done. The build is still running, so I'll wait for it.")
    api.add(ui.gated_task(), Text("Started."), hedged, Text("waiting"), Text("The build passed."))
    ui.rules('include = ["hookkit:autonomy"]')
    with ui.session(*ALLOW_BASH):
        ui.until_shown("● waiting")
        ui.open_gate()
        assert ui.exit_reason() == ""
    assert "completed" in api.main[4].news


SLOW_END = """[[rule]]
on = "SessionEnd"
run = ["sh", "-c", 'sleep 3; cat "$1"', "sh", "{{ plugin }}/note"]
passed.run = ["sh", "-c", 'cat "$1" "$CLAUDE_PLUGIN_ROOT/note" > copied', "sh", "{{ plugin }}/note"]
[[rule]]
on = "SessionEnd"
if.exists = "copied"
log = { file = "done", line = "last" }
"""


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("interactive", [False, True], ids=["print", "terminal"])
def test_a_slow_run_at_the_end_finishes_with_what_follows(ui, host, zipped, interactive):
    root = ui.rules(SLOW_END + '[[rule]]\non = "Stop"\nexit = true' * interactive)
    (root / "note").write_text("kept ")
    if zipped:
        ui.plugins = [shutil.make_archive(root, "zip", root)]
    if interactive:
        with ui.session() as pane:
            ui.until(pane.exited)
    else:
        assert host.run(*ui.plugin_options(), *PRINT).stderr == ""
    assert wait_until((host.project / "done").exists)
    assert (host.project / "copied").read_text() == "kept kept "
    assert wait_until(lambda: not list(host.root.glob(".local/state/hookkit/rules/*/copies/*")))


def test_what_follows_a_background_run_outlives_a_zipped_plugin(ui, host):
    root = ui.rules(SLOW_END.replace("passed.run", "background = true\npassed.run"))
    (root / "note").write_text("kept ")
    ui.plugins = [shutil.make_archive(root, "zip", root)]
    host.run(*ui.plugin_options(), *PRINT)
    copied = host.project / "copied"
    assert wait_until(lambda: copied.exists() and copied.read_text() == "kept kept ")


def test_a_slow_run_at_the_end_of_a_job_finishes(job, host):
    assert job('[[rule]]\non = "SessionEnd"\nrun = ["sh", "-c", "sleep 3; touch done"]').returncode == 0
    assert wait_until((host.project / "done").exists)
