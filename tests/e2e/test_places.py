"""Rules hold in worktrees, from subfolders and on a prompt's files, in each supported host."""

import json
import subprocess
import sys

import pytest

from tests.harness import asking_server
from tests.harness.fake_api import FakeApi, ToolUse
from tests.inspect.workspace.repositories import git, repository

pytestmark = pytest.mark.usefixtures("every_host")

RULES = """include = ["hookkit:guard"]
[[rule]]
on = "PreToolUse"
if.writes = ["migrations/**", "apps/api/gen/**"]
deny = "That is frozen."
[[rule]]
on = "Stop"
run = ["touch", "stopped-here"]
"""
TOOLS = ("--allowedTools", "Bash,Write,Agent,Task,EnterWorktree")


@pytest.fixture(autouse=True)
def _local_rules(every_host, host, bundle):
    (repository(host.project) / "a").touch()
    git(host.project, "add", "a")
    git(host.project, "commit", "-m", "second")
    init = [bundle, "init", "--scope", "local"]
    subprocess.run(init, env=host.env, cwd=host.project, check=True, capture_output=True)
    folder = host.project / ".claude/hookkit.local"
    (folder / "rules.toml").write_text(RULES)
    subprocess.run(
        [folder / "hookkit", "sync"], env=host.env, cwd=host.project, check=True, capture_output=True
    )


def bash(line):
    return ToolUse("Bash", {"command": line})


def test_enter_worktree(host, api):
    tree = host.project / ".claude/worktrees/w"
    write = ToolUse("Write", {"file_path": str(tree / "migrations/1.sql"), "content": "x"})
    api.add(ToolUse("EnterWorktree", {"name": "w"}), write, bash("false && rm -rf *"))
    host.run("-p", "go", *TOOLS)
    assert "That is frozen." in api.main[2].news and not (tree / "migrations").exists()
    assert "whole project" in api.main[3].news
    assert (tree / "stopped-here").exists() and not (host.project / "stopped-here").exists()


def test_an_isolated_subagent(host):
    task = {"description": "x", "prompt": "MARK", "subagent_type": "general-purpose", "isolation": "worktree"}
    script = [bash("pwd"), bash("mkdir migrations")]
    with FakeApi([ToolUse("Agent", {**task, "run_in_background": False})], subagents={"MARK": script}) as api:
        host.env["ANTHROPIC_BASE_URL"] = api.url
        host.run("-p", "go", *TOOLS)
    told = [request.news for request in api.requests if request.lane == "MARK"]
    assert ".claude/worktrees/" in told[1] and "That is frozen." in told[2]


def test_started_in_a_subfolder(host, api):
    # The oldest host does not look for local settings above the folder where it starts.
    settings = ("--settings", host.project / ".claude/settings.local.json") * (host.version == "2.1.128")
    host.project = host.project / "apps/api"
    host.project.mkdir(parents=True)
    api.add(bash("mkdir gen"))
    host.run("-p", "go", *settings, *TOOLS)
    assert "That is frozen." in api.main[1].news


def test_a_prompt_attaches_no_secret(host, api):
    (host.project / ".env").write_text("KEY=made-up-value\n")
    (host.project / ".env.example").write_text("KEY=fill-me-in\n")
    host.run("-p", "see @.env#L1, please")
    host.run("-p", "see @.env.example#L1, please")
    told = "".join(request.news for request in api.main)
    assert "fill-me-in" in told and "made-up-value" not in told


def test_an_mcp_tools_file(host, api):
    server = {"command": sys.executable, "args": [asking_server.__file__]}
    api.add(ToolUse("mcp__asking__echo", {"path": ".env"}, delay=1))
    host.run("-p", "go", "--mcp-config", json.dumps({"mcpServers": {"asking": server}}))
    assert "may hold secrets" in api.main[1].news
