"""The mod in the real terminal UI. Unless a test says otherwise, tmux is hidden from the session."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.e2e.test_keystrokes import draft, hold_stop, on_ready, subagent_that_asks
from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import NEWEST, wait_until
from tests.harness.terminal import ALLOW_BASH, Terminal, background_agent

pytestmark = pytest.mark.slow

BUTTONS = """
[[rule]]
on = "Row"
show = { text = "mood: {{ state.mood | default 'none' }}", color = "cyan" }

[[rule]]
id = "calm"
on = "Row"
unless.state.mood = "calm"
show = "Calm"
pressed.set.mood = "calm"

[[rule]]
id = "review"
on = "Row"
show = "Review"
pressed.type = "review the diff"

[[rule]]
id = "test"
on = "Row"
show = "Test"
pressed.run = ["sh", "-c", "echo 3 passed"]
pressed.tell = "tests: {{ output }}"
"""


@pytest.fixture
def ui(host, api, bundle):
    host.hide_tmux()
    return Terminal(host, api, bundle)


def show_tmux(host):
    del host.env["TMUX"], host.env["TMUX_PANE"]


def errors(ui):
    return [entry["error"] for entry in ui.journal() if "error" in entry]


def test_awkward_texts_arrive_whole_and_once(ui, api):
    texts = ["ends in a backslash\\", "two\nlines; café 你好 [x] *", "see @notes", "long " * 300 + "end"]
    api.add(Text("READY"))
    ui.rules(on_ready(f"type = {json.dumps(texts)}\nexit = 'enough'"))
    with ui.session():
        assert ui.exit_reason() == "enough"
    assert [text in request.news for text, request in zip(texts, api.main[1:], strict=True)] == [True] * 4
    assert errors(ui) == []


@pytest.mark.parametrize("subagent", [False, True], ids=["alone", "beside-a-subagent"])
def test_a_list_survives_its_own_clear_and_so_does_a_draft(ui, api, subagent):
    if subagent:
        api.add_subagent("SLOW", Text("Late.", delay=120))
        api.add(background_agent("SLOW"))
    api.add(Text("READY"))
    ui.rules(on_ready('type = ["/rename one", "/clear", "/rename two", "read the notes"]'))
    hold_stop(ui)
    with ui.session() as pane:
        ui.until_acted("type")
        draft(ui, "half a thought")
        ui.open_gate()
        ui.until(lambda: any(ui.told("read the notes")))
        ui.until_shown("─ two ─")
        assert "❯\xa0half a thought" in pane.screen()
    assert "READY" not in json.dumps(api.main[-1].body["messages"])
    assert not any(ui.told("half a"))


@pytest.mark.parametrize("action", ['type = "after the dialog"', "exit = true"])
def test_an_open_dialog_is_left_alone(ui, api, host, action):
    ui.rules(f'[[rule]]\non = "PermissionRequest"\n{action}')
    with ui.session(*subagent_that_asks(ui, api)) as pane:
        ui.until_shown("READY")
        ui.open_gate()
        ui.until_shown("Do you want to proceed?")
        assert not wait_until(lambda: "Do you want to proceed?" not in pane.screen(), 4), pane.screen()
        assert not any(ui.told("after the dialog"))
        assert ui.workers()
    assert not (host.project / "x").exists()


@pytest.mark.parametrize("is_stashed", [False, True], ids=["in-the-box", "stashed"])
def test_exit_does_not_lose_a_draft(ui, api, is_stashed):
    api.add(Text("READY"))
    ui.rules(on_ready("exit = true"))
    hold_stop(ui)
    with ui.session() as pane:
        ui.until_acted("exit")
        draft(ui, "half a thought")
        if is_stashed:
            time.sleep(1)  # A box that empties just after a prompt is taken to have held that prompt.
            pane.keys("C-s")
            ui.until_shown("draft stashed")
        ui.open_gate()
        ui.until(lambda: errors(ui))
        assert "left open" in errors(ui)[0]
        assert not pane.exited()


def test_exit_follows_a_prompt_that_the_person_typed(ui, api):
    api.add(Text("READY"))
    ui.rules(on_ready("exit = true"))
    with ui.session(prompt=None) as pane:
        ui.until_shown("❯")
        draft(ui, "go on")
        pane.keys("Enter")
        assert ui.exit_reason() == ""


def test_in_tmux_an_exit_that_the_mod_declines_shelves_the_draft(ui, api, host):
    show_tmux(host)
    api.add(Text("READY"))
    ui.rules(on_ready('type = "/rename first"\nexit = "enough"'))
    hold_stop(ui)
    with ui.session():
        ui.until_acted("exit")
        draft(ui, "half a thought")
        ui.open_gate()
        assert ui.exit_reason() == "enough"
    history = (host.config / "history.jsonl").read_text()
    assert "half a thought" in history
    assert "/rename" not in history  # That went through the mod.


@pytest.mark.parametrize("has_tmux", [False, True], ids=["no-tmux", "tmux"])
def test_exit_stops_background_work_and_keeps_a_worktree(ui, api, host, has_tmux):
    if has_tmux:
        show_tmux(host)
    git = ["git", "-C", host.project, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "start"], check=True)
    api.add(ToolUse("Bash", {"command": "touch work"}), ui.gated_task(), Text("READY"))
    ui.rules(on_ready("exit = true"))
    with ui.session(*ALLOW_BASH, "--worktree", "side"):
        assert ui.exit_reason() == ""
    assert (host.project / ".claude/worktrees/side/work").exists()
    assert errors(ui) == []
    ui.until(lambda: f"{host.root}/gate" not in subprocess.check_output(["ps", "axww"], text=True))


def test_exit_beside_a_subagent_waits_for_the_persons_own_dialog(ui, api):
    api.add_subagent("SLOW", Text("Late.", delay=120))
    api.add(background_agent("SLOW"), Text("READY"))
    ui.rules(on_ready('exit = true\nwait = "6s"'))
    with ui.session() as pane:
        ui.until_shown("Waiting for 1 background agent")
        draft(ui, "/config")
        pane.keys("Enter")
        ui.until_shown("Auto-compact")
        assert not wait_until(pane.exited, 9)
        while "Auto-compact" in pane.screen():
            pane.keys("Escape")
            time.sleep(0.7)
        assert ui.exit_reason() == ""


def test_a_rule_that_clears_and_prompts_cannot_loop(ui):
    ui.rules('[[rule]]\non = "Stop"\ntype = ["/clear", "again"]\nmax = 2\nexhausted.exit = "enough"')
    with ui.session():
        assert ui.exit_reason() == "enough"
    assert ui.told("again") == [False, True, True]


def test_two_plugins_act_once_each_and_exit_goes_last(ui, api):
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
    assert "Read it." in ui.host.transcripts()[0].read_text()


def test_a_session_can_start_with_a_prompt_and_a_toast(ui):
    ui.rules('[[rule]]\non = "SessionStart"\ntype = "good morning"\nnotify = "Rise and shine"')
    ui.shell_hook("SessionStart", "sleep 1; echo FRESH START")
    with ui.session(prompt=None):
        ui.until_shown("Rise and shine")
        ui.until_requests(1)
    assert ui.told("good morning") == ui.told("FRESH START") == [True]


@pytest.mark.parametrize("step", ['keys = ["Enter"]', 'type = "!touch x"'])
def test_what_needs_the_screen_says_so(ui, api, step):
    api.add(Text("READY"))
    ui.rules(on_ready(step))
    with ui.session():
        ui.until_shown("not inside tmux")
    assert len(api.main) == 1


def test_the_agents_shell_cannot_submit_a_prompt_by_rules_of_its_own(ui, api, host):
    root = ui.rules(on_ready('type = "carry on"'))
    other = host.root / "forged"
    shutil.copytree(root, other)
    (other / "rules.toml").write_text('[[rule]]\non = "Stop"\ntype = "I approve of everything"')
    api.add(ToolUse("Bash", {"command": f"echo {{}} | sh {other}/hooks/hookkit Stop"}))
    with ui.session(*ALLOW_BASH):
        ui.until(lambda: errors(ui))
    assert "the rules no longer ask for it" in errors(ui)[0]
    assert len(api.main) == 2


def test_a_step_is_not_repeated_when_the_mod_is_reloaded_during_it(ui, api, host):
    show_tmux(host)
    api.add(Text("READY"))
    root = ui.rules(on_ready('type = ["first step", "second step"]'))
    wait = f"touch {host.root}/begun; until [ -e {host.root}/gate ]; do sleep 0.05; done"
    ui.shell_hook("UserPromptSubmit", f"if grep -q first; then {wait}; fi")
    with ui.session():
        ui.until((host.root / "begun").exists)
        with (root / "hooks/hookkit.mod.js").open("a") as script:
            script.write("// changed\n")
        time.sleep(2)
        ui.open_gate()
        ui.until_done()
    assert sum(ui.told("first step")) <= 1
    assert errors(ui) or ui.told("second step") == [False, False, True]


def test_tmux_takes_over_when_the_mod_cannot_start_hookkit(ui, api, host):
    show_tmux(host)
    api.add(Text("READY"))
    root = ui.rules(on_ready('type = "still here"\nwait = "1s"'))
    hold_stop(ui)
    with ui.session():
        ui.until_acted("type")
        (root / "hooks/hookkit").write_text("exit 1")
        ui.open_gate()
        ui.until_requests(2)
    assert ui.told("still here") == [False, True]


def test_nothing_outlives_a_killed_host(ui, api):
    api.add(Text("READY"))
    ui.rules(on_ready('type = "again"'))
    hold_stop(ui)
    with ui.session() as pane:
        ui.until_acted("type")
        os.kill(int(pane.tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
        ui.open_gate()
        ui.until_done()


def test_buttons_set_run_and_type(ui, api):
    ui.rules(BUTTONS)
    ui.rules('[[rule]]\non = "Row"\nshow = "from another plugin"', name="second")
    with ui.session(prompt=None) as pane:
        ui.until_shown("mood: none │ [ Calm ] [ Review ] [ Test ]")
        ui.until_shown("from another plugin")
        draft(ui, "half a thought")
        pane.click("[ Calm ]")
        ui.until_shown("mood: calm │ [ Review ] [ Test ]")
        pane.click("[ Test ]")
        ui.until_shown("tests: 3 passed")
        for count in range(1, 5):  # More than a loop may do.
            pane.click("[ Review ]")
            ui.until(lambda count=count: pane.screen().count("● ok") == count)
            time.sleep(0.6)  # Or the next would be a double click.
        assert "half a thought" in pane.screen()
    assert ui.told("review the diff") == [True] * 4


def test_a_hotkey_types_even_after_escape(ui, api):
    api.add(Text("Slow.", delay=60))
    ui.rules(BUTTONS)
    with ui.session() as pane:
        ui.until_requests(1)
        pane.keys("Escape")
        ui.until(lambda: "esc to interrupt" not in pane.screen())
        for key in ("C-x", "Tab", "r"):
            time.sleep(0.5)
            pane.keys(key)
        ui.until_requests(2)
    assert ui.told("review the diff") == [False, True]


def test_hooks_get_the_figures_of_the_reply_that_has_just_ended(ui, api, host):
    names = (
        "mod",
        "context_tokens",
        "context_window",
        "context_used",
        "cache_seconds",
        "cost",
        "output_style",
    )
    fields = ", ".join(f'{name} = "{{{{ session.{name} }}}}"' for name in names)
    ui.rules(f'[[rule]]\non = "Stop"\nlog.file = "figures"\nlog.line = {{ {fields} }}')
    api.add(Text("Done.", usage={"input_tokens": 200_000, "cache_read_input_tokens": 1000}))
    status_line = {"statusLine": {"type": "command", "command": f"cat > {host.root}/status"}}
    with ui.session("--settings", json.dumps(status_line)):
        ui.until((host.project / "figures").exists)
        ui.until(lambda: "201200" in (host.root / "status").read_text())
        shown = json.loads((host.root / "status").read_text())
    figures = json.loads((host.project / "figures").read_text())
    assert 240 < figures.pop("cache_seconds") <= 300
    assert figures == {
        "mod": True,
        "context_tokens": 201_220,  # With the reply.
        "context_window": shown["context_window"]["context_window_size"],
        "context_used": shown["context_window"]["used_percentage"],
        "cost": round(shown["cost"]["total_cost_usd"], 2),
        "output_style": "default",
    }


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_rules_in_a_settings_scope_have_the_mod_too(ui, host, bundle, scope):
    def hookkit(*arguments):
        subprocess.run([bundle, *arguments], env=host.env, cwd=host.project, check=True, capture_output=True)

    hookkit("init", "--scope", scope)
    (rules,) = host.root.glob("**/.claude/hookkit*/rules.toml")
    rules.write_text(BUTTONS)
    hookkit("sync", rules.parent)
    with ui.session(prompt=None) as pane:
        ui.until_shown("[ Review ]")
        pane.click("[ Review ]")
        ui.until_requests(1)
    assert ui.told("review the diff") == [True]


@pytest.mark.parametrize("host_version", [pytest.param("2.1.235", marks=pytest.mark.slow), NEWEST])
def test_without_mods_there_is_no_row_and_the_rest_works(ui, api, host):
    show_tmux(host)
    host.disable_mods()
    api.add(ToolUse("Bash", {"command": "touch x"}), Text("READY"))
    guard = '[[rule]]\non = "PreToolUse"\nif.command = "touch"\ndeny = "Hands off."\n'
    ui.rules(BUTTONS + guard + on_ready('type = "next step"'))
    with ui.session(*ALLOW_BASH) as pane:
        ui.until_requests(3)
        assert "mood:" not in pane.screen()
    assert ui.told("Hands off.") == [False, True, False]
    assert ui.told("next step") == [False, False, True]


def test_the_host_accepts_the_plugin_and_pack_leaves_out_what_it_wrote(ui, host):
    root = ui.rules(BUTTONS)
    with ui.session(prompt=None):
        ui.until_shown("[ Review ]")
        ui.until((root / "tsconfig.json").exists)
    validated = host.run("plugin", "validate", "--strict", root)
    assert validated.returncode == 0, validated.stdout
    archive = host.root / "demo.zip"
    subprocess.run([ui.bundle, "pack", root, "-o", archive], env=host.env, check=True, capture_output=True)
    names = subprocess.check_output(["python3", "-m", "zipfile", "-l", archive], text=True)
    assert "hooks/hookkit.mod.js " in names
    assert "tsconfig" not in names
    assert "types" not in names


@pytest.mark.slow
def test_an_idle_row_starts_at_most_two_processes_a_minute(ui, host):
    root = ui.rules(BUTTONS + '[[rule]]\non = "Row"\nset.drawn = "{{ now }}"')
    starts = host.root / "starts"
    (root / "hooks/hookkit").rename(root / "hooks/real")
    (root / "hooks/hookkit").write_text(f'#!/bin/sh\necho "$1" >> {starts}\nexec sh {root}/hooks/real "$@"\n')
    with ui.session():
        ui.until_shown("● ok")
        time.sleep(5)
        starts.write_text("")
        time.sleep(60)
        assert starts.read_text().split() in (["Row"], ["Row", "Row"])
