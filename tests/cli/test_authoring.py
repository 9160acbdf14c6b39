"""`test`, `explain` and `list`."""

import json

import pytest

PUSH = """[[rule]]
id = "push"
on = "PreToolUse"
if.command = "git push -f"
unless.env.OK = true
deny = "no"
"""
BUSY = """[[rule]]
id = "check"
on = "Stop"
if.state.dirty = true
run = ["touch", "ran"]
log = { file = "logged", line = "x" }
notify = "hi"
wait = "2s"
failed.deny = "red: {{ output }}"
fires = [{ state.dirty = true }]
"""


@pytest.mark.parametrize(
    ("on", "condition", "fires", "ignores"),
    [
        ("PreToolUse", 'if.path = ".env"', '[".env", "cat .env", "my dir/.env"]', '["echo .env", "env"]'),
        (
            "PostToolUse",
            'if.writes = "src/**"',
            '["src/a", "echo > src/a"]',
            '[{ tool = "Read", path = "src/a" }]',
        ),
        (
            "PreToolUse",
            'if.content = "*TODO*"\nif.path = "*.py"',
            '[{ path = "a.py", content = "TODO" }]',
            '"a.py"',
        ),
        ("PreToolUse", 'if.tool = "WebFetch"\nif.tool_input.url = "http:*"', '"http://a"', '"https://a"'),
        ("PreToolUse", 'if.tool = "mcp__*"', '"mcp__a__b"', '"Read"'),
        ("PreToolUse", 'if.branch = "main"', '[{ command = "ls", branch = "main" }]', '[{ branch = "" }]'),
        ("UserPromptSubmit", 'if.prompt = "*deploy*"', '"deploy it"', '"test it"'),
        ("SessionStart", 'if.source = "clear"', '"clear"', '[{ source = "startup" }]'),
        ("SessionStart", 'if.exists = "**/*.md"', '[{ exists = "a/b.md" }]', "[{ exists = false }]"),
        ("Stop", "if.session.context_percent = { above = 60 }", "[{ session.context_percent = 61 }]", "[{}]"),
        ("Stop", "if.env.PATH = true", '[{ env.PATH = "/bin" }]', "[{}]"),
    ],
)
def test_examples_of_each_kind(plugin, on, condition, fires, ignores):
    rule = f'[[rule]]\non = "{on}"\n{condition}\ntell = "x"\n'
    right = plugin.rules(f"{rule}fires = {fires}\nignores = {ignores}").run("test", "--json")
    assert (right.status, right.reply["failed"]) == (0, 0), right.stdout
    swapped = plugin.rules(f"{rule}fires = {ignores}\nignores = {fires}").run("test", "--json")
    assert (swapped.status, swapped.reply["passed"]) == (1, 0)


def test_a_failed_example_says_why(plugin):
    result = plugin.rules(PUSH + 'fires = ["git push", { env.OK = 1 }]').run("test", cwd=plugin.root)
    assert result.status == 1
    assert result.stdout.splitlines() == [
        'rules.toml:7: `push` should fire on "git push": it does not match',
        "    ✓ unless.env.OK = true: does not apply (no value)",
        '    ✗ if.command = "git push -f": failed on "git push"',
        "rules.toml:7: `push` should fire on { env = { OK = 1 } }: it does not match",
        '    ✗ unless.env.OK = true: cancels the match on "1"',
        '    · if.command = "git push -f": not reached',
        "0 passed, 2 failed",
    ]


def test_a_misspelt_example_cannot_pass(plugin):
    result = plugin.rules(PUSH + 'ignores = [{ comand = "ls" }]').run("test")
    assert result.status == 1
    assert "did you mean `command`?" in result.stdout


def test_an_allow_rule_fires_only_if_it_allows(plugin):
    plugin.rules(
        '[[rule]]\non = "PreToolUse"\nif.command = "ls"\nallow = true\nfires = "ls"\nignores = "ls; rm x"'
    )
    assert plugin.run("test").stdout == "2 passed, 0 failed\n"
    assert "allows nothing" in plugin.run("explain", "ls; rm x").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kubectl get pods; make", 'no `allow` rule matches "make"'),
        ("uv run pytest && make", 'no `allow` rule matches "make"'),
        ("kubectl -n web get pods", "must name each option before the subcommand"),
    ],
)
def test_both_say_what_allow_lacks(plugin, line, cause):
    rule = '[[rule]]\non = "PreToolUse"\nif.command = ["kubectl get", "uv run pytest"]\nallow = true\n'
    plugin.rules(f'{rule}fires = "{line}"')
    assert cause in plugin.run("test").stdout
    assert cause in plugin.run("explain", line).stdout


@pytest.mark.parametrize("command", [["test"], ["list"], ["explain", "ls"], ["sync"], ["check"]])
def test_a_load_error_names_a_file_that_opens_from_here(plugin, command):
    result = plugin.rules(PUSH + "denny = 1").run(*command, cwd=plugin.root.parent)
    assert result.status == 1
    assert any(line.startswith("demo/rules.toml:7: ") for line in result.stderr.splitlines())


def test_so_does_a_failed_example(plugin):
    result = plugin.rules(PUSH + 'fires = "ls"').run("test", cwd=plugin.root.parent)
    assert result.stdout.startswith("demo/rules.toml:7: ")


@pytest.mark.parametrize("command", ["test", "list", "log", "check", "sync", "pack", "doctor"])
def test_two_paths_are_refused(plugin, command):
    result = plugin.rules(PUSH).run(command, plugin.root, "--rules", plugin.root)
    assert (result.status, result.stderr) == (1, "hookkit: give a PATH or --rules, not both\n")


def test_explain_refuses_a_second_input(plugin):
    result = plugin.rules(PUSH).run("explain", "--prompt", "deploy", "it")
    assert (result.status, result.stdout) == (1, "")
    assert "`it` is one input too many" in result.stderr


def test_explain_shows_text_as_written_and_sets_other_tools_aside(plugin):
    plugin.rules(r"""rule = [
        { id = "web", on = "PreToolUse", if.tool = "WebFetch", deny = "x" },
        { id = "mcp", on = "PreToolUse", if.tool = "mcp__*", deny = "x" },
        { id = "echo", on = "PreToolUse", if.command.regex = '^echo\s', log = { file = "/a", line.n = "b" } },
    ]""")
    assert plugin.run("explain", 'echo "a b"').stdout.splitlines()[1:8] == [
        '  $ echo "a b"',
        "",
        "For other tools: web, mcp",
        "echo (rules.toml:1) matches: log",
        r"""  ✓ if.command = { regex = '^echo\s' }: held on 'echo "a b"'""",
        "",
        "Reply: none, so the host carries on as usual",
    ]
    assert 'Effect: log to /a: {"n":"b"}' in plugin.run("explain", "echo x").stdout


def test_explain_gives_the_reply_that_the_hook_gives(plugin):
    line = "cd api && sudo git push -f"
    story = plugin.rules(PUSH).run("explain", line, "--json").reply
    assert story["reply"] == plugin.bash(line).reply
    assert {command["program"] for command in story["commands"]} == {"cd", "sudo", "git"}
    assert 'if.command = "git push -f": held on "git push -f"' in plugin.run("explain", line).stdout
    assert 'failed on "ls -l"' in plugin.run("explain", "ls -l").stdout


def test_neither_has_a_side_effect(plugin):
    plugin.rules(BUSY)
    assert plugin.run("test").status == 0
    told = plugin.run(
        "explain", "Stop", "--set", "state.dirty=true", "--status", "1", "--output", "E1"
    ).stdout
    for expected in (
        "Effect: run touch ran",
        "Effect: log",
        'Effect after 2 s: notify "hi"',
        "deny: red: E1",
    ):
        assert expected in told
    assert list(plugin.project.iterdir()) == []
    assert [path for path in plugin.home.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("text", "kind", "event", "tool"),
    [
        ("git status", "command", "PreToolUse", "Bash"),
        (".env", "path", "PreToolUse", "Read"),
        ("src/a.py", "path", "PostToolUse", "Write"),
        ("please deploy it", "prompt", "UserPromptSubmit", None),
        ("WebSearch", "tool", "PreToolUse", "WebSearch"),
        ("mcp__db__query", "tool", "PreToolUse", "mcp__db__query"),
        ("Stop", "event", "Stop", None),
        ("payload.json", "payload", "PreToolUse", "Edit"),
    ],
)
def test_explain_tells_its_inputs_apart(plugin, text, kind, event, tool):
    plugin.rules("""rule = [
        { on = "PreToolUse", if.tool = "Read", if.path = ".env", deny = "x" },
        { on = "PostToolUse", if.writes = "src/**", tell = "x" },
        { on = "UserPromptSubmit", if.prompt = "*deploy*", tell = "x" },
    ]""")
    (plugin.project / "payload.json").write_text("\ufeff" + json.dumps(plugin.payload("PreToolUse-Edit")))
    story = plugin.run("explain", text, "--json").reply
    assert (story["read_as"], story["event"], story["tool"]) == (kind, event, tool)


def test_explain_prints_no_control_characters_and_no_colour_into_a_pipe(plugin):
    plugin.rules(PUSH.replace('"no"', '"{{ command }}"'))
    assert "\x1b" not in plugin.run("explain", "git push -f '\x1b[2J'").stdout


def test_list(plugin):
    plugin.rules('include = ["hookkit:autonomy"]\n' + PUSH + BUSY)
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}
    for path, text in (
        (plugin.home / ".claude/settings.json", json.dumps(hooks)),
        (plugin.project / ".claude/settings.json", "{"),
    ):
        path.parent.mkdir()
        path.write_text(text)
    result = plugin.run("list", "--json", env={"HOOKKIT_OFF": "check"})
    listing = result.reply
    assert listing["events"]["PreToolUse"][-1] == {
        "id": "push",
        "place": "rules.toml:2",
        "description": "",
        "mode": "",
        "conditions": {"unless.env.OK": True, "if.command": "git push -f"},
        "actions": ["deny"],
    }
    assert listing["events"]["SessionStart"][0]["place"].startswith("hookkit:autonomy:")
    assert listing["off"] == ["check"]
    assert [(hook["scope"], hook["event"]) for hook in listing["other_hooks"]] == [("user", "Stop")]
    assert "not valid JSON" in result.stderr
    assert "user     Stop say done" in plugin.run("list").stdout


def test_list_shows_each_rule_once_with_its_actions_as_written(plugin):
    assert plugin.rules(PUSH + BUSY).run("list").stdout.splitlines()[2:] == [
        "PreToolUse",
        "  push  rules.toml:1  deny",
        '      if.command = "git push -f"',
        "      unless.env.OK = true",
        "",
        "PreSkillShellCommand",
        "  as above: push",
        "",
        "Stop",
        "  check  rules.toml:7  run, log, notify, failed.deny",
        "      if.state.dirty = true",
        "",
        "Other hooks in settings files: none",
    ]


def test_help_version_and_a_misspelt_command(plugin):
    assert plugin.run("--version").stdout.startswith("hookkit 0.")
    for line in plugin.run("--help").stdout.partition("commands:\n")[2].partition("\n\n")[0].splitlines():
        result = plugin.run(line.split()[0], "--help")
        assert (result.status, result.stdout[:15]) == (0, "usage: hookkit ")
    result = plugin.run("chekc")
    assert (result.status, result.stderr) == (1, "hookkit: unknown command `chekc`; did you mean `check`?\n")


def test_a_closed_stdout_gives_no_traceback(plugin):
    assert plugin.rules(PUSH).run("-c", '"$0" list >&-', plugin.executable, executable="/bin/sh").silent
