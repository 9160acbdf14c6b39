"""Tests in this folder run under Wine, which is not Windows."""

import os
import tempfile
from pathlib import Path

import pytest

from tests.harness.windows import Windows, is_built


@pytest.fixture
def windows(need):
    need(is_built(), "the Windows test bed: run `make windows-bed`")
    need(os.geteuid() == 0, "root, to enter the Windows test bed")
    with tempfile.TemporaryDirectory(prefix="hk") as scratch:
        yield Windows(Path(scratch))
