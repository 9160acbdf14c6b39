"""Rules hold on what a line runs indirectly. Its `ssh` and `psql` are stubs, which only leave a mark."""

import subprocess

from tests.harness.fake_api import ToolUse

RULES = """[[rule]]
on = "PreToolUse"
if.writes = "frozen"
deny = "That is frozen."
[[rule]]
on = "PreToolUse"
if.sql = "DROP *"
if.machine = "remote"
deny = "Not there."
[[rule]]
on = "PreToolUse"
if.assigns = "SKIP=*"
deny = "No skipping."
"""
LINES = (
    "python3 -c \"open('frozen', 'w')\"",
    "./ssh dropped \"psql -c 'DROP TABLE a'\"",
    "export SKIP=1; touch skipped",
    "./ssh elsewhere touch frozen",
    "./psql local -c 'DROP TABLE a'",
)


def test_indirect_commands(host, api, bundle):
    for name in ("ssh", "psql"):
        (host.project / name).write_text('#!/bin/sh\ntouch "$1"\n')
        (host.project / name).chmod(0o755)
    folder = host.project / ".claude/hookkit.local"
    here = {"env": host.env, "cwd": host.project, "check": True, "capture_output": True}
    subprocess.run([bundle, "init", "--scope", "local"], **here)
    (folder / "rules.toml").write_text(RULES)
    subprocess.run([folder / "hookkit", "sync"], **here)
    api.add(*(ToolUse("Bash", {"command": line}) for line in LINES))
    host.run("-p", "go", "--allowedTools", "Bash")
    marks = ("frozen", "dropped", "skipped", "elsewhere", "local")
    assert [name for name in marks if (host.project / name).exists()] == ["elsewhere", "local"]
