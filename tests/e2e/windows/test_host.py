"""A plugin that was made on Linux, in the real Windows host."""

import shutil

import pytest

from tests.harness.fake_api import FakeApi, ToolUse

pytestmark = pytest.mark.slow

RULES = r"""
include = ["hookkit:guard"]

[[rule]]
on = "SessionStart"
context = "Grüße ✓ from {{ plugin }}"

[[rule]]
on = "PreToolUse"
if.command = "git push"
deny = "no pushing é✓"

[[rule]]
on = "PreToolUse"
if.writes = "src/generated"
deny = "{{ writes }} is generated"

[[rule]]
on = "PostToolUse"
if.tool = "Read"
max = 100
context = "read number {{ count }}."

[[rule]]
on = "PostToolUse"
if.writes = "*.txt"
run = ["{{ plugin }}/scripts/measure.py", "{{ writes }}"]
context = "measured: {{ output }}"

[[rule]]
on = "PreToolUse"
if.writes = "*.old"
run = ["{{ plugin }}/scripts/old_hook.py"]
relay = true
"""
OLD_HOOK = """import json, sys
print(json.dumps({"decision": "block", "reason": "from stdout"}))
print("kept apart é✓", json.load(sys.stdin)["tool_input"]["content"], file=sys.stderr)
sys.exit(2)
"""
MEASURE = (
    "#!/usr/bin/env python3\nimport os, sys\nprint(sys.argv[1], 'has', os.path.getsize(sys.argv[1]), '✓')\n"
)


@pytest.fixture
def shipped(plugin, windows):
    plugin.rules(RULES).write("scripts/measure.py", MEASURE).chmod(0o755)
    plugin.write("scripts/old_hook.py", OLD_HOOK).chmod(0o755)
    assert plugin.run("sync").status == 0
    return shutil.copytree(plugin.root, windows.drive / "my plügin")


def session(windows, plugin, script, shell="powershell"):
    with FakeApi(script) as api:
        options = [
            "--plugin-dir",
            plugin,
            "--permission-mode",
            "default",
            "--allowedTools",
            "PowerShell,Write",
        ]
        done = windows.claude(api.url, "-p", "go", *options, git_bash=shell == "bash")
    assert done.returncode == 0, done.stderr
    return [request.news for request in api.main]


@pytest.mark.parametrize("shell", ["powershell", "bash"])
def test_rules_hold(windows, shipped, shell):
    project = windows.spell(windows.project)
    (windows.project / "src/generated").mkdir(parents=True)
    for number in range(4):
        (windows.project / f"{number}.md").write_text("x")
    reads = [{"file_path": rf"{project}\{number}.md"} for number in range(4)]
    script = [
        ToolUse("PowerShell", {"command": "echo (6 * 7000)"}),
        ToolUse("PowerShell", {"command": "git push origin topic"}),
        ToolUse("Write", {"file_path": project.upper() + r"\SRC\Generated\a.py", "content": "x"}),
        ToolUse("Read", reads[0], beside=tuple(ToolUse("Read", read) for read in reads[1:])),
        ToolUse("Write", {"file_path": project + r"\né w.txt", "content": "12345"}),
        ToolUse("Write", {"file_path": project + r"\a.old", "content": "ü"}),
    ]
    first, allowed, pushed, written, read, measured, relayed = session(windows, shipped, script, shell)
    assert r"Grüße ✓ from C:\my plügin" in first
    assert "42000" in allowed
    assert "no pushing é✓" in pushed
    assert r"\SRC\Generated\a.py is generated" in written
    assert not list((windows.project / "src/generated").iterdir())
    assert [read.count(f"read number {number}.") for number in range(1, 6)] == [1, 1, 1, 1, 0]
    assert rf"measured: {project}\né w.txt has 5 ✓" in measured
    assert "kept apart é✓ ü" in relayed and "from stdout" not in relayed
    assert not (windows.project / "a.old").exists()


@pytest.mark.parametrize("shell", ["powershell", "bash"])
@pytest.mark.parametrize("damage", ["missing", "cut short"])
def test_a_guard_that_cannot_start_blocks_and_says_why(windows, shipped, shell, damage):
    bundle = shipped / "hooks/hookkit"
    if damage == "missing":
        bundle.unlink()
    else:
        bundle.write_bytes(bundle.read_bytes()[:100_000])
    _, answer = session(windows, shipped, [ToolUse("PowerShell", {"command": "echo (6 * 7000)"})], shell)
    assert "42000" not in answer
    assert "my pl" in answer.rpartition("exit $_hks}")[2]
