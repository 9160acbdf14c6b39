"""The rules stay on in every supported version of the host."""

import json
import shutil
import subprocess

import pytest

from hookkit.hosts.claude.wiring.layout import NEWER_EVENTS
from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import NEWEST, OLD_HOSTS, wait_until

pytestmark = pytest.mark.slow

GUARD = '[[rule]]\non = "PreToolUse"\nif.command = "touch denied"\ndeny = "That is off limits."\n'
NEWER = "".join(f'[[rule]]\non = "{event}"\nset.seen = true\n' for event in NEWER_EVENTS)
INTERACTIVE = ("go", "--permission-mode", "default", "--allowedTools", "Bash")
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qm a"
PATIENCE = 60


def run(host, *command):
    done = subprocess.run(command, cwd=host.project, env=host.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def bash(command, delay=0):
    return ToolUse("Bash", {"command": command}, delay=delay)


def install(host, bundle, scope, rules=GUARD):
    run(host, "git", "init")
    run(host, bundle, "init", "--scope", scope)
    (path,) = host.root.glob("**/.claude/hookkit*/rules.toml")
    path.write_text(rules)
    run(host, bundle, "sync", path)
    return path.parent


def made(host, api, *arguments):
    """Which of a forbidden file and a harmless one the agent can make."""
    api.add(bash("touch denied"), bash("touch fine"), Text("done"))
    done = host.run("-p", "go", "--allowedTools", "Bash", *arguments)
    assert done.returncode == 0, done.stderr
    return [name for name in ("denied", "fine") if (host.project / name).exists()]


def refuses_a_skills_command(host, api, *arguments):
    skill = host.config / "skills/peek/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: peek\ndescription: A test\n---\nThe output: !`touch denied`\n")
    api.add(ToolUse("Skill", {"skill": "peek"}))
    host.run("-p", "go", "--allowedTools", "Skill,Bash", *arguments)
    return "off limits" in api.main[1].news and not (host.project / "denied").exists()


def test_each_pinned_wheel_carries_the_host_that_it_is_said_to(every_host):
    version = every_host.run("--version").stdout.split()[0]
    assert (version if version in OLD_HOSTS else NEWEST) == every_host.version


def test_a_plugin_guards_even_without_its_executable_bit(every_host, api, bundle):
    rules = every_host.root / "guard/rules.toml"
    rules.parent.mkdir()
    rules.write_text(GUARD + NEWER)
    run(every_host, bundle, "init", rules.parent)
    (rules.parent / "hooks/hookkit").chmod(0o644)
    assert made(every_host, api, "--plugin-dir", rules.parent) == ["fine"]
    assert "off limits" in api.main[1].news


def test_an_installed_plugin_guards(every_host, api, bundle):
    market = every_host.root / "market"
    (market / "guard").mkdir(parents=True)
    (market / "guard/rules.toml").write_text(GUARD)
    run(every_host, bundle, "init", market / "guard")
    listing = {"name": "ours", "owner": {"name": "test"}, "plugins": [{"name": "guard", "source": "./guard"}]}
    (market / ".claude-plugin").mkdir()
    (market / ".claude-plugin/marketplace.json").write_text(json.dumps(listing))
    run(every_host, every_host.binary, "plugin", "marketplace", "add", market)
    run(every_host, every_host.binary, "plugin", "install", "guard@ours")
    assert made(every_host, api) == ["fine"]


def test_a_plugin_with_newer_events_is_valid_and_packs_them(host, api, bundle):
    root = host.root / "guard"
    run(host, bundle, "init", root)
    (root / "rules.toml").write_text(GUARD + NEWER)
    run(host, bundle, "pack", root, "-o", host.root / "p.zip")
    assert refuses_a_skills_command(host, api, "--plugin-url", (host.root / "p.zip").as_uri())
    run(host, bundle, "sync", root)
    run(host, host.binary, "plugin", "validate", "--strict", root)


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_a_settings_scope_guards_with_no_dialog(every_host, api, bundle, scope):
    install(every_host, bundle, scope, GUARD + NEWER)
    api.add(bash("touch denied"), Text("All done."))
    with every_host.interactive(*INTERACTIVE) as pane:
        pane.wait_for("All done.", PATIENCE)
    assert "off limits" in api.main[1].news


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_a_settings_scope_guards_a_skills_commands(host, api, bundle, scope):
    install(host, bundle, scope)
    assert refuses_a_skills_command(host, api)


@pytest.mark.parametrize("fault", ["no bundle", "no Python"])
def test_a_guard_that_cannot_start_blocks_calls_but_no_prompt_or_stop(every_host, api, bundle, fault):
    folder = install(every_host, bundle, "project", GUARD + '[[rule]]\non = "Stop"\ndeny = "Go on."\n')
    if fault == "no bundle":
        (folder / "hookkit").unlink()
    else:
        (tools := every_host.root / "bin").mkdir()
        for name in ("sh", "bash", "env", "git", "touch"):
            (tools / name).symlink_to(shutil.which(name))
        every_host.env.update(PATH=str(tools), XDG_CACHE_HOME=str(every_host.root / "cache"))
    assert made(every_host, api) == []
    assert len(api.main) == 3
    assert ("is missing or damaged" if fault == "no bundle" else "found none on PATH") in api.main[1].news


def test_a_local_scope_at_another_path(every_host, api, bundle):
    install(every_host, bundle, "local")
    every_host.project = every_host.project.rename(every_host.root / "work space")
    assert made(every_host, api) == ["fine"]


def test_a_rule_that_was_not_synced_is_told_at_the_start(every_host, api, bundle):
    folder = install(every_host, bundle, "project")
    (folder / "rules.toml").write_text(GUARD + '[[rule]]\non = "PreToolUse"\nif.tool = "Read"\ndeny = "no"\n')
    with every_host.interactive(*INTERACTIVE) as pane:
        pane.wait_for("not wired for Read", PATIENCE)


def guarded_branch(host, bundle):
    """The guard is committed on top of the branch `old`."""
    (host.project / ".claude").mkdir()
    (host.project / ".claude/settings.json").write_text("{}")
    run(host, "sh", "-c", f"git init -q && git add . && {COMMIT} && git branch old")
    install(host, bundle, "project")


LOSSES = {
    "checkout": (f"git add . && {COMMIT}", "git checkout -q old", "missing or damaged"),
    "deleted": (f"git add . && {COMMIT}", "git rm -rq .claude", "missing or damaged"),
    "stash": ("true", "git stash -q", "lost the hooks"),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_guard_that_git_takes_away_stays_on_and_the_person_is_told(every_host, api, bundle, loss):
    before, command, told = LOSSES[loss]
    guarded_branch(every_host, bundle)
    run(every_host, "sh", "-c", before)
    # The host notices a change of its settings within some three seconds.
    api.add(bash(command, delay=2), bash("touch denied", delay=6), Text("All done."))
    with every_host.interactive(*INTERACTIVE) as pane:
        pane.wait_for("All done.", PATIENCE)
        pane.submit("again")
        assert wait_until(lambda: told in " ".join(pane.screen().split()), 20), pane.screen()
    assert not (every_host.project / "denied").exists()
