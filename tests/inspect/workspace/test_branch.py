import pytest

from hookkit.errors import HookkitError
from hookkit.inspect.workspace.branch import branch, exists
from tests.inspect.workspace.repositories import git, repository


def test_worktrees_submodules_and_links(tmp_path):
    main = repository(tmp_path / "main")
    git(main, "worktree", "add", "-b", "fix/é", "trees/fix")
    git(main, "submodule", "add", repository(tmp_path / "library", "stable"), "library")
    (tmp_path / "link").symlink_to(main / "trees/fix")
    folders = ("main/not/yet", "main/trees/fix", "main/library", "link", "main/.git/worktrees/fix")
    assert [branch(f"{tmp_path}/{name}") for name in folders] == ["main", "fix/é", "stable", "fix/é", "fix/é"]


def test_no_branch(tmp_path):
    assert branch("/") is None
    git(repository(tmp_path), "checkout", "--detach")
    assert branch(str(tmp_path)) is None


def test_a_reftable_cannot_be_judged(tmp_path):
    (repository(tmp_path) / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")
    with pytest.raises(HookkitError, match="reftable"):
        branch(str(tmp_path))


def test_exists_reads_loose_and_packed_refs(tmp_path):
    git(repository(tmp_path), "branch", "packed")
    git(tmp_path, "pack-refs", "--all")
    git(tmp_path, "worktree", "add", "-b", "fix/loose", "tree")
    names = ("packed", "fix/loose", "fix", "pack")
    assert [exists(f"{tmp_path}/tree", name) for name in names] == [True, True, False, False]
