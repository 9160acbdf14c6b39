import json
import shlex
import subprocess

import pytest

THEIRS = (
    '\ufeff{\r\n    "permissions": {"allow": ["Read", "caf\\u00e9 é"]},\r\n    "hooks": {\r\n'
    '        "PreToolUse": [\r\n            {"hooks": [{"type": "command", "command": "x"}]}\r\n        ]\r\n'
    '    },\r\n    "n": 1e3\r\n}'
).encode()


def guard(folder):
    folder.mkdir(parents=True)
    (folder / "rules.toml").write_text('[[rule]]\non = "PreToolUse"\nif.command = "git push"\ndeny = "no"\n')


def places(plugin, scope):
    root = (plugin.home if scope == "user" else plugin.project) / ".claude"
    local = ".local" if scope == "local" else ""
    root.mkdir(exist_ok=True)
    return root / f"settings{local}.json", root / f"hookkit{local}"


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_init_sync_check_and_uninstall(plugin, scope):
    settings, folder = places(plugin, scope)
    real = plugin.home / "dotfile.json"
    real.write_bytes(THEIRS)
    real.chmod(0o640)
    settings.symlink_to(real)
    own = {"executable": folder / "hookkit"}
    guard(folder)
    for _ in range(2):
        assert plugin.run("init", "--scope", scope).status == 0
    theirs, ours = json.loads(real.read_bytes())["hooks"]["PreToolUse"]
    assert theirs["hooks"][0]["command"] == "x"
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push -f"}))
    assert plugin.run("-c", ours["hooks"][0]["command"], executable="sh", stdin=payload).decision == "deny"

    rules = '[[rule]]\non = "PostToolUse"\ncontext = "hi"\n'
    (folder / "rules.toml").write_text(rules)
    assert "PostToolUse is not wired" in plugin.run("check", **own).stderr
    assert plugin.run("sync", **own).status == 0
    assert plugin.run("check", "--strict", **own).status == 0

    assert plugin.run("uninstall", **own).status == 0
    assert (real.read_bytes(), real.stat().st_mode & 0o777, settings.is_symlink()) == (THEIRS, 0o640, True)
    assert (folder / "rules.toml").read_text() == rules
    assert not (folder.parent / "skills").exists()


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_settings_that_do_not_parse_are_untouched(plugin, command):
    settings, folder = places(plugin, "project")
    settings.write_text("{\n// mine\n}")
    result = plugin.run(command, "--scope", "project")
    assert result.status == 1
    assert ".claude/settings.json:2: not valid JSON" in result.stderr
    assert (settings.read_text(), folder.exists()) == ("{\n// mine\n}", False)


def test_the_local_scope_stays_out_of_git(plugin):
    plugin.run("init", "-q", executable="git")
    assert plugin.run("init", "--scope", "local").status == 0
    assert plugin.run("status", "--porcelain", executable="git").silent


def test_a_config_folder_with_an_odd_name(plugin):
    config = plugin.project / 'a "b" $c `d` é'
    guard(config / "hookkit")
    assert plugin.run("init", "--scope", "user", env={"CLAUDE_CONFIG_DIR": str(config)}).status == 0
    command = json.loads((config / "settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0][
        "command"
    ]
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push -f"}))
    done = subprocess.run(command, shell=True, input=payload, env=plugin.env, text=True, capture_output=True)
    assert '"deny"' in done.stdout
    assert plugin.run("check", executable=config / "hookkit/hookkit").status == 0


def test_uninstall_does_not_guess(plugin):
    for scope in ("project", "local"):
        plugin.run("init", "--scope", scope)
    assert "say which settings" in plugin.run("uninstall").stderr
    plugin.run("uninstall", "--scope", "local")
    assert "took hookkit out of .claude/settings.json" in plugin.run("uninstall").stdout


def test_a_folder_that_is_merely_called_hookkit_is_no_scope(plugin):
    (plugin.project / "hookkit/hookkit").mkdir(parents=True)
    (plugin.project / "hookkit/rules.toml").write_text('[[rule]]\non = "Stop"\ntell = "x"\n')
    assert "no hook reads" in plugin.run("sync", "hookkit").stderr
    assert not (plugin.project / "settings.json").exists()


def test_no_command_guesses_between_project_and_local_rules(plugin, bundle):
    for scope in ("project", "local"):
        plugin.run("init", "--scope", scope)
    private = "---\nevent: bash\npattern: ls\n---\nPrivate."
    (plugin.project / ".claude/hookify.mine.local.md").write_text(private)
    for command in ("import", "test", "sync"):
        result = plugin.run(command, executable=bundle)
        assert result.status == 1
        assert "`--rules .claude/hookkit` or `--rules .claude/hookkit.local`" in result.stderr
    assert "Private" not in (plugin.project / ".claude/hookkit/rules.toml").read_text()

    listing = plugin.run("list", "--json", "--rules", ".claude/hookkit.local", executable=bundle).reply
    assert {hook["scope"] for hook in listing["other_hooks"]} == {"project"}


def test_with_only_user_rules_the_error_points_to_them(plugin, bundle):
    plugin.run("init", "--scope", "user")
    folder = shlex.quote(str(plugin.home / ".claude/hookkit"))
    assert f"`--rules {folder}`" in plugin.run("test", executable=bundle).stderr
