"""The subject `scratch`. These projects and homes are in a temporary folder, yet are not scratch."""

import subprocess

import pytest

from tests.inspect.lines import Rules

RULES = """
[[rule]]
id = "folder"
on = "PreToolUse"
if.command = "git"
if.scratch = true
deny = "x"

[[rule]]
id = "file"
on = "PreToolUse"
if.writes = true
if.scratch = true
deny = "x"
"""


@pytest.fixture
def rules(tmp_path):
    return Rules(tmp_path, RULES)


@pytest.mark.parametrize(
    "place",
    [
        "/tmp/try",
        "/var/tmp/a/b",
        "/tmp/try-$$",
        '"$(mktemp -d)"',
        "`mktemp -dt a.XXXX`",
        "$(mktemp -d /tmp/a.XXXX)",
        "$(mktemp -d -p /var/tmp)/a",
        "$TMPDIR/a",
        '"${TMPDIR:-/tmp}/a"',
    ],
)
def test_a_temporary_place(rules, place):
    assert rules.fired(f"cd {place} && git status") == ["folder"]
    assert rules.fired(f"d={place}; git -C $d status") == ["folder"]
    assert rules.fired(f"touch {place}/a") == ["file"]


@pytest.mark.parametrize(
    "place",
    [
        ".",
        "..",
        "~",
        "~/a",
        "/tmpfiles",
        "/tmp/../etc",
        "$dir",
        "$(mktemp -d a.XXXX)",
        "$(mktemp -dp ~)",
        "$TMPDIR/../..",
    ],
)
def test_any_other_place(rules, place):
    assert rules.fired(f"cd {place} && git status") == []
    assert rules.fired(f"touch {place}/a") == []


def test_what_holds_the_project_is_not_scratch(rules):
    assert rules.fired("rm -r /tmp ~/..") == []


def test_it_goes_by_where_a_link_leads(rules, tmp_path):
    (tmp_path / "link").symlink_to(rules.project)
    assert rules.fired(f"git -C {tmp_path}/link status; touch {tmp_path}/link/a") == []
    assert rules.fired(f"git -C {tmp_path}/other status") == ["folder"]


def test_git_may_be_pointed_elsewhere(rules):
    for flag in ("--git-dir=$HOME/project/.git", "--work-tree $HOME/project"):
        assert rules.fired(f"cd /tmp/try && git {flag} status") == []


def test_a_worktree_is_the_project(rules, tmp_path):
    git = ["git", "-C", rules.project, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in (["init"], ["commit", "--allow-empty", "-m", "a"], ["worktree", "add", tmp_path / "fix"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    assert rules.fired(f"cd {tmp_path}/fix && git status && touch a") == []


def test_a_file_tool(rules):
    assert rules.fired(tool="Write", file_path="/tmp/try/a") == ["file"]
    assert rules.fired(tool="Write", file_path="a") == []


def test_the_hosts_tmpdir_counts_unless_it_is_the_home(plugin):
    plugin.rules(RULES)
    for folder, line, decision in (
        ("/srv/t", "touch /srv/t/a", "deny"),
        (plugin.home, "touch ~/a", None),
        ("/", "touch /a", None),
    ):
        plugin.env["TMPDIR"] = str(folder)
        assert plugin.bash(line).decision == decision, folder
