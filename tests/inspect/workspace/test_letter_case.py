"""Disks that ignore letter case. `HOOKKIT_TEST_CASELESS` may name a folder on one."""

import os
import tempfile
from pathlib import Path

import pytest

from hookkit.inspect.workspace import letter_case, patterns
from tests.inspect.commands.test_rules import make, rule

RULES = 'include = ["hookkit:guard"]\n' + rule('if.writes = "Config/*.yml"', 'deny = "frozen"')
LINES = (
    "cat .ENV",
    "GIT push -f",
    "cat Key.PEM",
    "touch CONFIG/new.YML",
    "rm -r config",
    "rm -rf .GIT",
    "rm -rf ../PROJECT",
)


def test_the_disk_decides(plugin):
    with tempfile.TemporaryDirectory(dir=os.environ.get("HOOKKIT_TEST_CASELESS")) as scratch:
        project = Path(scratch).resolve() / "project"
        make(project, ".env", "Config/a.yml", ".git/HEAD", "bin/git")
        (project / "bin/git").chmod(0o755)
        plugin.env["PATH"] += f":{project}/bin"
        expected = "deny" if (project / ".ENV").exists() else None
        plugin.rules(RULES).env["CLAUDE_PROJECT_DIR"] = str(project)
        for line in LINES:
            assert plugin.bash(line, cwd=str(project)).decision == expected, line
        assert plugin.bash("cat .ENV.Example", cwd=str(project)).silent


@pytest.mark.parametrize("is_ignored", [True, False])
@pytest.mark.parametrize(
    ("text", "path"),
    [
        (".env", "/p/.ENV"),
        ("Src/?[*]*.PY", "/P/sRC/a*b.py"),
        ("~/.ssh", "/H/.SSH/a"),
        ("café", "/p/CAFE\u0301"),
    ],
)
def test_patterns_fold(monkeypatch, text, path, is_ignored):
    monkeypatch.setattr(letter_case, "is_ignored", lambda _: is_ignored)
    assert patterns.matches_on_disk(patterns.parse(text), path, "/p", "/h") == is_ignored


def test_two_files_that_differ_in_case_are_no_sign(tmp_path):
    make(tmp_path, "a", "A")
    assert letter_case.is_ignored(f"{tmp_path}/a") == (len(os.listdir(tmp_path)) == 1)
