import pytest

from hookkit.authoring.lint.rules import warnings
from hookkit.authoring.loading import load

PRE = '[[rule]]\non = "PreToolUse"\ndeny = "no"\n'


@pytest.fixture
def warned(tmp_path):
    def found(text):
        (tmp_path / "long.md").write_text("x" * 10_001)
        (tmp_path / "rules.toml").write_text(text)
        return [str(warning) for warning in warnings(load(str(tmp_path / "rules.toml")))]

    return found


def on(event, body):
    return f'[[rule]]\non = "{event}"\n{body}'


CASES = [
    (PRE + "if.session.idle = true", "never on PreToolUse"),
    (on("UserPromptSubmit", 'tell = "x"\nif.session.context_percent = 80'), "never on UserPromptSubmit"),
    (PRE + 'if.command = "Bash(git push:*)"', "write `git push`"),
    (PRE + 'if.tool_input.file_path = "src/**"', "use `path`"),
    (PRE + 'if.cwd = "~/work/*"', "is an absolute path"),
    (PRE + "if.path = { regex = '{{ projct }}/a' }", "did you mean `project`?"),
    (PRE + 'if.tool_input.timeout = "> 5000"', "{ above = 5000 }"),
    (PRE + "if.cwd = { regex = '/secret/i' }", "ignore_case"),
    (on("PreToolUse", 'rewrite.command = "{{ command }} -q"'), "command | raw"),
    (PRE + 'if.tool_input.url = "^https"', "regex syntax"),
    (PRE + 'if.tool_input.command = "rm .*"', "regex syntax"),
    (PRE + 'if.tool_input.command = "git.*push"', "regex syntax"),
    (PRE + "if.path = '.*\\.env$'", "regex syntax"),
    (PRE + "if.command = 'rm\\s+-rf'", "regex syntax"),
    (PRE + 'if.env.STAGE = "test|live"', "write a list"),
    (PRE + 'if.content = "TODO"', "whole of the new text"),
    (PRE + 'if.tool = "bash"', "did you mean `Bash`?"),
    (PRE + 'if.tool = "Bash(git *)"', "no tool"),
    (PRE + 'if.tool = "mcp__github"', "mcp__SERVER__TOOL"),
    (PRE + 'if.tool = "Bash"\nif.tool_input.comand = "*"', "did you mean `command`?"),
    (PRE + 'if.tool_input.filepath = "*"', "did you mean `file_path`?"),
    (PRE + "if.env.CLAUDE_FILE_PATHS = true", "never sets"),
    (PRE + "if.env.CLAUDE_PROJECT_DIRS = true", "did you mean `CLAUDE_PROJECT_DIR`?"),
    (PRE + "if.state.dirty = true", "no rule sets `state.dirty`"),
    (PRE + 'id = "a"\n' + PRE + 'id = "a"', "also used at rules.toml:1"),
    (PRE + 'if.tool = "Read"\nif.command = "ls"', "can never match"),
    (PRE + 'if.command = "git push"\nunless.command = "git"', "can never match"),
    (PRE + "if.env.A = true\nunless.env.A = true", "can never match"),
    (PRE + "if.env.A = { above = 5, below = 2 }", "no number"),
    (PRE + "allow = true", "`allow` does nothing beside `deny`"),
    (PRE + 'max = 2\nreset = "PreToolUse"', "never reached"),
    (on("PreToolUse", 'if.tool_input.command = "ls*"\nallow = true'), "use `if.command`"),
    (on("SessionStart", 'if.source = "start"\ntell = "x"'), "did you mean `startup`?"),
    (on("SessionStart", 'context = { file = "long.md" }'), "10,001 characters"),
    (on("UserPromptExpansion", 'if.command_name = "/deploy"\ntell = "x"'), "has no slash"),
    (on("Stop", 'run = ["ls", "*.py"]'), "no shell to expand `*.py`"),
    (on("FileChanged", 'run = ["make"]'), "watchPaths"),
    (on("Stop", 'run = ["pytest -q"]'), "one program's name"),
    (on("Stop", 'run = ["a", "|", "b"]'), "no shell"),
    (on("Stop", 'run = ["${CLAUDE_PLUGIN_ROOT}/x"]'), "no shell to expand"),
    (on("Stop", 'run = ["sh", "-c", "ruff $CLAUDE_FILE_PATHS"]'), "never sets"),
    ('[[rule]]\non = ["Stop", "UserPromptSubmit"]\nif.prompt = "x"\ntell = "x"', "never match on Stop"),
]


@pytest.mark.parametrize(("text", "expected"), CASES, ids=[text[-40:] for text, _ in CASES])
def test_a_rule_that_cannot_work_is_named(warned, text, expected):
    (warning,) = warned(text)
    assert expected in warning


@pytest.mark.parametrize(
    "body",
    [
        'if.path = [".env.*", ".*", "src/**/*.test.*"]',
        'if.command = ["git push -f|--force", "rm -r .*"]',
        'if.tool = "mcp__github__*|Edit"',
        'if.tool_input.url = "https://example.*"',
        "if.env.CLAUDE_AUTO_QUESTIONS_OK = true",
        'if.command = "git"\nunless.command = "git status"',
        'if.path = ".env*"\nunless.path = ".env.example"',
        'if.tool_input.file_path = ["*.py", "/etc/*"]',
        'if.path = "{{ plugin }}/**"\nif.content = "*{{ project }}*"',
        "if.session.context_percent = { above = 80 }",
        "if.state.a = false\nset.a = true",
    ],
)
def test_a_sound_rule_gets_no_warning(warned, body):
    assert warned(PRE + body) == []
