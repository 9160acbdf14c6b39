"""Tests in this folder run the real Claude Code binary against a scripted API."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.harness.fake_api import FakeApi
from tests.harness.host import NEWEST, OLD_HOSTS, Host, host_binary
from tests.harness.isolate import loopback_only


@pytest.fixture(autouse=True)
def _real_host(need):
    need(os.path.exists(host_binary()), "the Claude Code binary")
    need(shutil.which("tmux"), "tmux")
    need(loopback_only(), "a loopback-only network: run under `python -m tests.harness.isolate` on Linux")


@pytest.fixture
def api():
    with FakeApi() as api:
        yield api


def pytest_generate_tests(metafunc):
    if "every_host" in metafunc.fixturenames:
        older = [pytest.param(version, marks=pytest.mark.slow) for version in OLD_HOSTS]
        metafunc.parametrize("host_version", [*older, NEWEST])


@pytest.fixture
def host_version():
    return NEWEST


@pytest.fixture
def every_host(host):
    """A test that uses this runs once for each pinned version, which `host` then is."""
    return host


@pytest.fixture
def host(api, cache, host_version, need):
    need(os.path.exists(host_binary(host_version)), f"Claude Code {host_version}: run `make hosts`")
    # A short path, because a tmux socket's must fit in about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="hk", ignore_cleanup_errors=True) as scratch:
        yield Host(Path(scratch), api.url, env={"XDG_CACHE_HOME": str(cache)}, version=host_version)
