import json
import tomllib

import pytest

DENIAL = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Mine."}


def command(line, **more):
    return {"type": "command", "command": line, **more}


def settings_with(team, hooks):
    folder = team.scope("project", "")
    path = team.project / ".claude/settings.json"
    data = json.loads(path.read_text())
    for event, groups in hooks.items():
        data["hooks"].setdefault(event, []).extend(groups)
    path.write_text(json.dumps({"model": "opus", **data}, indent=2))
    return folder, path


def test_a_plugins_hook_becomes_a_rule_that_relays_its_denial(plugin):
    script = f"#!/bin/sh\ngrep -q push && echo '{json.dumps({'hookSpecificOutput': DENIAL})}'\nexit 0\n"
    plugin.write("scripts/no-push.sh", script).chmod(0o755)
    group = {"matcher": "Bash", "hooks": [command('"${CLAUDE_PLUGIN_ROOT}"/scripts/no-push.sh')]}
    path = plugin.rules("").write("hooks/hooks.json", json.dumps({"hooks": {"PreToolUse": [group]}}))
    result = plugin.run("import", path)
    assert result.status == 0 and "added hooks/no-push" in result.stdout
    assert "no-push" not in path.read_text() and plugin.run("check").status == 0
    env = {"CLAUDE_PLUGIN_ROOT": str(plugin.root)}
    denied = plugin.bash("git push", env=env)
    assert denied.decision == "deny" and "Mine." in denied.reason
    assert plugin.bash("ls", env=env).silent and plugin.tool("Grep", {"pattern": "push"}, env=env).silent


@pytest.mark.parametrize(
    ("event", "matcher", "condition"),
    [
        ("PostToolUse", "Edit, Write", {"tool": "Edit|Write"}),
        ("PreToolUse", "mcp__db__.*", {"tool": {"regex": "mcp__db__.*"}}),
        ("SessionStart", "startup|clear", {"source": ["startup", "clear"]}),
        ("Notification", "idle_prompt", {"notification_type": "idle_prompt"}),
        ("Stop", "ignored", None),
    ],
)
def test_a_matcher_becomes_a_condition(team, event, matcher, condition):
    _, path = settings_with(team, {event: [{"matcher": matcher, "hooks": [command("true", timeout=5)]}]})
    before = path.read_text()
    (rule,) = tomllib.loads(team.run("import", path, "--print").stdout)["rule"]
    assert (rule.get("if"), rule["timeout"], path.read_text()) == (condition, 5, before)


def test_what_a_rule_cannot_do_stays_where_it_is(team):
    kept = [{"type": "prompt", "prompt": "Done?"}, command("slow", **{"async": True})]
    folder, path = settings_with(team, {"Stop": [{"hooks": [command("make a"), *kept, command("make b")]}]})
    for _ in range(2):
        result = team.run("import", path)
        assert result.status == 1 and result.stderr.count("left as it is") == 2
        data = json.loads(path.read_text())
        assert (data["model"], data["hooks"]["Stop"][0]) == ("opus", {"hooks": kept})
        rules = tomllib.loads((folder / "rules.toml").read_text())["rule"]
        assert [rule["id"] for rule in rules] == ["hooks/make", "hooks/make-2"]


def test_braces_and_quotes_reach_the_shell_as_they_were(team):
    line = "echo '{{.Names}}' \"a\\\\b\" é >&2; exit 2"
    folder, path = settings_with(team, {"PreToolUse": [{"hooks": [command(line)]}]})
    team.run("import", path)
    payload = json.dumps(team.plugin.payload("PreToolUse"))
    result = team.plugin.run("PreToolUse", stdin=payload, executable=folder / "hookkit")
    assert result.decision == "deny" and "{{.Names}} a" in result.reason and "é" in result.reason


def test_an_interrupted_import_is_finished_by_running_it_again(team):
    folder, path = settings_with(team, {"Stop": [{"hooks": [command("make a")]}]})
    (folder / "rules.toml").write_text(team.run("import", path, "--print").stdout)
    assert "kept hooks/make" in team.run("import", path).stdout
    assert "make a" not in path.read_text() and "Stop" in json.loads(path.read_text())["hooks"]


def test_a_users_hooks_do_not_join_the_projects_rules(team):
    team.scope("project", "")
    path = team.home / ".claude/settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [command("say done")]}]}}))
    assert "`hookkit init --scope user` first" in team.run("import", path).stderr
    assert "say done" in path.read_text()


def test_a_loose_file_joins_the_rules_at_hand_but_for_what_needs_a_plugin(team):
    folder = team.scope("project", "")
    hooks = [command("make"), command("${CLAUDE_PLUGIN_ROOT}/a.sh")]
    (team.project / "hooks.json").write_text(json.dumps({"hooks": {"Stop": [{"hooks": hooks}]}}))
    assert "through its plugin" in team.run("import", "hooks.json").stderr
    assert [rule["id"] for rule in tomllib.loads((folder / "rules.toml").read_text())["rule"]] == [
        "hooks/make"
    ]
    assert json.loads((team.project / "hooks.json").read_text())["hooks"]["Stop"] == [{"hooks": hooks[1:]}]


def test_a_hook_with_arguments_gets_no_shell(team):
    _, path = settings_with(
        team, {"Stop": [{"hooks": [command("node", args=["${CLAUDE_PROJECT_DIR}/a b.js"])]}]}
    )
    team.run("import", path)
    story = team.run("explain", "Stop", "--json", env={"CLAUDE_PROJECT_DIR": None}).reply
    assert story["effects"] == [{"action": "run", "value": ["node", f"{team.project}/a b.js"]}]
