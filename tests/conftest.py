import os
import subprocess
import sys

import pytest

from tests.harness.plugin import ROOT, Plugin

pytest_plugins = ["tests.harness.portability"]


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    target = tmp_path_factory.mktemp("dist") / "hookkit"
    subprocess.run([sys.executable, ROOT / "build.py", target], check=True, capture_output=True)
    return target


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """One XDG_CACHE_HOME for all tests, so that the bundle is compiled once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def plugin(tmp_path, bundle, cache):
    return Plugin(tmp_path.resolve(), bundle, cache)


@pytest.fixture(scope="session")
def need():
    """`need(present, what)`: a missing tool skips a test, except in CI, where it fails it."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check
