"""The test bed itself, with a stand-in for hookkit."""

import pytest

from tests.harness.fake_api import FakeApi, ToolUse
from tests.harness.host import write_plugin
from tests.harness.plugin import ROOT

ENTRY = (
    'echo --% >/dev/null; exec "${CLAUDE_PLUGIN_ROOT}/hooks/hook" #| Out-Null; '
    '$LASTEXITCODE = 1; & "${CLAUDE_PLUGIN_ROOT}/hooks/hook.ps1"; exit $LASTEXITCODE'
)
STAND_IN = {
    # It does not fork, because a fork can hang under Wine.
    "hooks/hook": '#!/bin/sh\nexec python -I -S "${0%/*}/hook.py" bash\n',
    "hooks/hook.ps1": 'python -I -S "$PSScriptRoot/hook.py" powershell\nexit $LASTEXITCODE\n',
    "hooks/hook.py": """
import json, sys
command = json.loads(sys.stdin.buffer.read())["tool_input"]["command"]
if "refuse" in command:
    reason = f"{sys.platform} by {sys.argv[1]}: {command}"
    reply = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    print(json.dumps({"hookSpecificOutput": reply}))
""",
}


@pytest.mark.parametrize("shell", ["powershell", "bash"])
def test_the_windows_host_obeys_a_hook(windows, shell):
    handler = {"type": "command", "command": ENTRY, "timeout": 60, "onFailure": "block"}
    plugin = write_plugin(windows.drive / "plugin", {"PreToolUse": [{"hooks": [handler]}]}, STAND_IN)
    script = [ToolUse("PowerShell", {"command": line}) for line in ("echo refuse é✓", "echo (6 * 7000)")]
    with FakeApi(script) as api:
        options = ["--plugin-dir", plugin, "--permission-mode", "default", "--allowedTools", "PowerShell"]
        done = windows.claude(api.url, "-p", "go", *options, git_bash=shell == "bash")
    assert done.returncode == 0, done.stderr
    assert f"win32 by {shell}: echo refuse é✓" in api.main[1].news
    assert "42000" in api.main[2].news


def test_windows_python_has_what_the_tests_need(windows):
    code = (
        "import sys, pytest, xdist, jsonschema, shiv, tree_sitter_bash, hookkit; print(sys.platform, input())"
    )
    done = windows.python("-B", "-c", code, stdin=b"fed\n", cwd=ROOT)
    assert done.stdout.split() == [b"win32", b"fed"], done.stderr
