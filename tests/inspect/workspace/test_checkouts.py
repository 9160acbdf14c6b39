"""Rules hold in every checkout of the repository, and start at their scope's own project."""

import json

import pytest

from tests.inspect.commands.test_rules import make, rule
from tests.inspect.workspace.repositories import git, repository

FROZEN = rule('if.writes = "migrations/**"', 'unless.writes = "migrations/README.md"', 'deny = "frozen"')


def write(plugin, path, cwd):
    return plugin.tool("Write", {"file_path": str(path), "content": ""}, cwd=str(cwd))


@pytest.fixture(params=[".claude/worktrees/w", "../outside"])
def tree(plugin, request):
    git(repository(plugin.project), "worktree", "add", request.param)
    return (plugin.project / request.param).resolve()


def test_a_relative_pattern_holds_in_every_checkout(plugin, tree):
    plugin.rules(FROZEN + rule("if.writes = ['{{ project }}/gen', { regex = '^lib/' }]", 'deny = "made"'))
    for cwd in (plugin.project, tree):
        for root in (plugin.project, tree):
            assert write(plugin, root / "migrations/1.sql", cwd).reason == "frozen"
            assert (
                write(plugin, root / "gen/a", cwd).reason
                == write(plugin, root / "lib/a", cwd).reason
                == "made"
            )
            assert write(plugin, root / "migrations/README.md", cwd).silent
            assert write(plugin, root / "src/migrations/1.sql", cwd).silent
    assert plugin.bash(f"cd {tree} && touch migrations/1.sql").reason == "frozen"
    other = repository(plugin.home / "other")
    assert write(plugin, other / "migrations/1.sql", other).silent


def test_run_exists_and_project_follow_the_checkout_in_use(plugin, tree):
    make(tree, "src/only-here")
    plugin.rules(
        '[[rule]]\non = "Stop"\nif.exists = "src/only-here"\nrun = ["pwd"]\n'
        'passed.tell = "{{ project }} {{ output }}"\nlog = { file = "kept.log", line = "x" }\n'
    )
    assert plugin.fire("Stop").silent
    assert f"{tree} {tree}" in plugin.fire("Stop", cwd=str(tree / "src")).told
    assert (plugin.project / "kept.log").exists()


def test_the_guard_keeps_each_checkout(plugin, tree):
    plugin.rules('include = ["hookkit:guard"]')
    for line in ("rm -rf *", "rm -rf .", "rm -rf .git", f"rm -rf {plugin.project}"):
        assert "whole project" in plugin.bash(line, cwd=str(tree)).reason, line
    for line in (f"cd {tree} && rm -rf *", f"rm -rf {tree}/*", f"rm -rf {tree}"):
        assert "whole project" in plugin.bash(line).reason, line
    assert plugin.bash("rm -rf build", cwd=str(tree)).silent


def test_a_program_of_the_project_is_known_in_every_checkout(plugin, tree):
    plugin.rules(
        rule('if.command = "./bin/ship"', 'deny = "no"') + rule('if.command = "./bin/t"', "allow = true")
    )
    assert (
        plugin.bash(f"{tree}/bin/ship").decision == plugin.bash("bin/ship", cwd=str(tree)).decision == "deny"
    )
    assert plugin.bash("bin/t", cwd=str(tree)).decision == "allow"
    assert plugin.bash(f"{tree}/bin/t").silent


def test_approvals_and_exceptions_stay_out_of_checkouts_that_are_not_in_use(plugin, tree):
    plugin.rules(rule('if.writes = "src/**"', "allow = true"))
    assert write(plugin, tree / "src/a", tree).decision == "allow"
    assert write(plugin, tree / "src/a", plugin.project).silent
    plugin.rules(rule("if.writes = true", 'unless.writes = "src/**"', 'deny = "no"'))
    assert write(plugin, tree / "src/a", tree).silent
    assert write(plugin, tree / "src/a", plugin.project).decision == "deny"


def test_the_folders_around_a_worktree_count_only_for_a_pattern_about_them(plugin):
    git(repository(plugin.project), "worktree", "add", ".claude/worktrees/w")
    tree = plugin.project / ".claude/worktrees/w"
    plugin.rules(rule('if.writes = ".claude/**"', 'deny = "no"'))
    assert write(plugin, tree / "a", tree).silent
    assert write(plugin, tree / ".claude/settings.json", tree).decision == "deny"
    plugin.rules(rule("if.writes = true", 'unless.writes = ".claude/worktrees"', 'deny = "no"'))
    assert write(plugin, tree / "a", tree).silent
    assert write(plugin, plugin.project / "a", tree).decision == "deny"


def test_a_project_that_is_a_subfolder(plugin, tree):
    for root in (plugin.project, tree):
        make(root, "api/a")
    plugin.env["CLAUDE_PROJECT_DIR"] = str(plugin.project / "api")
    plugin.rules(FROZEN + '[[rule]]\non = "Stop"\ntell = "{{ project }}"')
    assert write(plugin, tree / "api/migrations/1.sql", tree).reason == "frozen"
    assert write(plugin, tree / "migrations/1.sql", tree).silent
    assert plugin.fire("Stop", cwd=str(tree)).told.endswith(f"{tree}/api")


def test_a_submodule_is_no_checkout_of_what_holds_it(plugin, tree):
    for root in (plugin.project, tree):
        git(root, "submodule", "add", repository(plugin.home / "lib"), "lib")
    plugin.rules(FROZEN + rule('if.writes = "lib/api.h"', 'deny = "header"'))
    assert write(plugin, tree / "lib/migrations/1.sql", tree / "lib").silent
    assert write(plugin, tree / "lib/api.h", tree / "lib").reason == "header"
    plugin.env["CLAUDE_PROJECT_DIR"] = str(plugin.project / "lib")
    assert write(plugin, tree / "lib/migrations/1.sql", tree).reason == "frozen"


@pytest.mark.parametrize(
    ("scope", "frozen"),
    [
        ("project/.claude/hookkit.local", "."),
        ("project/.claude/hookkit", "."),
        ("home/.claude/hookkit", "api"),
    ],
)
def test_patterns_start_at_the_scopes_own_project(plugin, scope, frozen):
    rules = plugin.write(f"../{scope}/rules.toml", FROZEN)
    make(started := plugin.project / "api", "a")
    for folder in (".", "api"):
        path = str(plugin.project / folder / "migrations/1.sql")
        payload = plugin.payload("PreToolUse-Write", cwd=str(started), tool_input={"file_path": path})
        env = {"CLAUDE_PROJECT_DIR": str(started)}
        result = plugin.run("PreToolUse", "--rules", rules, stdin=json.dumps(payload), env=env)
        assert (result.decision == "deny") == (folder == frozen)
