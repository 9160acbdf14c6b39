"""The wired command lines, run by a shell as the host runs them."""

import json
import shutil

import pytest

from hookkit.hosts.claude.wiring.command_line import IN_PLUGIN, command_line, is_ours

RULES = '[[rule]]\non = "PreToolUse"\nif.command = "x"\ndeny = "no"\n[[rule]]\non = "Stop"\ntell = "bye"\n'
DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "crlf": lambda path: path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n")),
    "a web page": lambda path: path.write_text("<html>(404)</html>\n"),
    "cut in the launcher": lambda path: path.write_bytes(path.read_bytes()[:1000]),
    "cut in the archive": lambda path: path.write_bytes(path.read_bytes()[:99999]),
}


def fire(plugin, wiring, event, shell="sh", **env):
    (group,) = json.loads(wiring.read_text())["hooks"][event]
    payload = json.dumps(plugin.payload(event, tool_input={"command": "x"}))
    env = {"CLAUDE_PLUGIN_ROOT": str(plugin.root), **env}
    line = group["hooks"][0]["command"]
    return plugin.run("-c", line, executable=shutil.which(shell), stdin=payload, env=env)


@pytest.fixture
def wiring(plugin):
    assert plugin.rules(RULES).run("sync").status == 0
    return plugin.root / "hooks/hooks.json"


def statuses(plugin, wiring, shell="sh", **env):
    results = [
        fire(plugin, wiring, event, shell, **env) for event in ("PreToolUse", "UserPromptSubmit", "Stop")
    ]
    assert all("hookkit" in result.stderr for result in results)
    return [result.status for result in results]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_the_bundle_needs_no_executable_bit(plugin, wiring, shell):
    plugin.executable.chmod(0o644)
    assert fire(plugin, wiring, "PreToolUse", shell).reason == "no"


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bundle_that_cannot_start_blocks_only_guarded_calls(plugin, wiring, damage, shell):
    DAMAGE[damage](plugin.executable)
    assert statuses(plugin, wiring, shell, XDG_CACHE_HOME=str(plugin.home)) == [2, 1, 1]


def test_so_does_the_lack_of_python(plugin, wiring):
    assert statuses(plugin, wiring, XDG_CACHE_HOME=str(plugin.home), PATH="/nowhere") == [2, 1, 1]


def test_a_tool_call_that_no_rule_guards_goes_on(plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\ncontext = "hi"\n').run("sync")
    plugin.executable.unlink()
    assert fire(plugin, plugin.root / "hooks/hooks.json", "PreToolUse").status == 1


def test_our_line_is_known_inside_a_longer_one():
    line = command_line(IN_PLUGIN, "Stop", blocks=False)
    handler = {"command": f"true; {line}; true"}
    assert is_ours(handler, "Stop")
    assert not is_ours(handler, "StopFailure") and not is_ours(handler, "Stop", "hookkit")
    assert not is_ours({"command": '"$X/hooks/hookkit" log; echo Stop;'}, "Stop")
    for_sh = line.partition(" #| ")[0]
    assert "|" not in for_sh and "&&" not in for_sh


def test_the_first_releases_wiring_works_until_sync_replaces_it(plugin):
    def entry(event):
        command = f'"${{CLAUDE_PLUGIN_ROOT}}/hooks/hookkit" {event}'
        return [{"hooks": [{"type": "command", "command": command, "timeout": 30, "onFailure": "block"}]}]

    hooks = {event: entry(event) for event in ("PreToolUse", "PreSkillShellCommand", "Stop")}
    wiring = plugin.rules(RULES).write("hooks/hooks.json", json.dumps({"hooks": hooks}))
    result = fire(plugin, wiring, "PreToolUse")
    assert (result.reason, result.told) == ("no", "")
    checked = plugin.run("check")
    assert checked.status == 0 and "of an older form" in checked.stderr
    plugin.run("sync")
    assert plugin.run("check", "--strict").status == 0
    assert "PreSkillShellCommand" not in wiring.read_text()
    assert fire(plugin, wiring, "PreToolUse").reason == "no"


def test_a_newer_events_file_comes_and_goes_with_its_rules(plugin):
    manifest = plugin.write(".claude-plugin/plugin.json", '{"name": "demo", "hooks": "./theirs.json"}')
    own = plugin.root / "hooks/hookkit.PreSkillShellCommand.json"
    plugin.rules(RULES).run("sync")
    assert json.loads(manifest.read_text())["hooks"] == [
        "./theirs.json",
        "./hooks/hooks.json",
        f"./hooks/{own.name}",
    ]
    assert fire(plugin, own, "PreSkillShellCommand").reason == "no"
    manifest.write_text('{"name": "demo", "hooks": "./theirs.json"}')
    assert "PreSkillShellCommand is not wired" in plugin.run("check").stderr
    plugin.run("sync")
    plugin.rules("").run("sync")
    assert json.loads(manifest.read_text())["hooks"] == ["./theirs.json"]
    assert not own.exists()


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit"])
@pytest.mark.parametrize("added", ['"PreToolUse"\nif.tool = "WebFetch"', '"Interrupt"'])
def test_a_rule_that_was_not_synced_is_told_once(plugin, wiring, event, added):
    assert fire(plugin, wiring, event).silent
    plugin.rules(f'{RULES}[[rule]]\non = {added}\ntell = "x"\n')
    assert "hookkit sync" in fire(plugin, wiring, event).told
    assert fire(plugin, wiring, event).silent


def local_scope(plugin, folder, rules=RULES):
    assert plugin.run("init", "--scope", "local", folder).status == 0
    (folder / ".claude/hookkit.local/rules.toml").write_text(rules)
    assert plugin.run("sync", folder / ".claude/hookkit.local").status == 0
    return folder / ".claude/settings.local.json"


@pytest.mark.parametrize("start", ["", "/apps/api", "/.claude/worktrees/w"])
def test_a_copied_local_scope_runs_the_copys_rules(plugin, start):
    plugin.run("init", "-q", executable="git")
    local_scope(plugin, plugin.project)
    copy = shutil.copytree(plugin.project, plugin.home / "it's $elsewhere")
    (copy / ".claude/hookkit.local/rules.toml").write_text(RULES.replace('"no"', '"the copy"'))
    (copy / ".claude/worktrees/w").mkdir(parents=True)
    (copy / ".claude/worktrees/w/.git").touch()
    wiring = copy / ".claude/settings.local.json"
    assert fire(plugin, wiring, "PreToolUse", CLAUDE_PROJECT_DIR=f"{copy}{start}").reason == "the copy"
    assert plugin.run("check", "--strict", copy).status == 0


def test_each_local_scope_in_a_repository_runs_its_own_rules(plugin):
    plugin.run("init", "-q", executable="git")
    (inner := plugin.project / "app").mkdir()
    wirings = [
        local_scope(plugin, plugin.project),
        local_scope(plugin, inner, RULES.replace('"no"', '"inner"')),
    ]
    reasons = [fire(plugin, one, "PreToolUse", CLAUDE_PROJECT_DIR=str(inner)).reason for one in wirings]
    assert reasons == ["no", "inner"]
    outside = fire(plugin, wirings[0], "PreToolUse", CLAUDE_PROJECT_DIR=str(plugin.home))
    assert outside.reason == "no"
