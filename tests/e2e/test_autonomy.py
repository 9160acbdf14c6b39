"""The autonomy preset, in the real terminal UI."""

import json
import subprocess
import sys

import pytest

from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import wait_until
from tests.harness.plugin import ROOT, recorded
from tests.harness.terminal import ALLOW_BASH, Terminal, background_agent

pytestmark = pytest.mark.slow

INCLUDE = 'include = ["hookkit:autonomy"]\n'
QUESTION = 'Reply with one word: "done"'
QUICK_RETRIES = {'["10s", "30s", "1m", "2m", "5m"]': '"100ms"'}
ASK = ToolUse("AskUserQuestion", recorded("PreToolUse-AskUserQuestion")["tool_input"])
TOUCH = ToolUse("Bash", {"command": "touch x"})


@pytest.fixture
def ui(host, api, bundle):
    return Terminal(host, api, bundle)


def preset_with(changes):
    text = (ROOT / "hookkit" / "presets" / "autonomy.toml").read_text()
    for old, new in changes.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def test_a_plain_exit_takes_no_extra_request(ui, api):
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason() == ""
    assert ui.told("This session is unattended") == [True]


def test_questions_plans_and_permissions_are_refused(ui, api, host):
    api.add(ASK, ToolUse("EnterPlanMode", {}), TOUCH, Text("I assumed red."))
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason() == ""
    assert ui.told("Nobody is here to answer") == [False, True, False, False]
    assert ui.told("Nobody is here to approve a plan") == [False, False, True, False]
    assert ui.told("This Bash call needs a permission") == [False, False, False, True]
    assert not (host.project / "x").exists()


def answer(ui, sign, requests):
    """Take the first choice of the dialog that shows `sign`. A dialog ignores keys at first."""
    ui.until_shown(sign)

    def answered():
        if sign in ui.pane.screen():
            ui.pane.keys("Enter")
        return wait_until(lambda: len(ui.api.main) >= requests, timeout=1)

    ui.until(answered)


def test_with_questions_ok_a_person_answers(ui, api, host):
    host.env["CLAUDE_AUTO_QUESTIONS_OK"] = "1"
    api.add(ASK, TOUCH)
    ui.rules(INCLUDE)
    with ui.session():
        answer(ui, "enter to select", requests=2)
        answer(ui, "Do you want to proceed?", requests=3)
        assert ui.exit_reason() == ""
    assert "ask only if it is essential" in api.main[0].news
    assert (host.project / "x").exists()


def test_an_overloaded_api_is_retried_after_the_real_first_wait(ui, api):
    api.add(HttpError(529), Text("Recovered."))
    ui.rules(INCLUDE)
    with ui.session(prompt="mend the gutter"):
        assert ui.exit_reason() == ""
    failed, retried = api.main
    assert retried.at - failed.at >= 10  # A lower bound holds under any load.
    assert "Carry on where you were" in retried.news
    assert json.dumps(retried.body["messages"]).count("mend the gutter") == 1


def test_six_failures_end_the_session(ui, api):
    api.add(*[HttpError(529)] * 7)
    ui.rules(preset_with(QUICK_RETRIES))
    with ui.session():
        assert ui.exit_reason().startswith("gave up after five retries (server_error): API Error: 529")
    assert len(api.main) == 6


def test_a_good_turn_resets_the_retries(ui, api):
    api.add(*[HttpError(500)] * 4, ui.gated_task(), Text("Waiting."), *[HttpError(429)] * 4, Text("Built."))
    ui.rules(preset_with(QUICK_RETRIES))
    with ui.session(*ALLOW_BASH):
        ui.until_shown("Waiting.")
        ui.open_gate()
        assert ui.exit_reason() == ""
    assert len(api.main) == 11


@pytest.mark.parametrize("colour", [{}, {"NO_COLOR": "1"}], ids=["colour", "no-colour"])
def test_a_refused_key_is_not_retried(ui, api, host, colour):
    host.env.update(colour)
    api.add(HttpError(401))
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason().startswith("API error (authentication_failed): ")
    assert len(api.main) == 1


def test_a_background_task_that_finishes_is_waited_for(ui, api):
    api.add(ui.gated_task(), Text("Started."), Text("waiting"), Text("The build passed."))
    ui.rules(INCLUDE)
    with ui.session(*ALLOW_BASH):
        ui.until_shown("● waiting")
        ui.open_gate()
        assert ui.exit_reason() == ""
    assert ui.told(QUESTION) == [False, False, True, False]
    assert "<task-notification>" in api.main[3].news


def test_done_stops_a_task_that_never_finishes(ui, api):
    api.add(ui.gated_task(), Text("Started."), Text("Done."))
    ui.rules(INCLUDE)
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason() == ""
    assert len(api.main) == 3


@pytest.mark.parametrize(
    ("answers", "requests"), [(["waiting"], 3), (["Hmm."] * 9, 5)], ids=["waiting", "none"]
)
def test_waiting_for_a_task_that_never_finishes_ends(ui, api, answers, requests):
    api.add(ui.gated_task(), Text("Started."), *map(Text, answers))
    ui.rules(preset_with({'"90m"': '"1s"'}))
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason().startswith("gave up waiting: no background task finished")
    assert len(api.main) == requests


def test_a_task_that_finishes_during_the_last_reply_is_read(ui, api):
    api.add(ui.gated_task(), Text("Started.", delay=3), Text("The build passed."))
    ui.rules(INCLUDE)
    with ui.session(*ALLOW_BASH):
        ui.until_requests(2)
        ui.open_gate()
        assert ui.exit_reason() == ""
    assert "<task-notification>" in api.main[-1].news


def test_a_recurring_schedule_is_asked_about(ui, api):
    schedule = {"cron": "0 9 1 1 *", "prompt": "check the build", "recurring": True}
    api.add(ToolUse("CronCreate", schedule), Text("Scheduled."), Text("done"))
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason() == ""
    assert ui.told(QUESTION) == [False, False, True]


def test_done_stops_a_background_subagent(ui, api):
    api.add_subagent("SLOW", Text("Late.", delay=120))
    api.add(background_agent("SLOW"), Text("Launched."), Text("done"))
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason() == ""
    assert ui.told(QUESTION) == [False, False, True]


def test_a_subagent_that_fails_does_not_fail_the_session(ui, api):
    api.add_subagent("DOOMED", HttpError(401, delay=3))
    api.add(background_agent("DOOMED"), Text("Waiting."), Text("I did it myself."))
    ui.rules(INCLUDE)
    with ui.session():
        assert ui.exit_reason() == ""
    assert any(ui.told("<task-notification>"))


@pytest.mark.parametrize("subagent", [False, True], ids=["alone", "beside-a-subagent"])
def test_work_that_another_plugin_asks_for_is_done(ui, api, host, subagent):
    if subagent:
        api.add_subagent("SLOW", Text("Late.", delay=120))
        api.add(background_agent("SLOW"), Text("Launched."))
    api.add(Text("Done. FIRST"), ToolUse("Bash", {"command": "sleep 1; touch reviewed"}), Text("done"))
    ui.rules(INCLUDE)
    ui.shell_hook("Stop", "grep -q FIRST || exit 0; sleep 2; echo Review it. >&2; exit 2")
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason() == ""
    assert "Review it." in api.main[-2].news
    assert (host.project / "reviewed").exists()


TESTS_MUST_PASS = """
[[rule]]
on = "Stop"
run = ["test", "-e", "fixed"]
failed.deny = "The tests fail."
"""


@pytest.mark.parametrize(
    ("script", "denials"),
    [([Text("Finished."), ToolUse("Bash", {"command": "touch fixed"})], 1), ([], 3)],
    ids=["fixed", "never-fixed"],
)
def test_a_tests_must_pass_rule_ends(ui, api, script, denials):
    api.add(*script)
    ui.rules(INCLUDE + TESTS_MUST_PASS)
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason() == ""
    assert sum(ui.told("The tests fail.")) == denials


def test_a_prompt_that_another_plugin_blocks_ends_the_session(ui, api, host):
    config = host.config / ".claude.json"
    config.write_text(json.dumps({**json.loads(config.read_text()), "messageIdleNotifThresholdMs": 2000}))
    ui.rules(INCLUDE)
    ui.shell_hook("UserPromptSubmit", "exit 2")
    with ui.session():
        assert ui.exit_reason().startswith("the turn was cut short")
    assert api.main == []


def test_plan_approval_is_refused(ui, api, host):
    api.add(ToolUse("ExitPlanMode", {}))
    ui.rules(INCLUDE)
    with ui.session(mode="plan"):
        assert ui.exit_reason() == ""
    assert ui.told("the session stays in plan mode") == [False, True]


def test_a_servers_form_is_declined(ui, api):
    server = {"command": sys.executable, "args": [str(ROOT / "tests" / "harness" / "asking_server.py")]}
    servers = json.dumps({"mcpServers": {"asking": server}})
    api.add(ToolUse("mcp__asking__ask", {"text": "Which branch?"}, delay=2))
    ui.rules(INCLUDE)
    with ui.session("--mcp-config", servers, "--allowedTools", "mcp__asking__ask"):
        assert ui.exit_reason() == ""
    assert ui.told("decline") == [False, True]


def test_a_worktree_is_kept(ui, api, host):
    git = ["git", "-C", host.project, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "start"]):
        subprocess.run([*git, *command], env=host.env, check=True)
    api.add(TOUCH, ui.gated_task(), Text("Started."), Text("done"))
    ui.rules(INCLUDE)
    with ui.session("--worktree", "job", *ALLOW_BASH):
        assert ui.exit_reason() == ""
    assert (host.project / ".claude" / "worktrees" / "job" / "x").exists()


def test_wake_ups_without_end_are_cut_off(ui, api):
    nap = ToolUse("Bash", {"command": "sleep 2", "run_in_background": True})
    api.add(*[nap, Text("Waiting.")] * 9)
    ui.rules(preset_with({"max = 100": "max = 2"}))
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason().startswith("gave up waiting: the job was still not done")
    assert len(api.main) < 18


def test_a_prompt_typed_by_another_rule_cancels_the_exit(ui, api):
    api.add(Text("READY"), HttpError(401))
    ui.rules(INCLUDE + '[[rule]]\non = "Stop"\nif.last_assistant_message = "READY"\ntype = "one more thing"')
    with ui.session():
        assert ui.exit_reason().startswith("API error")
    assert ui.told("one more thing") == [False, True]


def test_an_interrupted_turn_ends_the_session(ui, api):
    api.add(Text("Late.", delay=120))
    ui.rules(preset_with({'"10m"': '"1s"'}))
    with ui.session() as pane:
        ui.until_requests(1)
        pane.keys("Escape")
        assert ui.exit_reason().startswith("the turn was interrupted")


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ('type = "/clear"', "the session was cleared, and no prompt followed in a minute"),
        ('type = "/clear"\nexit = true', ""),
        ('type = ["/clear", "go on"]', ""),
    ],
    ids=["alone", "with-exit", "with-a-prompt"],
)
def test_a_typed_clear_does_not_leave_the_session_idle(ui, api, actions, reason):
    api.add(Text("READY"))
    rule = f'[[rule]]\non = "Stop"\nif.last_assistant_message = "READY"\n{actions}'
    ui.rules(preset_with({'wait = "1m"': 'wait = "1s"'}) + rule)
    with ui.session():
        assert ui.exit_reason() == reason
    assert len(api.main) == 1 + ("go on" in actions)
