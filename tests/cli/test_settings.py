import json

import pytest

USER = """{
\t"model": "opus",
\t"enabledPlugins": {"lint@acme.io": true, "b@m": true},
\t"permissions": {
\t\t"allow": [
\t\t\t"Bash(npm test)",
\t\t\t"Read(./a.b)"
\t\t]
\t},
\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
\t"env": {"API_TOKEN": "k8Jd72Hs0Pq91Lm3Zx55Tt"},
\t"n": 1.50
}
"""
PROJECT = '\ufeff{\r\n  "model": "café",\r\n  "permissions": { "allow": ["Bash(ls)"] }\r\n}\r\n'


@pytest.fixture
def both(team):
    paths = [folder / ".claude/settings.json" for folder in (team.home, team.project)]
    for path, text in zip(paths, (USER, PROJECT), strict=True):
        path.parent.mkdir()
        path.write_bytes(text.encode())
    return paths


def carry(team, verb, key, origin="user", to="project"):
    return team.run("settings", verb, key, "--from", origin, "--to", to)


def test_each_setting_has_its_scope_and_no_secret_shows(team, both):
    assert team.run("settings").stdout.splitlines() == [
        "user     enabledPlugins.b@m = true",
        "user     enabledPlugins.lint@acme.io = true",
        'user     env.API_TOKEN = "[redacted]"',
        "user     hooks.Stop.1: say done",
        'project  model = "café"  (overrides user)',
        "user     n = 1.5",
        "user     permissions.allow.Bash(npm test)",
        "user     permissions.allow.Read(./a.b)",
        "project  permissions.allow.Bash(ls)",
    ]
    assert "k8Jd" not in team.run("settings", "--json").stdout


def test_all_covers_the_projects_that_the_host_knows(team, both):
    (team.home / ".claude.json").write_text(json.dumps({"projects": {str(team.project): {}, "/gone": {}}}))
    found = team.run("settings", "model", "--all", "--json", cwd=team.home).reply
    assert [(one["project"], one["value"]) for one in found] == [(None, "opus"), (str(team.project), "café")]


def test_a_move_changes_nothing_else(team, both):
    assert carry(team, "move", "permissions.allow.Read(./a.b)").status == 0
    assert both[0].read_text() == USER.replace(',\n\t\t\t"Read(./a.b)"', "")
    assert both[1].read_bytes().decode() == PROJECT.replace('(ls)"', '(ls)", "Read(./a.b)"')


def test_a_key_with_dots_and_a_hook(team, both):
    carry(team, "move", "enabledPlugins.lint@acme.io")
    carry(team, "copy", "hooks.Stop.1")
    user, project = (json.loads(path.read_text("utf-8-sig")) for path in both)
    assert (user["enabledPlugins"], project["enabledPlugins"]) == ({"b@m": True}, {"lint@acme.io": True})
    assert user["hooks"] == project["hooks"]


def test_an_interrupted_move_is_finished_by_running_it_again(team, both):
    carry(team, "copy", "permissions.allow")
    halfway = both[1].read_bytes()
    assert carry(team, "move", "permissions.allow").status == 0
    assert both[1].read_bytes() == halfway and "npm test" not in both[0].read_text()


def test_nothing_is_lost_if_the_target_cannot_be_written(team, both):
    (team.home / "other").mkdir()
    (team.home / "other/.claude").write_text("")
    assert carry(team, "move", "model", to="~/other").status == 1
    assert both[0].read_text() == USER


@pytest.mark.parametrize(
    ("key", "to", "cause"),
    [
        ("model", "project", "`model` has another value"),
        ("modle", "local", "did you mean `model`"),
        ("env", "project", "a secret"),
        ("model", "user", "the same file"),
        ("model", "projcet", "is not user, project or local"),
    ],
)
def test_a_refusal_changes_neither_file(team, both, key, to, cause):
    result = carry(team, "move", key, to=to)
    assert result.status == 1 and cause in result.stderr
    assert [path.read_bytes().decode() for path in both] == [USER, PROJECT]


def test_a_new_local_file_is_private_and_out_of_git(team, both):
    assert carry(team, "move", "env.API_TOKEN", to=f"{team.project}:local").status == 0
    local = team.project / ".claude/settings.local.json"
    assert "k8Jd" in local.read_text() and local.stat().st_mode & 0o077 == 0
    assert "local" not in team.git("status", "--porcelain", "-uall")


def test_hookkits_own_wiring_is_not_carried(team):
    team.scope("user", "")
    assert "hookkit init --scope project" in carry(team, "move", "hooks").stderr


def test_a_permission_that_would_name_another_file_stays(team, both):
    both[1].write_text('{"permissions": {"deny": ["Read(/secrets/**)", "Read(//etc/x)"]}}')
    refused = carry(team, "move", "permissions.deny", "project", "user")
    assert refused.status == 1 and "`Read(/secrets/**)` starts at" in refused.stderr
    assert both[0].read_text() == USER
    assert carry(team, "move", "permissions.deny.Read(//etc/x)", "project", "user").status == 0
    assert carry(team, "move", "permissions.deny", "project", "local").status == 0
