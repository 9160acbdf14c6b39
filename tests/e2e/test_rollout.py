"""What `list`, `replay`, `settings` and `import` say and do, against what the real host does."""

import json
import subprocess

from tests.harness.fake_api import Text, ToolUse

RULES = """
[[rule]]
id = "prompt"
on = "UserPromptSubmit"
context = "Hello."
[[rule]]
id = "refuse"
on = "PreToolUse"
if.command = "touch denied"
deny = "No."
[[rule]]
id = "made"
on = "PostToolUse"
if.writes = "made"
set.dirty = true
[[rule]]
id = "failed"
on = "PostToolUseFailure"
if.command = "ls"
context = "Look elsewhere."
[[rule]]
id = "back"
on = "Stop"
if.state.dirty = true
unless.stop_hook_active = true
deny = "Test it."
"""


def hookkit(host, bundle, *arguments):
    done = subprocess.run(
        [bundle, *arguments], cwd=host.project, env=host.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def session(host, api, *commands):
    api.add(*(ToolUse("Bash", {"command": command}) for command in commands), Text("done"), Text("tested"))
    done = host.run("-p", "go", "--allowedTools", "Bash")
    assert done.returncode == 0, done.stderr


def test_a_replay_finds_what_really_fired(every_host, api, bundle):
    host = every_host
    hookkit(host, bundle, "init", "--scope", "project")
    (host.project / ".claude/hookkit/rules.toml").write_text(RULES)
    hookkit(host, bundle, "sync")
    session(host, api, "touch denied", "touch made", "ls missing")
    for command in (["log", "--summary"], ["replay"]):
        rules = json.loads(hookkit(host, bundle, *command, "--json"))["rules"]
        assert {rule["rule"]: rule["calls"] for rule in rules} == dict.fromkeys(
            ("prompt", "refuse", "made", "failed", "back"), 1
        )


def test_the_plugins_that_are_listed_are_those_that_act(host, api, bundle):
    market, names = host.root / "market", ("on", "off", "moved")
    for root in (*(market / name for name in names), host.config / "skills/unpacked"):
        hookkit(host, bundle, "init", root)
        (root / "rules.toml").write_text(RULES)
        hookkit(host, bundle, "sync", root)
    entries = [{"name": name, "source": f"./{name}"} for name in names]
    (market / ".claude-plugin").mkdir()
    (market / ".claude-plugin/marketplace.json").write_text(
        json.dumps({"name": "acme", "owner": {"name": "test"}, "plugins": entries})
    )
    for step in (["marketplace", "add", market], *(["install", f"{name}@acme"] for name in names)):
        assert host.run("plugin", *step).returncode == 0
    host.run("plugin", "disable", "off@acme")
    hookkit(
        host, bundle, "settings", "move", "enabledPlugins.moved@acme", "--from", "user", "--to", "project"
    )
    session(host, api)
    acted = {
        json.loads(line)["plugin"] for line in hookkit(host, bundle, "log", "--all", "--json").splitlines()
    }
    listing = json.loads(hookkit(host, bundle, "list", "--json"))
    assert (
        {one["source"] for one in (listing, *listing["other_rules"])} == acted == {"on", "moved", "unpacked"}
    )


def test_an_imported_hook_still_denies_and_runs_once(host, api, bundle):
    answer = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Mine.",
    }
    script = f"echo >> runs; if grep -q denied; then echo '{json.dumps({'hookSpecificOutput': answer})}'; fi"
    (host.project / "guard.sh").write_text(script)
    group = {
        "matcher": "Bash",
        "hooks": [{"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR"/guard.sh'}],
    }
    (host.config / "settings.json").write_text(json.dumps({"hooks": {"PreToolUse": [group]}}))
    hookkit(host, bundle, "init", "--scope", "user")
    hookkit(host, bundle, "import", host.config / "settings.json")
    session(host, api, "touch denied", "touch made")
    assert {path.name for path in host.project.iterdir()} == {"guard.sh", "runs", "made"}
    assert (host.project / "runs").read_text() == "\n\n"
    assert "hooks/guard [user]  2 calls" in hookkit(host, bundle, "log", "--summary")
