import pytest

from hookkit.system.env import posix
from tests.hosts.claude.transcript.recording import Recording


@pytest.fixture
def log(tmp_path):
    return Recording(tmp_path / "session.jsonl")


@pytest.fixture(autouse=True)
def indexes(tmp_path, monkeypatch):
    """Where code that runs in this process keeps its indexes."""
    monkeypatch.setitem(posix.environ, b"XDG_STATE_HOME", bytes(tmp_path / "state"))
    monkeypatch.delitem(posix.environ, b"CLAUDE_PID", raising=False)
    return tmp_path / "state" / "hookkit" / "transcripts"
