"""From `init` to a host that obeys: by zip URL, by marketplace and by settings file."""

import json
import subprocess

import pytest

from tests.harness.fake_api import Text, ToolUse

RULES = """
[[rule]]
on = "SessionStart"
context = "The password is tangerine."

[[rule]]
on = "PreToolUse"
if.command = "touch denied"
deny = "That file is off limits."

[[rule]]
on = "PreToolUse"
if.command = "touch old"
rewrite.command = "touch new"
"""


def run(host, *command):
    done = subprocess.run(command, cwd=host.project, env=host.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def session(host, api, *arguments, commands=("touch denied", "touch old")):
    """Returns the files that the commands made."""
    api.add(*(ToolUse("Bash", {"command": command}) for command in commands), Text("done"))
    done = host.run("-p", "go", "--allowedTools", "Bash", *arguments)
    assert done.returncode == 0, done.stderr
    return [path.name for path in host.project.iterdir() if path.is_file() and path.name[0] != "."]


@pytest.fixture
def root(host, bundle):
    folder = host.root / "Jo's Claude plügin"
    run(host, bundle, "init", folder)
    (folder / "rules.toml").write_text(RULES)
    return folder


def packed(host, root):
    run(host, root / "hooks/hookkit", "pack", "-o", host.root / "p.zip")
    return "--plugin-url", (host.root / "p.zip").as_uri()


def test_context_denial_and_rewrite_through_a_zip(host, api, root):
    (root / "zeros").write_bytes(bytes(30 << 20))  # Deflated, this would break the host's ratio limit.
    assert session(host, api, *packed(host, root)) == ["new"]
    assert "The password is tangerine." in json.dumps(api.main[0].body)
    assert "That file is off limits." in api.main[1].news
    assert "hookkit-rules" not in json.dumps(api.main[0].body)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [("echo oops >> rules.toml", "the rules did not load"), ("rm hooks/hookkit", "hooks/hookkit")],
)
def test_a_broken_plugin_leaves_no_guarded_call_unguarded(host, api, root, damage, cause):
    """`pack` refuses a broken plugin, so a rule breaks the unpacked copy when the session starts."""
    (root / "break.sh").write_text(f'cd "$CLAUDE_PLUGIN_ROOT" && {damage}')
    breaker = '[[rule]]\non = "SessionStart"\nrun = ["sh", "{{ plugin }}/break.sh"]\n'
    (root / "rules.toml").write_text(RULES + breaker)
    assert session(host, api, *packed(host, root)) == []
    assert cause in api.main[1].news


def test_a_tool_that_no_rule_concerns_starts_no_process(host, api, root):
    (root / "rules.toml").write_text("[[rule]]" + RULES.split("[[rule]]")[2])
    arguments = packed(host, root)
    host.env.update(HOOKKIT_RECORD="1", XDG_STATE_HOME=str(host.root / "state"))

    def journal():
        return "".join(path.read_text() for path in host.root.glob("state/**/journal.jsonl"))

    (host.project / "a.txt").write_text("apricot")
    api.add(ToolUse("Read", {"file_path": str(host.project / "a.txt")}))
    session(host, api, *arguments, commands=())
    assert "apricot" in api.main[1].news
    assert "PreToolUse" not in journal()
    session(host, api, *arguments, commands=("true",))
    assert "PreToolUse" in journal()


def test_a_generated_plugin_is_valid_and_its_author_has_the_skill(host, api, root):
    done = host.run("plugin", "validate", "--strict", root)
    assert done.returncode == 0, done.stdout
    host.project = root
    session(host, api, commands=())
    assert "hookkit-rules" in json.dumps(api.main[0].body)


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_a_settings_scope(host, api, bundle, scope):
    run(host, "git", "init")
    run(host, bundle, "init", "--scope", scope)
    (rules,) = host.root.glob("**/.claude/hookkit*/rules.toml")
    rules.write_text(RULES)
    run(host, rules.with_name("hookkit"), "sync")
    if scope == "local":  # The host reads the repository's local settings from a subfolder too.
        host.project /= "sub"
        host.project.mkdir()
    assert session(host, api) == ["new"]
    run(host, rules.with_name("hookkit"), "uninstall")
    assert "denied" in session(host, api)


def test_a_marketplace_install_and_update(host, api, bundle):
    market = host.root / "market"
    run(host, bundle, "init", market / "guard")
    listing = {"name": "ours", "owner": {"name": "test"}, "plugins": [{"name": "guard", "source": "./guard"}]}
    (market / ".claude-plugin").mkdir()
    (market / ".claude-plugin/marketplace.json").write_text(json.dumps(listing))
    run(host, host.binary, "plugin", "marketplace", "add", market)
    run(host, host.binary, "plugin", "install", "guard@ours")
    (market / "guard/rules.toml").write_text(RULES)
    run(host, market / "guard/hooks/hookkit", "pack", "--bump", "patch", "-o", host.root)
    run(host, host.binary, "plugin", "update", "guard@ours")
    assert session(host, api) == ["new"]
    assert "tangerine" in json.dumps(api.main[0].body)
