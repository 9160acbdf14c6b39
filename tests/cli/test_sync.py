import json

from hookkit.hosts.claude.wiring.command_line import IN_PLUGIN, command_line

GUARD = '[[rule]]\non = "PreToolUse"\nif.tool = "WebFetch"\ndeny = "no"\n'
SLOW = '[[rule]]\non = "Stop"\nrun = ["true"]\ntimeout = "3m"\n'
THEIRS = {"type": "command", "command": "theirs"}


def ours(event, **more):
    return {"type": "command", "command": command_line(IN_PLUGIN, event, "onFailure" in more), **more}


LOOKOUTS = {event: [{"hooks": [ours(event, timeout=30)]}] for event in ("SessionStart", "UserPromptSubmit")}


def hooks(plugin):
    return json.loads((plugin.root / "hooks/hooks.json").read_bytes())["hooks"]


def test_only_what_the_rules_need_is_wired(plugin):
    assert "now wires PreToolUse (WebFetch), Stop" in plugin.rules(GUARD + SLOW).run("sync").stdout
    assert hooks(plugin) == {
        **LOOKOUTS,
        "PreToolUse": [{"matcher": "WebFetch", "hooks": [ours("PreToolUse", timeout=30, onFailure="block")]}],
        "Stop": [{"hooks": [ours("Stop", timeout=210)]}],
    }
    assert "already wires" in plugin.run("sync").stdout
    plugin.rules("").run("sync")
    assert hooks(plugin) == LOOKOUTS


def test_other_entries_stay_even_in_our_group(plugin):
    before = {"Stop": [{"hooks": [ours("Stop")]}, {"hooks": [THEIRS, ours("Stop")]}], "Setup": []}
    plugin.write("hooks/hooks.json", json.dumps({"hooks": before}))
    plugin.rules(SLOW).run("sync")
    assert hooks(plugin) == {
        **LOOKOUTS,
        "Stop": [{"hooks": [ours("Stop", timeout=210)]}, {"hooks": [THEIRS]}],
        "Setup": [],
    }


def test_a_bom_goes_because_the_host_would_not_load_the_file(plugin):
    path = plugin.write("hooks/hooks.json", '\ufeff{\r\n  "hooks": {}\r\n}\r\n')
    plugin.rules(SLOW).run("sync")
    data = path.read_bytes()
    assert data.startswith(b'{\r\n  "hooks": {\r\n    "Stop"')
    assert data.count(b"\n") == data.count(b"\r\n")


def test_broken_rules_leave_the_wiring_alone(plugin):
    plugin.rules(GUARD).run("sync")
    before = hooks(plugin)
    result = plugin.rules(GUARD.replace("deny", "dney")).run("sync")
    assert result.status == 1
    assert f"{plugin.root}/rules.toml:4: unknown key `dney`" in result.stderr
    assert hooks(plugin) == before


def test_a_file_that_no_hook_reads_is_refused(plugin):
    result = plugin.run("sync", plugin.write("more.toml", GUARD))
    assert result.status == 1
    assert "no hook reads" in result.stderr
