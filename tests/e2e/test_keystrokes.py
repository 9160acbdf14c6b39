"""`type`, `keys`, `exit`, `retry` and `wait`, in the real terminal UI, through tmux alone."""

import json
import os
import shlex
import shutil
import signal

import pytest

from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import wait_until
from tests.harness.terminal import ALLOW_BASH, Terminal, background_agent

pytestmark = pytest.mark.slow


@pytest.fixture
def ui(host, api, bundle):
    host.disable_mods()
    return Terminal(host, api, bundle)


def on_ready(action):
    """A rule for the Stop that follows the reply READY."""
    return f'[[rule]]\non = "Stop"\nif.last_assistant_message = "READY"\n{action}\n'


def prompts(ui):
    """What was submitted in the session, commands included."""
    history = (ui.host.config / "history.jsonl").read_text()
    return [json.loads(line)["display"] for line in history.splitlines()]


def hold_stop(ui):
    """Keep the turn from ending until the gate opens, so that a test can set the scene."""
    ui.shell_hook("Stop", f"until [ -e {ui.host.root}/gate ]; do sleep 0.05; done")


def draft(ui, text):
    ui.pane.keys(text)
    ui.until_shown(text)


def test_awkward_texts_arrive_whole(ui, api):
    texts = ["ends in a backslash\\", "two\nlines; café 你好 -t #{x};", "see @notes", "long " * 300 + "end"]
    api.add(Text("READY"))
    (ui.host.project / "notes.md").touch()
    ui.rules(on_ready(f"type = {json.dumps(texts)}\nexit = true"))
    with ui.session():
        assert ui.exit_reason() == ""
    assert [text in request.news for text, request in zip(texts, api.main[1:], strict=True)] == [True] * 4


@pytest.mark.parametrize("colour", [{}, {"NO_COLOR": "1"}], ids=["colour", "no-colour"])
def test_a_draft_is_kept(ui, api, host, colour):
    host.env.update(colour)
    api.add(Text("READY"))
    ui.rules(on_ready('type = ["/rename titled", "next step"]'))
    hold_stop(ui)
    with ui.session() as pane:
        ui.until_acted("type")
        draft(ui, "half a thought")
        pane.keys("Home")
        ui.open_gate()
        ui.until_requests(2)
        ui.until_shown("❯\xa0half a thought")
    assert ui.told("next step") == [False, True]
    assert ui.told("half a") == [False, False]


def test_keys_do_not_submit_a_draft(ui, api):
    api.add(Text("READY"))
    ui.rules(on_ready('keys = ["h", "i", "Enter", "Enter"]'))
    hold_stop(ui)
    with ui.session():
        ui.until_acted("keys")
        draft(ui, "half a thought")
        ui.open_gate()
        ui.until_done()
        ui.until_shown("❯\xa0half a thought")
    assert [text for text in prompts(ui) if text != "go"] == ["hi"]


@pytest.mark.parametrize("stashed", [[], ["an older idea"]], ids=["draft", "draft-and-stash"])
def test_exit_leaves_drafts_in_the_history(ui, api, stashed):
    api.add(Text("READY"))
    ui.rules(on_ready('exit = "enough"'))
    hold_stop(ui)
    with ui.session() as pane:
        ui.until_acted("exit")
        for text in stashed:
            draft(ui, text)
            pane.keys("C-s")
            ui.until_shown("draft stashed")
        draft(ui, "half a thought")
        ui.open_gate()
        assert ui.exit_reason() == "enough"
    assert {"half a thought", *stashed} <= set(prompts(ui))
    assert len(api.main) == 1


def test_a_suspended_host_is_waited_for(ui, api, host):
    api.add(Text("READY"))
    ui.rules(on_ready('type = "touch meant-for-the-agent"\nwait = "3s"'))
    command = shlex.join(
        [host.binary, *host.options, *ui.plugin_options(), "--permission-mode", "default", "go"]
    )
    host.binary, host.options = "/bin/bash", []
    with host.interactive("--norc", "-i") as ui.pane:
        ui.pane.submit(command)
        ui.until_shown("· done")
        ui.pane.keys("C-z")
        ui.until_shown("Stopped")
        ui.pane.submit("sleep 4; fg")
        ui.until_requests(2)
    assert "touch meant-for-the-agent" in api.main[1].news
    assert not (host.project / "meant-for-the-agent").exists()


def test_an_open_permission_dialog_is_left_alone(ui, api, host):
    api.add(ToolUse("Bash", {"command": "touch x"}))
    ui.rules("""
[[rule]]
on = "PermissionRequest"
keys = ["Enter"]
type = "after the dialog"

[[rule]]
on = "Notification"
if.notification_type = "permission_prompt"
log.file = "still-open"
log.line = "The host says so after six seconds."
""")
    with ui.session() as pane:
        ui.until((host.project / "still-open").exists)
        assert "Do you want to proceed?" in pane.screen()
        assert len(api.main) == 1
        pane.keys("Escape")
        ui.until_requests(2)
    assert "after the dialog" in api.main[1].news
    assert not (host.project / "x").exists()


def subagent_that_asks(ui, api):
    """Its permission dialog opens once the gate does."""
    wait = ToolUse("Bash", {"command": f"sh {ui.host.root}/wait"})
    (ui.host.root / "wait").write_text(f"until [ -e {ui.host.root}/gate ]; do sleep 0.1; done")
    api.add_subagent("ASKER", wait, ToolUse("Bash", {"command": "touch x"}))
    api.add(background_agent("ASKER"), Text("READY"))
    return "--allowedTools", "Bash(sh *)"


def test_the_host_gives_enter_to_text_in_the_box_and_not_to_a_dialog(ui, api, host):
    with ui.session(*subagent_that_asks(ui, api)) as pane:
        ui.until_shown("READY")
        draft(ui, "pasted before")
        ui.open_gate()
        ui.until_shown("Do you want to proceed?")
        pane.keys("Enter")
        ui.until(lambda: any(ui.told("pasted before")))
        ui.until_shown("❯ 1. Yes")
    assert not (host.project / "x").exists()


@pytest.mark.parametrize("action", ["exit = true", 'type = "next"'])
def test_a_dialog_above_a_draft_is_left_alone(ui, api, host, action):
    ui.rules(f'[[rule]]\non = "PermissionRequest"\n{action}')
    with ui.session(*subagent_that_asks(ui, api)) as pane:
        ui.until_shown("READY")
        draft(ui, "half a thought")
        ui.open_gate()
        ui.until_shown("Do you want to proceed?")
        before = ("Do you want to proceed?", "❯\xa0half a thought")
        assert not wait_until(lambda: not all(text in pane.screen() for text in before), 6), pane.screen()
        assert ui.workers()


def test_copy_mode_and_a_narrow_pane_lose_nothing(ui, api):
    api.add(ui.gated_task(), Text("READY"))
    text = "a first line that wraps in this pane\nand a second"
    ui.rules(on_ready(f"type = {json.dumps(text)}\nexit = true"))
    with ui.session(*ALLOW_BASH) as pane:
        pane.tmux("resize-window", "-x", "26", "-y", "16", ";", "copy-mode")
        assert ui.exit_reason() == ""
    assert ui.told(text) == [False, False, True]


@pytest.mark.parametrize("subagent", [False, True], ids=["alone", "beside-a-subagent"])
def test_a_list_survives_its_own_clear(ui, api, subagent):
    if subagent:
        api.add_subagent("SLOW", Text("Late.", delay=120))
        api.add(background_agent("SLOW"))
    api.add(Text("READY"))
    ui.rules(on_ready('type = ["/rename one", "/clear", "/rename two", "read the notes"]'))
    ui.shell_hook("SessionStart", "sleep 1; echo FRESH START")
    with ui.session():
        ui.until(lambda: any(ui.told("read the notes")))
        ui.until_shown("─ two ─")
    assert "READY" not in json.dumps(api.main[-1].body["messages"])
    assert "FRESH START" in api.main[-1].news


def test_a_rule_that_clears_and_prompts_cannot_loop(ui, api):
    ui.rules('[[rule]]\non = "Stop"\ntype = ["/clear", "again"]\nmax = 2\nexhausted.exit = "enough"')
    with ui.session():
        assert ui.exit_reason() == "enough"
    assert ui.told("again") == [False, True, True]


def test_two_plugins_do_not_mix_their_keys_and_exit_goes_last(ui, api):
    api.add(Text("READY"), Text("Reviewed."))
    ui.rules('[[rule]]\non = "Stop"\nexit = true', name="leaver")
    ui.rules(on_ready('type = ["/rename first", "review it"]'), name="reviewer")
    with ui.session():
        assert ui.exit_reason() == ""
    assert ui.told("review it") == [False, True]
    assert "Reviewed." in ui.host.transcripts()[0].read_text()


def test_a_plain_exit_rule_lets_a_queued_result_be_read(ui, api):
    api.add(ui.gated_task(), Text("Started."), Text("Read it.", delay=1))
    ui.rules('[[rule]]\non = "Stop"\nexit = true')
    queued = f"grep -qr enqueue {ui.host.config}/projects"
    ui.shell_hook("Stop", f"touch {ui.host.root}/gate; until {queued}; do sleep 0.05; done")
    with ui.session(*ALLOW_BASH):
        assert ui.exit_reason() == ""
    assert ui.told("<task-notification>") == [False, False, True]
    assert "Read it." in ui.host.transcripts()[0].read_text()


def test_text_is_typed_at_the_start_of_a_session(ui, api):
    ui.rules('[[rule]]\non = "SessionStart"\ntype = "good morning"')
    with ui.session(prompt=None):
        ui.until_requests(1)
    assert ui.told("good morning") == [True]


def test_a_nested_host_never_types_into_its_parent(ui, api, host):
    inner = ui.rules('[[rule]]\non = "Stop"\ntype = "from the child"\nexit = true')
    ui.plugins.clear()
    nested = shlex.join([host.binary, "--plugin-dir", str(inner), "-p", "INNER"])
    api.add_subagent("INNER", Text("Inner answer."))
    ui.shell_hook("UserPromptSubmit", f"{nested} </dev/null")
    with ui.session() as pane:
        ui.until_shown("● ok")
        ui.plugins.append(inner)
        ui.until_done()
        assert "from the child" not in pane.screen()
        assert not pane.exited()
    assert any("no terminal UI" in entry.get("error", "") for entry in ui.journal())
    assert ui.told("from the child") == [False]


WAITERS = {
    "retry": ('[[rule]]\non = "StopFailure"\nretry = "again"\nwait = "1h"', HttpError(529)),
    "type": (on_ready('type = "again"\nwait = "1h"'), Text("READY")),
}


@pytest.mark.parametrize("typed", ["something else", "/clear"])
@pytest.mark.parametrize("action", WAITERS)
def test_a_new_turn_or_clear_cancels_what_waits(ui, api, action, typed):
    rules, reply = WAITERS[action]
    api.add(reply)
    ui.rules(rules)
    with ui.session() as pane:
        ui.until_acted(action)
        pane.submit(typed)
        ui.until_acted("(cancelled)")
        ui.until_done()
    assert not any(ui.told("again"))


@pytest.mark.parametrize("action", WAITERS)
def test_nothing_outlives_a_killed_host(ui, api, action):
    rules, reply = WAITERS[action]
    api.add(reply)
    ui.rules(rules)
    with ui.session() as pane:
        ui.until_acted(action)
        assert ui.workers()
        os.kill(int(pane.tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
        ui.until_done()


def test_delayed_work_outlives_the_plugin_folder(ui, api):
    api.add(Text("READY"))
    root = ui.rules(on_ready('type = "still here"\nwait = "2s"'))
    hold_stop(ui)
    with ui.session():
        ui.until_acted("type")
        shutil.rmtree(root)
        ui.open_gate()
        ui.until_requests(2)
    assert ui.told("still here") == [False, True]
