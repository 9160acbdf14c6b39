"""Rules on commands and paths, in the real host. Every program that they refuse is a stub."""

import shutil
import subprocess

import pytest

from tests.harness.fake_api import ToolUse
from tests.harness.plugin import ROOT

SKILL = "---\nname: {name}\ndescription: A test\n---\nThe output: !`{line}`\n"


@pytest.fixture
def ran(host):
    """Puts stubs on the PATH, and gives the command lines that they have seen."""
    folder, record = host.root / "bin", host.root / "ran"
    folder.mkdir()
    record.touch()
    for program in ("xcodebuild", "xcrun", "xcsift", "swift"):
        (folder / program).write_text(f'#!/bin/sh\necho {program} "$@" >> {record}\n')
        (folder / program).chmod(0o755)
    host.env["PATH"] = f"{folder}:{host.env['PATH']}"
    return lambda: sorted(record.read_text().splitlines())


def converse(host, api, bundle, root, *calls):
    """What the model is told at the start, and after each of its tool calls."""
    subprocess.run([bundle, "init", root], env=host.env, check=True, capture_output=True)
    api.add(*(ToolUse(name, tool_input) for name, tool_input in calls))
    tools = "Bash,Read,Write,Edit,Grep,Glob,Skill"
    done = host.run("-p", "go", "--plugin-dir", root, "--tools", tools, "--allowedTools", tools)
    assert done.returncode == 0, done.stderr
    return [request.news for request in api.main]


def bash(line):
    return "Bash", {"command": line}


def test_swift_build(host, api, bundle, ran):
    root = shutil.copytree(ROOT / "examples" / "swift-build", host.root / "swift-build")
    (host.project / "App").mkdir()
    skill = (root / "skills" / "swift-compile" / "SKILL.md").read_text()
    advised = [line for line in skill.splitlines() if line.endswith("| xcsift")]
    commit = (
        "git init -q && git -c user.name=a -c user.email=a@example.com commit --allow-empty -m "
        "\"$(cat <<'EOF'\nDon't run xcodebuild (twice)\n\ncd App && xcrun xcodebuild\nEOF\n)\""
    )
    calls = [
        bash("cd App && xcrun xcodebuild"),
        bash(commit),
        ("Skill", {"skill": "swift-build:swift-compile"}),
        bash("\n".join(advised)),
    ]
    start, refused, committed, loaded, _ = converse(host, api, bundle, root, *calls)
    assert "# Building Swift code" in start
    assert "Use the swift-build:swift-compile skill" in refused
    assert "(root-commit)" in committed and "Don't run xcodebuild (twice)" in committed
    assert advised[0] in loaded
    assert [line.split()[0] for line in ran()] == ["swift"] * 2 + ["xcodebuild"] * 2 + ["xcsift"] * 4
    assert subprocess.run([root / "hooks" / "hookkit", "test"], env=host.env).returncode == 0


def test_the_guard_covers_file_tools_and_a_skills_commands(host, api, bundle):
    root = host.root / "guarded"
    for name, line in (("peek", "cat .env"), ("sample", "cat .env.example")):
        (root / "skills" / name).mkdir(parents=True)
        (root / "skills" / name / "SKILL.md").write_text(SKILL.format(name=name, line=line))
    (root / "rules.toml").write_text('include = ["hookkit:guard"]\n')
    (host.project / ".env").write_text("KEY=made-up-value\n")
    (host.project / ".env.example").write_text("KEY=fill-me-in\n")
    refused = [
        ("Read", {"file_path": str(host.project / ".env")}),
        ("Write", {"file_path": str(host.project / ".env.local"), "content": "x"}),
        ("Grep", {"pattern": "KEY", "glob": ".env*", "output_mode": "content"}),
        bash("cat .env.example .env"),
        ("Skill", {"skill": "guarded:peek"}),
    ]
    passed = [
        ("Read", {"file_path": str(host.project / ".env.example")}),
        ("Skill", {"skill": "guarded:sample"}),
    ]
    _, *told = converse(host, api, bundle, root, *refused, *passed)
    assert ["may hold secrets" in news for news in told] == [True] * 5 + [False] * 2
    assert all("fill-me-in" in news for news in told[5:])
    assert "made-up-value" not in "".join(told)
    assert not (host.project / ".env.local").exists()
