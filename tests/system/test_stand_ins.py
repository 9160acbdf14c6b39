"""The lean modules agree with the standard ones, on the interpreter under test."""

import subprocess
import sys
from pathlib import Path

import pytest

from hookkit.system import files
from tests.harness.plugin import PYTHON, ROOT


@pytest.mark.parametrize("part", ["json", "regex", "wildcard", "paths"])
def test_it_agrees_with_the_standard_library(part, tmp_path):
    script = Path(__file__).with_name("compare.py")
    done = subprocess.run(
        [PYTHON, "-B", script, part],
        env={"PYTHONPATH": str(ROOT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.stderr, done.stdout) == ("", "agreed\n")


def test_a_cache_key_differs_between_pythons(monkeypatch):
    """A plan holds regexes that only the Python which compiled them can run."""
    here = files.digest(b"rules")
    monkeypatch.setattr(sys, "hexversion", sys.hexversion + 0x10000)
    assert files.digest(b"rules") != here
