import shutil

import pytest

from tests.harness.plugin import DATA

RULES = """
[[rule]]
id = "push"
on = "PreToolUse"
if.command = "git push"
deny = "No."
[[rule]]
id = "look"
on = "PreToolUse"
if.command = "ls"
allow = true
[[rule]]
id = "drop"
on = "PreToolUse"
if.command = "dropdb"
ask = "Sure?"
"""


def calls(report):
    return {rule["rule"]: rule["calls"] for rule in report["rules"]}


def test_it_counts_each_rule_and_names_the_idle_and_the_approved(team):
    team.scope("project", RULES)
    team.record("one", ["git push", "echo git push", "ls", "ls; git push -f", "ls; make"])
    team.record("two", ["cd api && git push"], day="2026-03-02")
    report = team.run("replay", "--json").reply
    assert (report["sessions"], report["tool_calls"], report["prompts"]) == (2, 6, 2)
    assert calls(report) == {"push": 3, "look": 2}  # As in a real call, no `allow` is tried after a denial.
    assert report["never_fired"] == [{"source": "project", "rule": "drop"}]
    assert [example["text"] for example in report["approved"]["examples"]] == ["Bash ls"]
    assert "push [project]  3 calls in 2 sessions: deny" in team.run("replay").stdout


def test_another_scopes_denial_cancels_an_approval(team):
    team.scope("project", RULES)
    team.scope("user", RULES.replace("git push", "ls /"))
    team.record("one", ["ls /", "ls"])
    assert team.run("replay", "--json").reply["approved"]["calls"] == 1


def test_since_and_rule_select(team):
    team.scope("project", RULES)
    team.record("one", ["git push", "ls"])
    team.record("two", ["git push", "ls"], day="2026-03-09")
    report = team.run("replay", "--json", "--since", "2026-03-05", "--rule", "p*").reply
    assert (calls(report), report["never_fired"], report["sessions"]) == ({"push": 1}, [], 1)
    assert "did you mean `push`" in team.run("replay", "--rule", "psuh").stderr
    assert "not an age" in team.run("replay", "--since", "yesterday").stderr


def test_it_takes_subfolders_and_worktrees_but_no_neighbour(team):
    team.scope("project", RULES.replace('command = "git push"', 'writes = "db/**"'))
    team.git("commit", "-qm", "First", "--allow-empty")
    team.git("worktree", "add", "-q", "../elsewhere")
    folders = {
        "project/db": "x",
        "project/.claude/worktrees/gone": "db/x",
        "elsewhere": "db/x",
        "project-b": "db/x",
    }
    for number, (folder, path) in enumerate(folders.items()):
        team.record(f"s{number}", [f"touch {path}"], team.project.parent / folder)
    report = team.run("replay", "--json").reply
    assert (report["sessions"], calls(report)) == (3, {"push": 3})


def test_a_forks_copied_calls_count_once(team):
    team.scope("project", RULES)
    team.record("one", ["git push"])
    team.record("fork", ["git push", "git push -f"])
    assert calls(team.run("replay", "--json").reply) == {"push": 2}


def test_the_branch_is_that_of_the_time(team):
    team.scope("project", RULES.replace('deny = "No."', 'if.branch = "release"\ndeny = "No."'))
    team.record("one", ["git push"], branch="release")
    team.record("two", ["git push"], day="2026-03-02")
    assert calls(team.run("replay", "--json").reply) == {"push": 1}


def test_examples_are_redacted_plain_and_show_the_match(team):
    team.scope("project", RULES)
    token = "ghp_" + "a1B2" * 9
    team.record(
        "one",
        [f"git push https://me:{token}@example.com '\x1b[2J'", "echo long; " * 40 + "git push up"],
    )
    shown = team.run("replay").stdout
    assert "[redacted]" in shown and "git push up" in shown
    assert token not in shown + team.run("replay", "--json").stdout and "\x1b" not in shown


def test_a_recorded_session_with_state_and_no_side_effects(plugin):
    plugin.rules("""
[[rule]]
id = "edited"
on = "PostToolUse"
if.writes = "*.py"
set.dirty = true
log = { file = "{{ plugin }}/log", line = "x" }
[[rule]]
id = "check"
on = "Stop"
if.state.dirty = true
unless.stop_hook_active = true
run = ["touch", "{{ plugin }}/ran"]
failed.deny = "No."
[[rule]]
id = "after-push"
on = ["PostToolUse", "PostToolUseFailure"]
if.command = "git push"
context = "Pushed."
[[rule]]
id = "asked"
on = "UserPromptSubmit"
context = "Hello."
[[rule]]
id = "full"
on = "Stop"
if.session.context_tokens = { above = 5 }
tell = "Full."
[[rule]]
id = "compact"
on = "PreCompact"
context = "Keep it."
""")
    shutil.copy(DATA / "payloads/transcript.jsonl", plugin.project / "a.jsonl")
    before = [path for path in plugin.root.parent.rglob("*") if path.is_file()]
    report = plugin.run("replay", plugin.project, "--json").reply
    assert calls(report) == {"edited": 1, "check": 1, "asked": 1}
    assert [rule["rule"] for rule in report["never_fired"]] == ["after-push"]
    assert {doubt["rule"] for doubt in report["not_judged"]} == {"check", "full", "compact"}
    assert [path for path in plugin.root.parent.rglob("*") if path.is_file()] == before


def test_subagents_long_rows_and_damage(team):
    team.scope("project", RULES)
    path = team.record("one", ["echo " + "x" * 400_000 + "; git push"])
    (path.parent / "one/subagents").mkdir(parents=True)
    team.record("agent-a", ["git push"]).rename(path.parent / "one/subagents/agent-a.jsonl")
    with path.open("ab") as file:
        file.write(
            b'\xff\n[]\n{"type":"assistant","cwd":"/","message":{"content":[{"type":"tool_use"}]}}\n{"type":"assi'
        )
    for sources in ([], [path], [path.parent, path]):
        report = team.run("replay", "--json", *sources).reply
        assert (report["sessions"], calls(report)) == (1, {"push": 2})


@pytest.mark.parametrize(
    ("sources", "cause"), [([], "no Claude Code session"), (["x"], "no file or folder x")]
)
def test_nothing_to_replay_is_an_error(team, sources, cause):
    team.scope("project", RULES)
    result = team.run("replay", *sources)
    assert result.status == 1 and cause in result.stderr
