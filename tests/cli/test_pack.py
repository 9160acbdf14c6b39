import json
import os
import shutil
import subprocess
import zipfile

import pytest

GUARD = '[[rule]]\non = "PreToolUse"\nif.command = "rm"\ndeny = "no"\n'
SKILL_HOOKS = "hooks/hookkit.PreSkillShellCommand.json"
CORE = [
    ".claude-plugin/plugin.json",
    "hooks/hookkit",
    SKILL_HOOKS,
    "hooks/hooks.json",
    "qwen-extension.json",
    "rules.toml",
]


def pack(plugin, *arguments, **options):
    result = plugin.run("pack", "--json", *arguments, **options)
    assert result.status == 0, result.stderr
    report = json.loads(result.stdout)
    assert zipfile.ZipFile(report["zip"]).namelist() == report["files"]
    return report


def refusal(plugin, *arguments):
    result = plugin.run("pack", *arguments)
    assert result.status == 1
    assert not (plugin.project / "demo.zip").exists()
    return result.stderr


def test_the_zip_has_fresh_wiring_and_the_same_bytes_anywhere(plugin):
    plugin.rules(GUARD).write("skills/é x/SKILL.md", "hello")
    plugin.write("scripts/go", "#!/bin/sh\n").chmod(0o700)
    archive = zipfile.ZipFile(pack(plugin)["zip"])
    assert archive.namelist() == [*CORE, "scripts/go", "skills/é x/SKILL.md"]
    assert "PreToolUse" in json.loads(archive.read("hooks/hooks.json"))["hooks"]
    assert [entry.external_attr >> 16 & 0o777 for entry in archive.infolist()][5:] == [0o644, 0o755, 0o644]
    moved = shutil.copytree(plugin.root, plugin.home / "moved")
    os.utime(moved / "rules.toml", (1e9, 1e9))
    pack(plugin, moved, "-o", "again.zip")
    assert (plugin.project / "again.zip").read_bytes() == (plugin.project / "demo.zip").read_bytes()


@pytest.mark.parametrize("repository", ["none", "own", "ignoring the plugin"])
def test_what_stays_out(plugin, repository):
    plugin.rules(GUARD).write(".gitignore", "*.log\n/build/\n/hooks/hookkit\n")
    for name in (".env", "a/.env.local", ".env.example", "a/x.log", "build/x", ".claude/settings.json"):
        plugin.write(name, "x")
    plugin.write("a/deploy", "-----BEGIN PRIVATE KEY-----\n" + "A" * 64)
    (plugin.home / "private").write_text("x")
    links = {"out": plugin.home / "private", "alias": ".env", "loop": ".", "copy": "rules.toml"}
    for name, target in links.items():
        (plugin.root / name).symlink_to(target)
    if repository != "none":
        subprocess.run(
            ["git", "init", "-q", plugin.root if repository == "own" else plugin.root.parent], check=True
        )
        (plugin.root.parent / ".gitignore").write_text("demo/\n")
    for output in ("old.zip", "new.zip", "new.zip"):
        report = pack(plugin, "-o", output, cwd=plugin.root)
    assert report["files"] == sorted([*CORE, ".env.example", ".gitignore", "copy"])
    assert report["left_out"] == {
        **({".git": "version control"} if repository == "own" else {}),
        **dict.fromkeys([".env", "a/.env.local"], "may hold secrets"),
        **dict.fromkeys(["a/x.log", "build"], "ignored by git"),
        **dict.fromkeys(["old.zip", "new.zip"], "an earlier zip"),
        ".claude": "only for the author",
        "a/deploy": "holds a private key",
        "alias": "a link to a file that is left out",
        "loop": "a broken or looping link",
        "out": "a link out of the plugin",
    }
    assert "left out (may hold secrets): .env, a/.env.local\n" in plugin.run("pack").stdout


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ('include = ["../home/x.toml"]', "../home/x.toml: outside the plugin"),
        ('include = ["link.toml"]', "link.toml: a link out of the plugin"),
        ('[[rule]]\non = "SessionStart"\ncontext = { file = "build/x" }', "build/x: ignored by git"),
        ('[[rule]]\non = "Stop"\nrun = ["sh", "{{ plugin }}/build/x"]', "build/x: ignored by git"),
    ],
)
def test_a_needed_file_that_would_be_missing_stops_it(plugin, rules, line):
    (plugin.home / "x.toml").write_text(GUARD)
    (plugin.root / "link.toml").symlink_to(plugin.home / "x.toml")
    plugin.write(".gitignore", "build\n")
    plugin.write("build/x", "x")
    assert line in refusal(plugin.rules(rules))


def test_a_failing_example_stops_it_before_the_bump(plugin):
    assert "1 example failed" in refusal(plugin.rules(GUARD + 'fires = ["ls"]\n'), "--bump", "patch")
    assert '"0.1.0"' in (plugin.root / CORE[0]).read_text()


def test_it_overwrites_only_a_zip(plugin):
    assert "is not a zip" in refusal(plugin.rules(GUARD), "-o", plugin.root / "rules.toml")
    assert (plugin.root / "rules.toml").read_text() == GUARD


def test_the_hosts_limits(plugin):
    big = plugin.rules(GUARD).write("zeros", bytes(30 << 20))
    entries = zipfile.ZipFile(pack(plugin, "-o", "a.zip")["zip"]).infolist()
    assert max(entry.file_size / entry.compress_size for entry in entries) < 50
    os.truncate(big, 257 << 20)
    assert "256 MiB; the largest file is zeros" in refusal(plugin)


@pytest.mark.parametrize(
    ("old", "part", "new"),
    [
        ("1.2.9", "patch", "1.2.10"),
        ("1.2.9", "minor", "1.3.0"),
        ("1.2.9", "major", "2.0.0"),
        ("1.3.0-rc.1", "minor", "1.3.0"),
    ],
)
def test_bump_changes_the_version_alone_and_syncs(plugin, old, part, new):
    text = '{ "name":"demo",\r\n   "version" : "%s", "keywords": ["é"], "hooks": HOOKS }'
    text = text.replace("HOOKS", f'["./hooks/hooks.json", "./{SKILL_HOOKS}"]')
    path = plugin.rules(GUARD).write(CORE[0], text % old)
    archive = zipfile.ZipFile(pack(plugin, "--bump", part)["zip"])
    assert path.read_bytes() == archive.read(CORE[0]) == (text % new).encode()
    assert plugin.run("check").status == 0
