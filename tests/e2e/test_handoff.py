"""examples/handoff, in the real terminal UI."""

import json
import re
import time

import pytest

from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import NEWEST, wait_until, write_plugin
from tests.hosts.claude.transcript.handoff import NOTES, git, install

pytestmark = pytest.mark.slow

WAIT = 6


@pytest.fixture(params=["mod", "tmux"])
def route(request, host):
    (host.hide_tmux if request.param == "mod" else host.disable_mods)()
    return request.param


@pytest.fixture
def start(host, bundle, route):
    git(host.project, "init")
    root = install(host.root / "handoff", bundle, host.env, wait=f"{WAIT}s")

    def interactive(*flags):
        pane = host.interactive("--permission-mode", "acceptEdits", "--plugin-dir", root, *flags)
        pane.wait_for("❯")
        return pane

    return interactive


@pytest.fixture
def notified(host):
    """The notifications that reached the desktop, and the sounds played, as lines."""
    folder, record = host.root / "bin", host.root / "notified"
    folder.mkdir()
    record.touch()
    for program in ("notify-send", "canberra-gtk-play"):
        (folder / program).write_text(f'#!/bin/sh\necho "{program} $*" >> {record}\n')
        (folder / program).chmod(0o755)
    host.env["PATH"] = f"{folder}:{host.env['PATH']}"
    return lambda: record.read_text().splitlines()


def writing(host):
    return ToolUse("Write", {"file_path": str(host.project / "HANDOFF.md"), "content": NOTES})


def titles(host):
    """The last title of each session, in the order of their first prompts."""
    found = []
    for path in host.transcripts():
        rows = [json.loads(line) for line in path.read_text().split("\n")[:-1]]
        began = min((row["timestamp"] for row in rows if row["type"] == "user"), default="~")
        found.append((began, [None, *(row["customTitle"] for row in rows if "customTitle" in row)][-1]))
    return [title for _, title in sorted(found)]


def turn(pane, api, reply, prompt="go", **fields):
    api.add(Text(reply, **fields))
    pane.submit(prompt)
    pane.wait_for(reply)


def press_until_it_changes(pane, label):
    """A button ignores a press until its last one is done, which the screen does not show."""
    pane.wait_for(label)
    for _ in range(3):
        pane.click(label)
        if wait_until(lambda: label not in pane.screen(), 10):
            return
    raise AssertionError(pane.screen())


def test_a_whole_handoff_and_the_next(host, api, start):
    api.add(writing(host), Text("Saved."), Text("Carrying on."))
    with start() as pane:
        pane.submit("/handoff the tests")
        pane.wait_for("Carrying on.", 60)
        assert f"The handoff file is {host.project}/HANDOFF.md" in api.main[0].news
        assert "if any: the tests" in api.main[0].news
        assert f"Read {host.project}/HANDOFF.md and continue" in api.main[2].news
        assert "Saved." not in json.dumps(api.main[2].body)
        assert wait_until(lambda: titles(host) == ["fix-login", "fix-login-2"]), titles(host)
        assert git(host.project, "status", "--porcelain") == ""

        notes = str(host.project / "HANDOFF.md")
        edit = {"file_path": notes, "old_string": "expiry", "new_string": "logout"}
        api.add(ToolUse("Read", {"file_path": notes}), ToolUse("Edit", edit), Text("Saved."), Text("Third."))
        pane.submit("/handoff")
        pane.wait_for("Third.", 60)
        assert wait_until(lambda: titles(host) == ["fix-login", "fix-login-2", "fix-login-3"]), titles(host)


def test_work_that_another_plugin_asks_for_comes_before_the_clear(host, api, start):
    once = "[ -e asked ] || { touch asked; echo Run the tests. >&2; exit 2; }"
    other = write_plugin(host.root / "other", {"Stop": [{"hooks": [{"type": "command", "command": once}]}]})
    api.add(writing(host), Text("Saved."), Text("Tests pass.", delay=1), Text("Carrying on."))
    with start("--plugin-dir", other) as pane:
        pane.submit("/handoff")
        pane.wait_for("Carrying on.", 60)
        assert wait_until(lambda: titles(host) == ["fix-login", "fix-login-2"]), titles(host)
        assert any("Tests pass." in path.read_text() for path in host.transcripts())


def test_an_old_file_is_offered_and_clears_nothing(host, api, start):
    (host.project / "HANDOFF.md").write_text(NOTES)
    with start() as pane:
        pane.wait_for("HANDOFF.md holds pending work")
        turn(pane, api, "I wrote nothing.", "/handoff")
        assert "An earlier session left pending work" in api.main[0].news
        time.sleep(2)  # Time in which a faulty rule would type.
        turn(pane, api, "Still here.")
        assert titles(host) == [None]


def test_wrap_renames_and_stops(host, api, start):
    api.add(writing(host))
    with start() as pane:
        turn(pane, api, "Good night.", "/wrap")
        pane.wait_for("Session renamed to: fix-login", 40)
        assert wait_until(lambda: titles(host) == ["fix-login"])
        assert len(api.main) == 2


@pytest.mark.parametrize("route", ["tmux"], indirect=True)
def test_the_nudge_comes_once(host, api, start):
    with start("--model", "claude-haiku-4-5") as pane:
        turn(pane, api, "Half full.", usage={"input_tokens": 100_000})
        turn(pane, api, "Fuller.", usage={"input_tokens": 123_000})
        pane.wait_for("Context is at 62%. Consider /handoff.")
        turn(pane, api, "Fuller still.", usage={"input_tokens": 130_000})
        turn(pane, api, "The end.")
        assert pane.screen().count("Consider /handoff") == 1


def test_the_cache_warning_is_cancelled_by_a_turn_and_then_fires(host, api, start, notified, route):
    host.env["ENABLE_PROMPT_CACHING_1H"] = "1"
    with start() as pane:
        api.add(Text("One."), Text("Two.", delay=WAIT + 1))
        pane.submit("go")
        pane.wait_for("One.")
        # A prompt that is sent before the Stop hook has run finds nothing to cancel.
        states = host.root / ".local/state/hookkit/rules/handoff/sessions"
        assert wait_until(lambda: any("cache-warning" in path.read_text() for path in states.glob("*.json")))
        pane.submit("go")
        pane.wait_for("Two.", 40)
        assert notified() == []
        assert wait_until(lambda: len(notified()) == 2, 40)
        assert "The prompt cache of project expires in 10 minutes" in notified()[0]
        assert notified()[1].startswith("canberra-gtk-play")
        if route == "mod":
            pane.wait_for("The prompt cache of project")


@pytest.mark.parametrize("route", ["tmux"], indirect=True)
def test_the_cache_warning_is_dropped_after_a_compaction(host, api, start, notified):
    host.env["ENABLE_PROMPT_CACHING_1H"] = "1"
    rules = host.root / "handoff" / "rules.toml"
    gate = host.root / "gate"  # Holds the verdict back, however long the compaction takes.
    held = json.dumps(["sh", "-c", f"until [ -e {gate} ]; do sleep 0.1; done"])
    rules.write_text(rules.read_text().replace('["true"]', held))
    journal = host.root / ".local/state/hookkit/rules/handoff/journal.jsonl"
    with start() as pane:
        turn(pane, api, "One.")
        pane.submit("/compact")
        assert wait_until(lambda: "compact_boundary" in host.transcripts()[0].read_text(), 60)
        gate.touch()
        assert wait_until(lambda: "background run ended" in journal.read_text(), 60)
        assert not wait_until(notified, 2)
        turn(pane, api, "Two.")
        assert wait_until(notified, 40)


@pytest.mark.parametrize("route", ["tmux"], indirect=True)
def test_a_five_minute_cache_gets_no_warning(api, start, notified):
    with start() as pane:
        turn(pane, api, "One.")
        assert not wait_until(notified, WAIT + 2)


@pytest.mark.parametrize("route", ["mod"], indirect=True)
def test_the_host_accepts_the_plugin_and_its_style(host, api, start):
    root = host.root / "handoff"
    validated = host.run("plugin", "validate", "--strict", root)
    assert validated.returncode == 0, validated.stdout
    host.run("--plugin-dir", root, "--settings", '{"outputStyle": "handoff:Plain"}', "-p", "Hi")
    assert "Give the answer or the result first" in json.dumps(api.main[0].body)


@pytest.mark.parametrize("route", ["mod"], indirect=True)
def test_the_row_shows_the_session_and_nudges_once_by_a_toast(host, api, start, notified):
    host.env["ENABLE_PROMPT_CACHING_1H"] = "1"
    with start() as pane:
        pane.wait_for("[ default ] │ ctx –")
        turn(pane, api, "Half full.", "/wrap", usage={"input_tokens": 200_000})
        pane.wait_for("⧗ cache 59m │ [ default ] │ ctx 46%")
        pane.wait_for("loaded: ")
        assert re.search(r"loaded: .*wrap \d+", pane.screen())
        pane.wait_for("Session renamed")
        turn(pane, api, "Fuller.", usage={"input_tokens": 269_000})
        pane.wait_for("ctx 62% → /handoff")
        pane.wait_for("Context is at 62%.")
        turn(pane, api, "Fuller still.", usage={"input_tokens": 320_000})
        pane.wait_for("ctx 74% → /handoff")
        assert "Stop says" not in pane.screen().partition("Fuller.")[2]
        assert sum("Consider /handoff" in line for line in notified()) == 1
    assert not (host.config / "settings.json").exists()


@pytest.mark.parametrize("route", ["mod"], indirect=True)
def test_the_style_button_goes_through_every_style(host, api, start):
    with start() as pane:
        pane.keys("half a thought")
        for shown in ("default", "Proactive", "Concise", "Explanatory", "Learning"):
            press_until_it_changes(pane, f"[ {shown} ]")
        pane.wait_for("[ Plain ]")
        assert "half a thought" in pane.screen()
        pane.keys("Escape")
        time.sleep(0.5)  # Or the two keys are read as one.
        pane.keys("Enter")
        assert wait_until(lambda: api.main)
        assert "Give the answer or the result first" in json.dumps(api.main[0].body)
        press_until_it_changes(pane, "[ Plain ]")
        pane.wait_for("[ default ]")


@pytest.mark.parametrize("route", ["mod"], indirect=True)
@pytest.mark.parametrize(("button", "requests"), [("[ Load ]", 1), ("[ Dismiss ]", 0)])
def test_an_old_file_can_be_loaded_or_dismissed(host, api, start, button, requests):
    (host.project / "HANDOFF.md").write_text(NOTES)
    with start() as pane:
        pane.wait_for("HANDOFF.md holds pending work │ [ Load ] [ Dismiss ]")
        pane.click(button)
        assert wait_until(lambda: "[ Load ]" not in pane.screen() and len(api.main) == requests)
        assert all(f"Read {host.project}/HANDOFF.md and continue" in one.news for one in api.main)
    assert (host.project / "HANDOFF.md").read_text() == NOTES


@pytest.mark.parametrize("host_version", [pytest.param("2.1.235", marks=pytest.mark.slow), NEWEST])
@pytest.mark.parametrize("route", ["tmux"], indirect=True)
def test_with_no_mod_and_no_tmux_the_steps_are_shown(host, api, start):
    host.hide_tmux()
    api.add(writing(host), Text("Saved."))
    with start("/handoff:handoff") as pane:
        pane.wait_for("/rename fix-login-2", 40)
        assert "not inside tmux" in pane.screen()
        assert "ctx " not in pane.screen()
