import json
import re
import shutil
import subprocess
import time

import pytest

from tests.harness.plugin import DATA


@pytest.fixture
def payload(log):
    found = json.loads((DATA / "statusline.json").read_text())
    found["transcript_path"] = str(log.path)
    found["output_style"]["name"] = "Concise"
    found["context_window"]["used_percentage"] = 62
    found["prompt_cache"].update(ttl="1h", expires_at=time.time() + 42 * 60 + 59)
    return found


@pytest.fixture
def draw(plugin, payload):
    def run(*arguments, **env):
        done = plugin.run("statusline", *arguments, stdin=json.dumps(payload), env={"NO_COLOR": "1", **env})
        assert (done.status, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run


@pytest.fixture
def _loaded(log):
    log.skill("kit:tdd", "x" * 13_200)
    log.hook("# Style\n".ljust(5200, "x"))
    for _ in range(2):
        log.command("review", "x" * 9800)


@pytest.mark.usefixtures("_loaded")
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            80,
            [
                "⧗ cache 42m │ Concise │ ctx 62% → /handoff",
                "loaded: tdd 3.3k  style·hook 1.3k  review 4.9k ×2",
            ],
        ),
        (44, ["⧗ cache 42m │ ctx 62% → /handoff", "loaded: tdd 3.3k  review 4.9k ×2  +1"]),
        (32, ["⧗ 42m │ ctx 62% → /handoff", "loaded: review 4.9k ×2  +2"]),
        (18, ["ctx 62%", "loaded: 9.5k"]),
    ],
)
def test_it_fits_the_terminal(draw, columns, expected):
    assert draw(COLUMNS=str(columns)) == expected


@pytest.mark.usefixtures("_loaded")
def test_colour_takes_no_room(draw):
    coloured = draw(COLUMNS="46", NO_COLOR=None)
    assert "\x1b[33mreview 4.9k ×2\x1b[0m" in coloured[1]
    assert [re.sub(r"\x1b\[\d+m", "", row) for row in coloured] == draw(COLUMNS="46")


def test_before_the_first_reply(draw, payload, log):
    log.path.unlink()
    del payload["prompt_cache"]
    payload["context_window"]["used_percentage"] = None
    payload["output_style"]["name"] = "default"
    assert draw() == ["ctx –"]


@pytest.mark.parametrize(
    ("left", "changes", "expected"),
    [
        (59, {}, "⧗ cache <1m"),
        (-1, {}, "⧗ cache cold"),
        (999, {"warm": False}, "⧗ cache cold"),
        (0, {"caching_observed": False}, "Concise"),
    ],
)
def test_the_cache(draw, payload, left, changes, expected):
    payload["prompt_cache"].update(changes, expires_at=time.time() + left)
    assert draw()[0].split(" │ ")[0] == expected


def test_names_stay_apart_and_harmless(draw, log):
    log.skill("a:tdd", "four")
    log.skill("b:tdd", "four")
    log.hook("# \x07Long " + "very " * 30)
    assert draw()[1] == "loaded: a:tdd 1  b:tdd 1  long-very-very-ver…·hook 40"


def test_another_status_line_comes_first(draw):
    assert draw("--below", "grep -o 'Opus 5.6' | tr -d '\\n'")[0] == "Opus 5.6"
    assert draw("--below", "echo oops >&2; exit 3")[0].startswith("⧗ cache")


def test_a_bad_payload_is_named(plugin):
    done = plugin.run("statusline", stdin="{")
    assert (done.status, done.stdout) == (1, "")
    assert "stdin is not a status line payload" in done.stderr


@pytest.fixture
def settings(plugin):
    (plugin.home / ".claude").mkdir()
    return plugin.home / ".claude" / "settings.json"


def run_installed(plugin, settings, payload):
    command = json.loads(settings.read_text())["statusLine"]["command"]
    env = {**plugin.env, "NO_COLOR": "1"}
    return subprocess.check_output(command, shell=True, input=json.dumps(payload), env=env, text=True)


def test_the_installed_line_outlives_the_plugin(plugin, settings, payload):
    assert plugin.run("statusline", "--install").status == 0
    assert json.loads(settings.read_text())["statusLine"]["refreshInterval"] == 13
    shutil.rmtree(plugin.root)
    assert run_installed(plugin, settings, payload) == "⧗ cache 42m │ Concise │ ctx 62% → /handoff\n"


@pytest.mark.parametrize("more", [{}, {"padding": 2, "refreshInterval": 15}])
def test_install_keeps_the_users_line_and_uninstall_puts_it_back(plugin, settings, payload, more):
    before = {"model": "opus", "statusLine": {"type": "command", "command": 'echo "it\'s $((1+1))"', **more}}
    settings.write_text(json.dumps(before))
    for _ in range(2):
        assert plugin.run("statusline", "--install").status == 0
    assert run_installed(plugin, settings, payload) == "it's 2\n⧗ cache 42m │ Concise │ ctx 62% → /handoff\n"
    assert plugin.run("statusline", "--uninstall").status == 0
    assert json.loads(settings.read_text()) == before


def test_uninstall_removes_only_our_line(plugin, settings):
    plugin.run("statusline", "--install")
    plugin.run("statusline", "--uninstall")
    assert json.loads(settings.read_text()) == {}
    settings.write_text(text := '{"statusLine": {"type": "command", "command": "date"}}')
    assert "has no status line of hookkit's" in plugin.run("statusline", "--uninstall").stdout
    assert settings.read_text() == text


@pytest.mark.parametrize("text", ['{"model": ', '{"statusLine": {"type": "static", "text": "hi"}}'])
def test_settings_that_cannot_be_kept_are_left_alone(plugin, settings, text):
    settings.write_text(text)
    done = plugin.run("statusline", "--install")
    assert (done.status, settings.read_text()) == (1, text)
    assert str(settings) in done.stderr
