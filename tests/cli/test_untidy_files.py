"""`import`, `settings`, `explain`, `log` and `replay` on files as people have them."""

import json

import pytest

from hookkit.model import pass_prompt
from hookkit.system import json_text
from tests.cli.test_import_hooks import command, settings_with
from tests.cli.test_in_force import rule


def test_import_takes_out_only_what_it_carried(team):
    others = [command("in no group"), {"matcher": "later", "hooks": []}]
    others.append({"matcher": {"tools": ["Edit"]}, "hooks": [command("odd")]})
    folder, path = settings_with(team, {"PostToolUse": [{"hooks": [command("true")]}, *others]})
    assert "its `matcher` is not text" in team.run("import", path).stderr
    assert [
        group for group in json.loads(path.read_text())["hooks"]["PostToolUse"] if group in others
    ] == others
    assert "odd" not in (folder / "rules.toml").read_text()


@pytest.mark.parametrize("switch", ['mode."*" = "trial"', 'off = ["*"]'])
def test_import_leaves_a_hook_whose_rule_would_not_run(team, switch):
    folder, path = settings_with(team, {"PreToolUse": [{"hooks": [command("./guard.sh")]}]})
    rules = folder / "rules.toml"
    rules.write_text(f"{switch}\n{rule('a', 'npm')}")
    result = team.run("import", path)
    assert result.status == 1 and "off or on trial" in result.stderr and "guard.sh" in path.read_text()
    rules.write_text(rules.read_text().removeprefix(switch))
    assert team.run("import", path).status == 0 and "guard.sh" not in path.read_text()


def test_import_carries_no_secret_into_shared_rules(team):
    rules = team.scope("project", "") / "rules.toml"
    local = team.project / ".claude/settings.local.json"
    hooks = [command("SLACK_TOKEN=k8Jd72Hs0Pq91Lm3Zx55Tt ./notify.sh"), command("./lint.sh")]
    local.write_text(json.dumps({"hooks": {"Stop": [{"hooks": hooks}]}}))
    result = team.run("import", local, "--rules", rules)
    assert result.status == 1 and "k8Jd" not in rules.read_text() + result.stdout + result.stderr
    assert "k8Jd" in local.read_text() and "lint.sh" in rules.read_text()


def test_import_follows_a_tool_that_the_host_renamed(team):
    _, path = settings_with(team, {"PreToolUse": [{"matcher": "Task|Bash", "hooks": [command("true")]}]})
    assert 'if.tool = "Agent|Bash"' in team.run("import", path, "--print").stdout


def test_a_move_writes_through_a_link_to_a_file_that_is_yet_to_be(team):
    settings_with(team, {})
    link = team.home / ".claude/settings.json"
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(team.home / "dotfiles.json")
    team.run("settings", "move", "model", "--from", "project", "--to", "user")
    assert link.is_symlink() and json.loads(link.read_text()) == {"model": "opus"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n "a": 1,\n "b": 2,\n\n "c": 3,\n "d": 4\n}', '{\n "b": 2,\n\n "c": 3,\n "d": 4\n}'),
        ('{\r\n "a": 1,\r\n\r\n "b": 2\r\n}', '{\r\n "a": 1,\r\n\r\n "b": 2,\r\n "é": 3\r\n}'),
        ("[\n 1, 2,\n 3, 4,\n\n 5\n]", "[\n 1, 2,\n 4,\n\n 5\n]"),
        ("[1, 1,\n 2]", "[1, 1]"),
    ],
)
def test_the_entries_that_stay_keep_their_lines(before, after):
    assert json_text.rewritten(before, json.loads(after)) == after


def test_explain_goes_by_the_settings(team):
    team.scope("project", rule("a", "npm"))
    local = team.project / ".claude/settings.local.json"
    local.write_text('{"env": {"HOOKKIT_OFF": "a"}}')
    assert team.run("explain", "npm i", "--json").reply["decision"] is None
    assert team.run("explain", "npm i", "--json", "--set", "env.HOOKKIT_OFF=b").reply["decision"] == "deny"
    local.write_text('{"disableAllHooks": true}')
    assert "no rule runs here" in team.run("explain", "npm i").stderr


def test_damage_in_the_log_costs_no_other_entry(plugin):
    plugin.rules(rule("a", "npm")).bash("npm i")
    (journal,) = plugin.home.parent.rglob("journal.jsonl")
    with journal.open("a") as file:
        file.write('{"time":1e99}\n{"time":1,"actions":5}\n{"version":1,"ti')
    plugin.bash("npm i")
    result = plugin.run("log")
    assert (result.status, result.stdout.count("deny")) == (0, 2)


def test_replay_reads_the_row_after_a_bom(plugin):
    row = {"type": "user", "message": {"role": "user", "content": "Hi"}, "cwd": str(plugin.project)}
    path = plugin.rules(rule("a", "npm")).write("past.jsonl", "")
    path.write_bytes(f"\ufeff{json.dumps(row)}\r\n".encode())
    assert plugin.run("replay", path, "--json").reply["prompts"] == 1


def test_a_pass_may_keep_its_quotes_or_a_full_stop():
    assert all(map(pass_prompt.is_one, ["`hookkit pass`", "Hookkit pass.", '"hookkit pass"']))
    assert not any(map(pass_prompt.is_one, ["hookkit pass?", "no hookkit pass"]))
