"""`--host` in the commands that install rules and try them."""

import json
import subprocess

import pytest

from tests.harness.agents import write
from tests.harness.callers import Caller
from tests.harness.plugin import PYTHON

GUARD = 'include = ["hookkit:guard"]\n'
ASK = '[[rule]]\nid = "careful"\non = "PreToolUse"\nif.command = "make"\nask = "Sure?"\nfires = ["make"]\n'
STOP = '[[rule]]\nid = "again"\non = "Stop"\ndeny = "Again."\n'


@pytest.fixture
def hookkit(plugin, bundle):
    subprocess.run(["git", "init", "-q"], cwd=plugin.project, env=plugin.env, check=True)

    def run(*arguments, status=0, **options):
        result = plugin.run(*arguments, executable=bundle, **options)
        assert result.status == status, result
        return result.stdout + result.stderr

    return run


def hooks(path):
    return json.loads(path.read_text())["hooks"]


def git_status(plugin):
    command = ["git", "status", "--porcelain", "-uall"]
    return subprocess.run(command, cwd=plugin.project, env=plugin.env, capture_output=True, text=True).stdout


def test_sync_check_list_and_uninstall_follow_the_agents_that_init_wired(plugin, hookkit):
    theirs = {"ui": {"theme": "é"}, "hooks": {"enabled": True, "AfterAgent": [{"hooks": [{"command": "x"}]}]}}
    gemini, codex = (
        write(plugin.project / ".gemini/settings.json", theirs),
        plugin.project / ".codex/hooks.json",
    )
    assert "Codex: Start `codex` and trust" in hookkit("init", "--scope", "project", "--host", "codex,gemini")
    write(plugin.project / ".claude/hookkit/rules.toml", ASK + STOP)
    assert ".gemini/settings.json: error: the wiring does not fit" in hookkit("check", status=1)
    hookkit("sync")
    hookkit("check", "--strict")
    assert {"PreToolUse", "Stop"} <= hooks(codex).keys()
    (group,) = hooks(gemini)["BeforeTool"]
    assert "run_shell_command" in group["matcher"]
    assert group["hooks"][0]["timeout"] >= 30_000
    assert json.loads(hookkit("list", "--json"))["agent_files"]["codex"] == str(codex)
    assert not (plugin.project / ".qwen").exists()

    hookkit("uninstall", "--host", "codex")
    assert not codex.parent.exists()
    assert "BeforeTool" in hooks(gemini)
    hookkit("uninstall")
    assert json.loads(gemini.read_text()) == theirs


def test_an_agent_that_reads_claude_codes_file_gets_no_second_one(plugin, hookkit):
    hookkit("init", "--scope", "project")
    before = git_status(plugin)
    hookkit("init", "--scope", "project", "--host", "copilot,cursor")
    assert git_status(plugin) == before
    assert "leave out --host" in hookkit("uninstall", "--host", "copilot", status=1)


def test_what_gemini_migrated_is_replaced(plugin, hookkit):
    migrated = {"hooks": [{"command": '"$GEMINI_PROJECT_DIR/.claude/hookkit/hookkit" UserPromptSubmit'}]}
    path = write(plugin.project / ".gemini/settings.json", {"hooks": {"BeforeAgent": [migrated]}})
    hookkit("init", "--scope", "project")
    (group,) = hooks(path)["BeforeAgent"]
    assert group != migrated


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("copilot", "COPILOT_HOME", "hooks/hookkit.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ],
)
def test_a_variable_moves_the_users_file(plugin, hookkit, name, variable, file):
    hookkit("init", "--scope", "user", "--host", name, env={variable: str(plugin.home / "moved")})
    assert "SessionStart" in hooks(plugin.home / "moved" / file)


def test_a_local_scope_stays_out_of_git_and_out_of_a_shared_file(plugin, hookkit):
    hookkit("init", "--scope", "local", "--host", "codex,qwen,gemini")
    assert git_status(plugin) == ""
    assert "no second such file" in hookkit("init", "--scope", "project", "--host", "qwen", status=1)
    hookkit("uninstall", "--scope", "local")
    write(plugin.project / ".qwen/settings.json", {})
    subprocess.run(["git", "add", ".qwen/settings.json"], cwd=plugin.project, env=plugin.env, check=True)
    assert "git tracks" in hookkit("init", "--scope", "local", "--host", "qwen", status=1)


def test_a_file_that_cannot_be_changed_is_refused_first_and_otherwise_left_alone(plugin, hookkit):
    write(plugin.project / ".gemini/settings.json", "// Mine.\n{}")
    assert "JSON has no comments" in hookkit("init", "--scope", "project", "--host", "gemini", status=1)
    assert not (plugin.project / ".claude").exists()
    hookkit("init", "--scope", "project")
    hookkit("check", "--strict")


def test_a_wrong_agent_is_refused(hookkit):
    assert "choose from" in hookkit("init", "--scope", "user", "--host", "codex,gemeni", status=1)
    assert "needs --scope" in hookkit("init", "new", "--host", "gemini", status=1)


def test_codex_finds_a_project_that_lies_below_the_repositorys_top(plugin, hookkit):
    project = write(plugin.project / "my app/.claude/hookkit/rules.toml", GUARD).parents[2]
    hookkit("init", "--scope", "project", "--host", "codex", project)
    command = hooks(project / ".codex/hooks.json")["PreToolUse"][0]["hooks"][0]["command"]
    payload = {
        **Caller("codex", plugin).recording("PreToolUse-Bash"),
        "tool_input": {"command": "git push -f"},
    }
    done = subprocess.run(
        command,
        shell=True,
        input=json.dumps(payload),
        cwd=project,
        env=plugin.env,
        capture_output=True,
        text=True,
    )
    assert "A force push" in done.stdout


def test_doctor_says_what_codex_still_needs(plugin, hookkit):
    hookkit("init", "--scope", "project", "--host", "codex")
    assert "Start `codex` and trust the hooks" in hookkit("doctor")
    write(plugin.home / ".codex/config.toml", f'[hooks.state."{plugin.project}/.codex/hooks.json:stop:0:0"]')
    assert "Codex runs" in hookkit("doctor")
    assert "--host gemini" in hookkit("doctor", "--host", "gemini", status=1)


def test_qwen_has_a_manifest_while_the_plugins_own_lists_hook_files(plugin):
    path = plugin.root / "qwen-extension.json"
    plugin.write(".mcp.json", '{"mcpServers": {"docs": {"type": "http", "url": "https://example.com"}}}')
    assert plugin.rules(GUARD).run("sync").status == 0
    assert json.loads(path.read_text())["mcpServers"] == {"docs": {"httpUrl": "https://example.com"}}
    assert plugin.run("pack", "--bump", "minor").status == 0
    assert json.loads(path.read_text())["version"] == "0.2.0"
    assert plugin.rules(STOP).run("sync").status == 0
    assert not path.exists()
    path.write_text('{"name": "mine"}')
    assert plugin.rules(GUARD).run("sync").status == 0
    assert path.read_text() == '{"name": "mine"}'


@pytest.mark.parametrize(
    ("name", "lines", "text"),
    [
        ("codex", 'on = "PreToolUse"\nask = "x"', "`ask` becomes a denial"),
        (
            "codex",
            'on = "PreToolUse"\nif.command = "ls"\nallow = true',
            "unless the rule is on PermissionRequest",
        ),
        ("codex", 'on = "PreToolUse"\nif.tool = "WebFetch"\ndeny = "x"', "there is no WebFetch tool"),
        (
            "codex",
            'on = "PreToolUse"\nif.tool = "Bash"\nrewrite.timeout = 5',
            "`rewrite.timeout` is left out",
        ),
        ("codex", 'on = "PreToolUse"\nif.tool = "Read"\ndeny = "x"', "files are read through Bash"),
        ("qwen", 'on = "Stop"\nrun = ["true"]\ntimeout = "20m"', "is read as milliseconds"),
        ("codex", 'on = "PostToolUseFailure"\ncontext = "x"', "there is no PostToolUseFailure"),
        (
            "copilot",
            'on = "Stop"\ntell = "{{ last_assistant_message }}"',
            "`last_assistant_message` has no value",
        ),
        (
            "qwen",
            'on = "Stop"\nif.session.context_tokens.above = 5\ntell = "x"',
            "`session.context_tokens` has no",
        ),
        (
            "qwen",
            'on = "Stop"\nrun = ["true"]\ntimeout = "20m"\nfailed.exit = true',
            "`exit` needs Claude Code",
        ),
        ("gemini", 'on = "PreToolUse"\ncontext = "x"', "`context` does nothing on PreToolUse"),
        ("cursor", 'on = "SessionStart"\nreply.sessionTitle = "x"', "`reply.sessionTitle` is not sent"),
    ],
)
def test_check_names_each_rule_that_falls_short(plugin, name, lines, text):
    plugin.rules(f'[[rule]]\nid = "it"\n{lines}\n[[rule]]\nid = "not-there"\nunless.host = "{name}"\n{lines}')
    plugin.run("sync")
    result = plugin.run("check", "--host", name)
    (line,) = (line for line in result.stderr.splitlines() if text in line)
    assert "rules.toml:1: warning: `it` in " in line
    assert result.status == 0


@pytest.mark.parametrize("name", ["codex", "copilot", "qwen"])
def test_the_guard_passes_check_and_test_in_the_agents_that_load_plugins(plugin, name):
    assert plugin.rules(GUARD).run("sync").status == 0
    assert plugin.run("check", "--host", name).status == 0
    assert plugin.run("test", "--host", name).status == 0


def test_check_names_a_presets_rules_together(plugin):
    assert plugin.rules(GUARD).run("sync").status == 0
    (line,) = plugin.run("check", "--host", "codex").stderr.splitlines()
    assert "`guard/self-rules`, `guard/self-settings`" in line


def test_check_misses_qwens_manifest_only_when_asked_about_qwen(plugin):
    assert plugin.rules(ASK).run("sync").status == 0
    (plugin.root / "qwen-extension.json").unlink()
    assert plugin.run("check", "--strict").status == 0
    assert "may lack what Qwen needs" in plugin.run("check", "--host", "qwen").stderr


@pytest.mark.parametrize("ignored", [True, False])
def test_qwens_manifest_takes_nothing_from_a_file_that_is_private_or_broken(plugin, ignored):
    plugin.write(".gitignore", ".mcp.json" if ignored else "")
    plugin.write(".mcp.json", '{"mcpServers": {"docs": {"command": "private"}}' + "}" * ignored)
    assert plugin.rules(ASK).run("sync").status == 0
    assert "private" not in (plugin.root / "qwen-extension.json").read_text()


@pytest.mark.parametrize("mark", [None, ".gitignore", ".git/info/exclude"])
def test_without_git_qwens_manifest_takes_nothing_that_may_be_ignored(plugin, mark):
    plugin.write(mark or "notes", ".mcp.json")
    plugin.write(".mcp.json", '{"mcpServers": {"docs": {"command": "private"}}}')
    (programs := plugin.home / "bin").mkdir()
    assert (
        plugin.rules(ASK)
        .run(plugin.executable, "sync", executable=PYTHON, env={"PATH": str(programs)})
        .status
        == 0
    )
    assert ("private" in (plugin.root / "qwen-extension.json").read_text()) is (mark is None)


def test_check_knows_the_names_of_the_agents(plugin):
    plugin.rules('[[rule]]\non = "Stop"\nif.host = "codx"\ntell = "x"')
    assert "`host` is never `codx`; did you mean `codex`?" in plugin.run("check").stderr


def test_examples_take_place_in_an_agent_that_the_rule_admits(plugin):
    failure = '[[rule]]\nid = "late"\non = "StopFailure"\ntell = "x"\nfires = [{ error = "unknown" }]'
    plugin.rules(ASK + 'if.host = "codex"\nignores = [{ command = "make", host = "qwen" }]\n' + failure)
    assert "3 passed, 0 failed" in plugin.run("test").stdout
    lines = plugin.run("test", "--host", "codex").stdout.splitlines()
    assert lines[0] == "1 passed, 0 failed"
    assert "Not tried in codex: late: there is no StopFailure" in lines


def test_explain_shows_the_agents_own_reply(plugin):
    story = json.loads(plugin.rules(ASK).run("explain", "make", "--host", "gemini", "--json").stdout)
    assert (story["decision"], story["reply"]["decision"]) == ("deny", "deny")
    assert "careful in Gemini: `ask` becomes a denial." in story["notes"]


@pytest.mark.parametrize("name", ["codex"])
def test_explain_reads_an_agents_payload_and_its_recording(plugin, caller):
    plugin.rules(GUARD)
    caller.patch("*** Add File: a", "+x", "*** Delete File: .env", env={"HOOKKIT_RECORD": "1"})
    (recording,) = (path for path in plugin.home.glob("**/*.json") if "Begin Patch" in path.read_text())
    story = json.loads(plugin.run("explain", recording, "--json").stdout)
    assert (story["host"], story["decision"]) == ("codex", "deny")
