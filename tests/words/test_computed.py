"""Templates in tests and in `max`, conditions on `count`, sums, lists, and the other values of a flag."""

import json

import pytest


def rule(*lines, on="PreToolUse"):
    return "\n".join(["[[rule]]", f"on = {json.dumps(on)}", *lines, ""])


def prompts(plugin, *texts, env=None):
    return [plugin.fire("UserPromptSubmit", env, prompt=text).context for text in texts]


@pytest.mark.parametrize(
    ("test", "value", "passing", "failing"),
    [
        ('"go {{ env.V }}*"', "a*", "go a* now", "go ab"),
        ('{ is = "{{ env.V }}" }', "a?", "a?", "ab"),
        ('{ contains = "{{ env.V }}", ignore_case = true }', "É.b", "xé.Bx", "éxb"),
        ("{ regex = '^{{ env.V }}\\d{2}$' }", "a.(", "a.(12", "ab(12"),
        ('{ above = "{{ env.V }}" }', "9", "10", "9"),
        ('{ below = "{{ env.V | plus 1 }}" }', "9", "9", "10"),
        ('{ every = "{{ env.V }}" }', "3", "9", "10"),
        ('["no", { is = "{{ env.V | lines }}" }]', "a, b\nc", "a, b", "a"),
    ],
)
def test_every_test_takes_a_template_whose_value_is_literal(plugin, test, value, passing, failing):
    plugin.rules(rule(f"if.prompt = {test}", 'context = "yes"', on="UserPromptSubmit"))
    assert prompts(plugin, passing, failing, env={"V": value}) == ["yes", ""]
    assert prompts(plugin, passing, "") == ["", ""]
    assert "warning" not in plugin.run("check", "--rules", plugin.root / "rules.toml").stderr


def test_a_bound_that_is_no_number_is_reported(plugin):
    plugin.rules(rule('if.tool_input.timeout = { above = "{{ env.V }}" }', 'deny = "Too long."'))
    result = plugin.tool("Bash", {"command": "ls", "timeout": 5}, env={"V": "lots"})
    assert result.decision == "deny" and "gave no number" in result.told


@pytest.mark.parametrize(
    "text", ["{{ secrets.TOKEN }}", "${{ env.TOKEN }}", "{{", "{{.Values}}", "{{ user }}"]
)
def test_another_languages_braces_are_plain_text(plugin, text):
    plugin.rules(rule(f'if.content = {{ contains = "{text}" }}', 'deny = "No."'))
    written = [
        plugin.tool("Write", {"file_path": "/a", "content": one}).decision for one in (f"a{text}b", "ab")
    ]
    assert written == ["deny", None]


def test_a_slip_in_a_tests_template_is_reported(plugin):
    result = plugin.rules(rule('if.cwd = "{{ project | nmae }}"', 'deny = "No."')).run("check")
    assert result.status == 1 and "did you mean `name`?" in result.stderr
    for slip, name in (("projet", "project"), ("evn.X", "env"), ("sesion_id", "session_id")):
        result = plugin.rules(rule(f'if.cwd = "{{{{ {slip} }}}}"', 'deny = "No."')).run("check")
        assert f"did you mean `{name}`?" in result.stdout + result.stderr


def test_a_test_on_the_path_is_judged_for_each_path(plugin):
    plugin.rules(
        rule('if.tool = "Read"', 'add.seen = "{{ path }}"')
        + rule(
            'if.writes = "*.py"',
            'unless.state.seen = { is = "{{ path }}" }',
            'deny = "Read {{ path | name }}."',
        )
    )
    plugin.tool("Read", {"file_path": str(plugin.project / "a.py")})
    assert plugin.bash("touch a.py").silent
    assert plugin.bash("touch a.py b.py").reason == "Read b.py."


def test_max_takes_a_template(plugin):
    plugin.rules(rule('context = "yes"', "max = \"{{ env.MOST | default '1' }}\"", on="UserPromptSubmit"))
    assert prompts(plugin, "a", "b", "c", env={"MOST": "2"}) == ["yes", "yes", ""]
    assert "gave no number" in plugin.fire("UserPromptSubmit", {"MOST": "many"}).told


def test_a_loop_goes_as_far_as_its_templates_max(plugin):
    plugin.rules(rule('deny = "Again."', 'max = "{{ env.MOST }}"', on="Stop"))
    env = {"MOST": "12", "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "50"}
    replies = [plugin.fire("Stop", env, stop_hook_active=bool(turn)).reason for turn in range(13)]
    assert replies == ["Again."] * 12 + [""]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["if.count = { every = 2 }"], ["", "2", "", "4", "", "6"]),
        (["if.count = 3"], ["", "", "3", "", "", ""]),
        (["unless.count = { below = 5 }"], ["", "", "", "", "5", "6"]),
        (["if.count = { every = 2 }", "max = 2"], ["", "2", "", "4", "", ""]),
        (["if.count = 2", 'per = "{{ prompt }}"'], ["", "", "2", "2", "", ""]),
        (["if.count = 2", 'if.prompt = "a"'], ["", "", "2", "", "", ""]),
    ],
)
def test_a_condition_on_count(plugin, lines, expected):
    plugin.rules(rule(*lines, 'context = "{{ count }}"', on="UserPromptSubmit"))
    assert prompts(plugin, *"ababab") == expected


def test_a_reset_restarts_it_and_examples_state_it(plugin):
    examples = 'fires = [{ count = 2 }]\nignores = [{ count = 1 }, "ls"]'
    plugin.rules(rule("if.count = { above = 1 }", 'reset = "prompt"', 'ask = "More?"', examples))
    assert [plugin.bash("ls").decision for _ in range(2)] == [None, "ask"]
    plugin.fire("UserPromptSubmit")
    assert plugin.bash("ls").silent
    assert "3 passed" in plugin.run("test").stdout


def test_sums(plugin):
    keep = rule('set.total = "{{ state.total | plus prompt }}"', on="UserPromptSubmit")
    over = rule(
        "if.'state.total | minus 1' = { above = 0 }", 'context = "{{ state.total }}"', on="UserPromptSubmit"
    )
    plugin.rules(keep + over)
    assert prompts(plugin, "0.1", "1.1", "0.8") == ["", "1.2", "2"]
    assert "need numbers" in plugin.fire("UserPromptSubmit", prompt="two").told


def test_the_difference_of_two_times_is_seconds(plugin):
    plugin.rules(rule('context = "{{ prompt | minus env.START }}"', on="UserPromptSubmit"))
    assert prompts(plugin, "2027-01-02T10:01:30+01:00", env={"START": "2027-01-02T09:00:00Z"}) == ["90"]


REPORT = '{"errors": 2, "results": [{"file": "a, b.py"}, {"file": "c.py"}]}'


@pytest.mark.parametrize(
    ("printed", "template", "expected"),
    [
        ("a, b\r\n\nc\n", "output | lines | count", "2"),
        ("a, b\r\n\nc\n", "output | lines", '"a, b", c'),
        ("a, b\r\n\nc\n", "output | lines | join ' + '", "a, b + c"),
        ("", "output | count", "0"),
        ("a\n\nb\n", "output | count", "3"),
        ("a.py\nb.md\nc.py", "output | matching '*.py'", "a.py, c.py"),
        (REPORT, "output | parse errors | plus 1", "3"),
        (REPORT, "output | parse results.file | join '\\\\n'", "a, b.py\nc.py"),
        (REPORT, "output | parse none | default 'no'", "no"),
        ("[1, 2]", "output | parse | plus 0", "3"),
    ],
)
def test_output_as_data_leaves_stderr_out(plugin, printed, template, expected):
    (plugin.project / "printed").write_bytes(printed.encode())
    plugin.rules(
        rule('run = ["sh", "-c", "echo warning >&2; cat printed"]', f'context = "{{{{ {template} }}}}"')
    )
    assert plugin.bash("ls").context == expected


def test_a_list_from_output_is_tested_and_spread(plugin):
    (plugin.project / "printed").write_text(REPORT)
    plugin.rules(
        rule(
            'run = ["cat", "printed"]',
            "passed.if.'output | parse results | count' = { above = 1 }",
            'passed.run = ["printf", "<%s>", "{{ output | parse results.file }}"]',
            'passed.passed.context = "{{ output }}"',
        )
    )
    assert plugin.bash("ls").context == "<a, b.py><c.py>"
    (plugin.project / "printed").write_text('{"results": []}')
    assert plugin.bash("ls").silent
    (plugin.project / "printed").write_text("Segmentation fault")
    assert "`parse` needs JSON" in plugin.bash("ls").told


def test_output_that_was_cut_is_no_list(plugin):
    plugin.rules(rule('run = ["seq", "200000"]', "passed.if.'output | count' = 0", 'passed.tell = "None."'))
    assert "limit of 256 KiB" in plugin.bash("ls").told


def test_storing_output_beside_a_second_run_is_warned_of(plugin):
    plugin.rules(rule('run = ["true"]', 'passed.set.first = "{{ output }}"', 'passed.run = ["false"]'))
    result = plugin.run("check")
    assert "beside the first `run`" in result.stdout + result.stderr


def test_a_path_pattern_takes_braces(plugin):
    examples = 'fires = ["src/a/b.ts", "lib/c.js"]\nignores = ["docs/c.js", "lib/c.json"]'
    plugin.rules(rule('if.writes = "{src,lib}/**/*.{js, ts}"', 'deny = "No."', examples))
    assert "4 passed, 0 failed" in plugin.run("test").stdout
    assert (
        "more than 10,000"
        in plugin.rules(rule(f'if.path = "{"{a,b}" * 30}"', 'deny = "No."')).run("check").stderr
    )


def test_a_logs_text_keeps_its_line_breaks_and_no_other_control(plugin):
    plugin.rules(rule('log = { file = "a.md", text = "## Prompt\\n\\n{{ prompt }}" }', on="UserPromptSubmit"))
    prompts(plugin, "a\r\nb\x1b[2J")
    assert (plugin.project / "a.md").read_bytes() == b"## Prompt\n\na\nb\\u001b[2J\n"


def test_branch_takes_alternatives(plugin):
    fires = 'fires = [{ branch = "main" }, { branch = "release/2" }]\nignores = [{ branch = "mainly" }]'
    plugin.rules(rule('if.branch = "main|release/*"', 'tell = "x"', fires, on="Stop"))
    assert "3 passed, 0 failed" in plugin.run("test").stdout
    assert "regex" not in plugin.run("check").stderr


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("docker run -v ./a:/a --volume=./b:/b image", None),
        ("docker run image", None),
        ("docker run -v ./a:/a -v /etc:/b image", "deny"),
        ("docker run --volume /etc:/b -v ./a:/a image", "deny"),
        ("docker run -v $(where):/a image", "deny"),
    ],
)
def test_some_other_value_of_a_repeated_flag(plugin, line, decision):
    plugin.rules(rule('if.command = "docker run -v|--volume!=./*"', 'deny = "Mount only the project."'))
    assert plugin.bash(line).decision == decision


def test_token_totals_count_each_reply_once_and_take_in_subagents(plugin):
    def reply(name, output):
        usage = {"input_tokens": 10, "cache_read_input_tokens": 100, "output_tokens": output}
        return json.dumps({"type": "assistant", "message": {"id": name, "usage": usage}}) + "\n"

    transcript = plugin.home / "session.jsonl"
    transcript.write_text(reply("a", 1) + reply("a", 5))
    names = " ".join(f"{{{{ session.{kind}_tokens }}}}" for kind in ("input", "cached", "output", "total"))
    plugin.rules(rule(f'context = "{names}"'))
    assert plugin.bash("ls", transcript_path=str(transcript)).context == "110 100 5 115"
    (plugin.home / "session/subagents").mkdir(parents=True)
    (plugin.home / "session/subagents/agent-1.jsonl").write_text(reply("s", 2))
    with transcript.open("a") as file:
        file.write(reply("a", 6) + reply("b", 1))
    assert plugin.bash("ls", transcript_path=str(transcript)).context == "330 300 9 339"
