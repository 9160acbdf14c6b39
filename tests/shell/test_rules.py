"""Rules on commands, paths and branches, through the built bundle."""

import pytest

from tests.workspace.repositories import git, repository


def rule(*lines):
    return "\n".join(["[[rule]]", 'on = "PreToolUse"', *lines, ""])


def test_each_command_and_path_is_judged_on_its_own(plugin):
    plugin.rules(
        rule('if.path = ".env*"', 'unless.path = ".env.example"', 'deny = "{{ path | name }}"')
        + rule('if.command = "make"', 'unless.piped_to = "tail"', 'deny = "long"')
    )
    assert plugin.bash("cat .env.example .env").reason == ".env"
    assert plugin.bash("make | tail; make").reason == "long"
    assert plugin.bash("cat .env.example; make 2>&1 | tail").silent


def test_writes_and_content_cover_every_editing_tool(plugin):
    plugin.rules(
        rule('if.writes = "gen/**"', 'deny = "generated"') + rule('if.content = "*TODO*"', 'deny = "todo"')
    )
    path = str(plugin.project / "gen" / "a")
    assert plugin.tool("Write", {"file_path": path, "content": ""}).reason == "generated"
    assert plugin.tool("NotebookEdit", {"notebook_path": "a", "new_source": "# TODO"}).reason == "todo"
    assert plugin.bash("cd gen && sed -i s/a/b/ a").reason == "generated"
    assert plugin.tool("Read", {"file_path": path}).silent
    assert plugin.bash("cp gen/a b").silent


def test_allow_needs_the_whole_line(plugin):
    plugin.rules(
        rule('if.command = ["git status", "uv run pytest"]', "allow = true")
        + rule('if.command = "cat"', 'if.path = "src"', "allow = true")
    )
    (plugin.project / "src").mkdir()
    (plugin.project / "src" / "out").symlink_to(plugin.home)
    assert plugin.bash("git status && timeout 9 uv run pytest -x; cat src/a").decision == "allow"
    for line in ("git status; ls", "cat src/a b", "cat src/out/a", "uv run ls", "git status > a", ""):
        assert plugin.bash(line).silent, line
    assert plugin.tool("PowerShell", {"command": "git status"}).silent


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git commit", "deny"),
        ("git -C ../tree commit", None),
        ("cd ../tree && git commit", None),
        ("cd ../tree && git -C ../project commit", "deny"),
        ("git checkout -b new && git commit", None),
        ("git commit && git checkout -b new", "deny"),
        ("git switch other && git commit", None),
        ("git checkout a.txt && git commit", "deny"),
        ("cd ../tree && git switch main && git commit", "deny"),
        ("git -C ../tree switch -c new && git commit", "deny"),
        ('cd "$there" && git commit', "deny"),
        ('cd "$there" && git status', None),
    ],
)
def test_branch_is_where_the_command_takes_effect(plugin, line, decision):
    repository(plugin.project)
    git(plugin.project, "branch", "other")
    git(plugin.project, "worktree", "add", "-b", "feature", "../tree")
    plugin.rules(rule('if.command = "git commit"', 'if.branch = "main"', 'deny = "not on main"'))
    assert plugin.bash(line).decision == decision


def test_too_deep_a_line_is_refused_with_the_cause(plugin):
    result = plugin.rules(rule('if.command = "x"', 'deny = "no"')).bash("$(" * 500 + ")" * 500)
    assert result.decision == "deny"
    assert "nests more than 100 levels" in result.told
