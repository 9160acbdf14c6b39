"""Tests in this folder run the real Claude Code binary against a scripted API."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.harness.fake_api import FakeApi
from tests.harness.host import Host, host_binary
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


@pytest.fixture
def host(api, cache):
    # A short path, because a tmux socket's must fit in about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="hk", ignore_cleanup_errors=True) as scratch:
        yield Host(Path(scratch), api.url, env={"XDG_CACHE_HOME": str(cache)})
