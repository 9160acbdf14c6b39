import json
import os

import pytest

from tests.harness.plugin import PYTHON


@pytest.fixture
def doctor(plugin):
    """Runs with a PATH that holds Python and the given stubs, and nothing else."""
    folder = plugin.home / "bin"
    folder.mkdir()
    os.symlink(PYTHON, folder / "python3")
    plugin.rules('[[rule]]\non = "Stop"\nexit = true\n').run("sync")

    def run(env=None, **stubs):
        for name, output in stubs.items():
            (folder / name).write_text(f"#!/bin/sh\necho '{output}'\n")
            (folder / name).chmod(0o755)
        result = plugin.run("doctor", "--json", env={"PATH": str(folder), **(env or {})})
        problems = [one for one in json.loads(result.stdout)["checks"] if one["status"] != "ok"]
        assert all(one["remedy"] for one in problems)
        return result.status, {one["subject"]: one["text"] for one in problems}

    return run


def test_a_sound_machine(doctor):
    assert doctor(claude="2.10.1 (Claude Code)", tmux="tmux 3.3a") == (0, {})


def test_missing_programs(doctor):
    assert doctor() == (
        0,
        {"claude": "`claude --version` does not run", "tmux": "not found, and the rules use `exit`"},
    )


def test_an_old_tmux(doctor, plugin):
    plugin.rules('[[rule]]\non = "Stop"\nkeys = "Up"\n').run("sync")
    problems = {"tmux": "3.0a is too old, and the rules use `keys`"}
    assert doctor(claude="2.10.1", tmux="tmux 3.0a") == (1, problems)


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_every_wired_scope_is_examined(doctor, plugin, scope):
    plugin.run("init", "--scope", scope)
    (rules,) = plugin.home.parent.glob("*/.claude/hookkit*/rules.toml")
    rules.write_text("rules = 1")
    status, problems = doctor(claude="2.10.1", tmux="tmux 3.3a")
    assert status == 1
    assert f"{rules.parent.name}/rules.toml:1: " in problems["rules"]


@pytest.mark.parametrize(("version", "expected"), [("2.1.99", 1), ("2.1.127", 1), ("2.1.128", 0)])
def test_an_old_host_warns_and_an_unsupported_one_fails(doctor, version, expected):
    status, problems = doctor(claude=f"{version} (Claude Code)", tmux="tmux 3.3a")
    assert (status, problems["claude"].split()[0]) == (expected, version)


def test_wiring_settings_and_folders(doctor, plugin):
    plugin.write("hooks/hooks.json", "{}")
    (plugin.project / ".claude").mkdir()
    (plugin.project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    status, problems = doctor(env={"XDG_CACHE_HOME": "/dev/null/x"})
    assert status == 1
    assert "is not wired" in problems["rules"]
    assert problems["settings"] == ".claude/settings.json turns every hook off"
    assert "every call is slow" in problems["cache"]
