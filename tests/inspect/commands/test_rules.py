"""Rules on commands, paths and branches, through the built bundle."""

import pytest

from tests.inspect.workspace.repositories import git, repository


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


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_takes_its_protected_files_with_it(plugin):
    make(plugin.project, "config/prod.yml", "api/.env", "db/a/b/1.sql", "node_modules/a/.env", "src/a.py")
    (plugin.project / "short").symlink_to("config")
    protected = '["config/prod.yml", ".env", "db/**/*.sql", "src/gone"]'
    plugin.rules(rule(f"if.writes = {protected}", 'deny = "{{ path | name }}"'))
    for line in ("rm -r config", "mv config x", "git rm -r config", "git restore config", "chmod -R 0 c*"):
        assert plugin.bash(line).reason == "prod.yml", line
    for line in ("find config -type f -delete", "find config -name '*.yml' -delete"):
        assert plugin.bash(line).reason == "prod.yml", line
    assert plugin.bash("rm -rf api").reason == ".env"
    assert plugin.bash("cd db && rm -rf a").reason == "1.sql"
    assert plugin.bash("rm -rf ..").decision == "deny"
    for line in (
        "rm -rf node_modules src",
        "rm -rf short",
        "cp -r config x",
        "mv a config",
        "mkdir -p config",
    ):
        assert plugin.bash(line).silent, line


def test_allow_does_not_cover_a_folder_that_holds_an_exception(plugin):
    make(plugin.project, "out/a/keep", "out/b/x")
    plugin.rules(
        rule('if.command = "rm"', 'if.writes = "out/"', 'unless.writes = "out/a/keep"', "allow = true")
    )
    assert plugin.bash("rm -r out/b").decision == "allow"
    assert plugin.bash("rm -r out/a").silent


@pytest.mark.parametrize("pattern", ["vendor", "./vendor", "vendor/**", "vendor/lib/*.c"])
def test_a_protected_link_is_known_by_its_real_path(plugin, pattern):
    make(plugin.project, "third/party/lib/a.c")
    (plugin.project / "vendor").symlink_to("third/party")
    plugin.rules(rule(f'if.writes = "{pattern}"', 'deny = "no"'))
    assert plugin.tool("Write", {"file_path": "third/party/lib/new.c", "content": ""}).decision == "deny"
    assert plugin.bash("rm -r third").decision == "deny"
    assert plugin.bash("touch third/other").silent


def test_a_link_wins_no_exemption_for_its_target(plugin):
    make(plugin.project, ".env")
    (plugin.project / "sample").symlink_to(".env")
    plugin.rules(rule('if.path = ".env"', 'unless.path = "./sample"', 'deny = "no"'))
    assert plugin.bash("cat .env").decision == plugin.bash("cat sample").decision == "deny"


def test_a_script_is_a_program_however_it_is_started(plugin):
    plugin.rules(
        rule('if.command = ["./scripts/*", "manage.py flush"]', 'deny = "no"')
        + rule('if.command = "python"', "allow = true")
    )
    assert plugin.bash("cd scripts && bash deploy").decision == "deny"
    assert plugin.bash("python manage.py flush").decision == "deny"
    assert plugin.bash("python manage.py check").decision == "allow"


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
    assert plugin.tool("PowerShell", {"command": "git status '"}).silent


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("git commit", "deny"),
        ("git -C ../tree commit", None),
        ("cd ../tree && git commit", None),
        ("cd ../tree && git -C ../project commit", "deny"),
        ("git checkout -b new && git commit", None),
        ('git checkout -b "fix-$(date +%s)" && git commit', None),
        ('git checkout -B "$name" && git commit', "deny"),
        ("gh pr checkout 3 && git commit", None),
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
