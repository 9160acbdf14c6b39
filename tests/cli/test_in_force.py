"""`explain`, `list` and `log` over every scope and enabled plugin."""

import json
import shutil

import pytest


def rule(name, command, action='deny = "No."'):
    return f'[[rule]]\nid = "{name}"\non = "PreToolUse"\nif.command = "{command}"\n{action}\n'


def install(team, is_enabled=True):
    team.plugin.rules(rule("from-plugin", "dropdb")).run("sync")
    records = team.home / ".claude/plugins"
    records.mkdir(parents=True)
    copy = {"scope": "user", "installPath": str(team.plugin.root)}
    (records / "installed_plugins.json").write_text(json.dumps({"plugins": {"demo@market": [copy]}}))
    path = team.project / ".claude/settings.json"
    path.write_text(
        json.dumps({**json.loads(path.read_text()), "enabledPlugins": {"demo@market": is_enabled}})
    )


def test_explain_gives_the_strongest_decision_of_any_scope(team):
    team.scope("project", rule("easy", "git push", "allow = true"))
    team.scope("user", rule("mine", "git push"))
    (team.project / "src").mkdir()
    assert team.run("explain", "git push", "--json", cwd=team.project / "src").reply["decision"] == "deny"
    shown = team.run("explain", "git push").stdout
    assert "[user] mine (rules.toml:1) matches: deny" in shown and "[project] easy" in shown
    assert team.run("explain", "git push", "--json", "--rules", ".").reply["decision"] == "allow"


def test_a_payload_on_stdin_reaches_each_scope(team):
    team.scope("local", rule("a", "ls"))
    team.scope("user", rule("b", "ls"))
    payload = json.dumps(team.plugin.payload("PreToolUse", tool_input={"command": "ls"}))
    assert [one["matched"] for one in team.run("explain", "-", "--json", stdin=payload).reply["rules"]] == [
        True
    ] * 2


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_plugin_counts_while_it_is_enabled(team, is_enabled):
    team.scope("project", rule("push", "git push"))
    install(team, is_enabled)
    assert team.run("explain", "dropdb x", "--json").reply["decision"] == ("deny" if is_enabled else None)
    listing = team.run("list", "--json").reply
    assert [one["source"] for one in (listing, *listing["other_rules"])] == ["project", "demo"][
        : 1 + is_enabled
    ]
    assert listing["other_hooks"] == []


def test_an_uninstalled_scope_is_not_in_force_and_a_broken_one_is_named(team):
    team.scope("project", rule("push", "git push"))
    folder = team.scope("user", rule("mine", "ls"))
    (folder / "rules.toml").write_text("[[rule")
    result = team.run("list")
    assert "push" in result.stdout and "left out user" in result.stderr
    team.run("uninstall", "--scope", "user")
    assert team.run("list").stderr == ""


def test_worktrees_share_a_log_that_outlives_them_and_has_a_name(team):
    folder = team.scope("project", rule("push", "git push") + rule("idle", "dropdb"))
    team.git("add", ".")
    team.git("commit", "-qm", "Rules")
    team.git("worktree", "add", "-q", "../tree")
    tree = team.project.parent / "tree"
    assert team.fire(tree / ".claude/hookkit", "git push").decision == "deny"
    team.fire(folder, "git push", "s2")
    assert team.run("log", cwd=tree).stdout.count("push  deny") == 2
    team.git("worktree", "remove", "--force", tree)
    summary = team.run("log", "--summary").stdout
    assert (
        "push [project]  2 calls in 2 sessions: deny" in summary
        and "Never fired\n  [project] idle" in summary
    )
    assert team.run("log", "--all", cwd=team.home).stdout.count("[project:project]") == 2


def test_a_journal_with_no_label_is_named_from_the_hosts_projects(team):
    team.fire(team.scope("local", rule("push", "git push")), "git push")
    (label,) = team.home.glob(".local/state/hookkit/rules/*/name")
    label.unlink()
    assert "[unknown rules]" in team.run("log", "--all", cwd=team.home).stdout
    (team.home / ".claude.json").write_text(json.dumps({"projects": {str(team.project): {}}}))
    assert "[project:local]" in team.run("log", "--all", cwd=team.home).stdout


def test_a_worktrees_own_older_journal_is_still_read(team):
    folder = team.scope("project", rule("push", "git push"))
    team.git("add", ".")
    team.git("commit", "-qm", "Rules")
    tree = team.project.parent / "tree"
    shutil.copytree(team.project / ".claude", tree / ".claude")
    team.fire(tree / ".claude/hookkit", "git push")  # Not yet a worktree, so it logs apart.
    shutil.rmtree(tree)
    team.git("worktree", "add", "-q", tree)
    team.fire(folder, "git push")
    assert team.run("log", "--summary", "--json").reply["rules"][0]["calls"] == 2


def test_the_log_selects_by_rule_and_time(team):
    folder = team.scope("project", rule("push", "git push") + rule("drop", "dropdb"))
    team.fire(folder, "git push; dropdb x")
    assert team.run("log", "--rule", "drop", "--since", "1h").stdout.count("deny") == 1
    assert team.run("log", "--summary", "--json", "--since", "2999-01-01").reply["rules"] == []


def test_the_summary_counts_an_approval_once_and_only_if_it_was_whole(team):
    folder = team.scope("project", rule("a", "ls", "allow = true") + rule("b", "pwd", "allow = true"))
    team.fire(folder, "ls; pwd")
    team.fire(folder, "ls; make")
    assert team.run("log", "--summary", "--json").reply["approved"]["calls"] == 1
