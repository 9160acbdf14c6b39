import json

import pytest

GUARD = '[[rule]]\non = "PreToolUse"\nif.tool = "WebFetch"\ndeny = "no"\n'


@pytest.fixture
def wired(plugin):
    assert plugin.rules(GUARD).run("sync").status == 0
    return plugin


def test_all_errors_come_at_once_with_paths_from_here(plugin):
    plugin.rules('include = ["lib/a.toml"]\n' + GUARD.replace("PreToolUse", "PreTooluse"))
    plugin.write("lib/a.toml", GUARD.replace("deny", "dney"))
    result = plugin.run("check", cwd=plugin.root.parent)
    assert (result.status, result.stdout) == (1, "")
    assert "demo/lib/a.toml:4: error: unknown key `dney`" in result.stderr
    assert "demo/rules.toml:3: error: unknown event `PreTooluse`" in result.stderr
    report = json.loads(plugin.run("check", "--json", cwd=plugin.root).stdout)
    assert report["ok"] is False
    assert {(one["file"], one["line"]) for one in report["errors"]} == {("lib/a.toml", 4), ("rules.toml", 3)}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"WebFetch"', '"Read"', "PreToolUse is not wired for WebFetch"),
        ('"onFailure"', '"other"', 'lacks "onFailure": "block"'),
        ('"timeout"', '"async": true, "timeout"', "has `async`"),
        ('\\"', "", "should run"),
        ('{\n  "hooks"', '\ufeff{\n  "hooks"', "byte order mark"),
        (
            '"PreToolUse": [',
            '"PreToolUse": [{"hooks": [{"type": "command"}]},',
            "loads no hook from this file",
        ),
        ('"PreToolUse": [', '"PreToolUse": [], "PreToolUse": [', "appears twice"),
        ('"PreToolUse": [', '"PreToolUse": [,', "hooks.json:3: error: not valid JSON"),
    ],
)
def test_faults_in_the_wiring(wired, old, new, cause):
    path = wired.root / "hooks/hooks.json"
    path.write_text(path.read_text().replace(old, new))
    result = wired.run("check")
    assert result.status == 1
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n")), "line-ending"),
        (lambda path: path.write_bytes(path.read_bytes()[:99999]), "cut short"),
    ],
)
def test_faults_in_the_bundle(wired, bundle, change, cause):
    change(wired.executable)
    result = wired.run("check", wired.root, executable=bundle)
    assert result.status == 1
    assert cause in result.stderr


def test_a_lost_executable_bit_only_warns(wired, bundle):
    wired.executable.chmod(0o644)
    result = wired.run("check", wired.root, executable=bundle)
    assert result.status == 0
    assert "not executable" in result.stderr


def test_warnings_fail_only_with_strict(plugin):
    plugin.rules(GUARD.replace("WebFetch", "WebFetsh")).run("sync")
    result = plugin.run("check")
    assert result.status == 0
    assert "rules.toml:3: warning: the host has no tool `WebFetsh`" in result.stderr
    assert plugin.run("check", "--strict").status == 1


def test_shadowed_rules_are_an_error(wired):
    wired.write("hooks/rules.toml", GUARD)
    assert "never read" in wired.run("check").stderr


def test_a_loose_file_is_validated_alone(plugin):
    result = plugin.run("check", plugin.write("more.toml", GUARD))
    assert result.status == 0
    assert "no wiring was checked" in result.stdout
