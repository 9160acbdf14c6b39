"""`changed` where one repository lies in another, or ignores the project."""

import pytest

from tests.words.test_changed import NAMES, shell, turn

INNER = "mkdir lib; (cd lib; git init; touch a b; echo built > .gitignore; git add .; git commit -m one)"
LAYOUTS = {
    "submodule": f"git init; {INNER}; git submodule add ./lib lib; git commit -m one",
    "submodule of the repository above": f"git init ..; {INNER}; git submodule add /x lib; git commit -m one",
    "clone in a repository": f"git init; {INNER}",
    "clone in a plain folder": INNER,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_inner_repositorys_files_count(plugin, layout):
    shell(plugin, LAYOUTS[layout])
    plugin.rules(NAMES)
    assert turn(plugin, "echo x > lib/a; touch lib/built").told == "a"
    assert turn(plugin, "true").silent
    assert turn(plugin, "cd lib; echo x > b; git commit -am two").told == "b"


def test_a_repository_that_is_removed_counts(plugin):
    shell(plugin, INNER)
    assert turn(plugin.rules(NAMES), "mv lib ..").told == "lib"


def test_a_project_that_the_repository_above_ignores_is_a_plain_folder(plugin):
    shell(plugin, "git init ..; echo '*' > ../.gitignore; touch a b")
    assert turn(plugin.rules(NAMES), "echo x > a").told == "a"


def test_another_sessions_worktree_does_not_count(plugin):
    shell(plugin, "git init; touch a; git add .; git commit -m one; git worktree add .claude/worktrees/fix")
    assert turn(plugin.rules(NAMES), "touch .claude/worktrees/fix/b").silent
