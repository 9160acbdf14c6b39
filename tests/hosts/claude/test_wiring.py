import pytest

from hookkit.authoring.loading import load
from hookkit.hosts.claude.wiring import entries
from hookkit.hosts.claude.wiring.command_line import IN_PLUGIN, command_line


@pytest.fixture
def rules(tmp_path):
    def compiled(*bodies):
        (tmp_path / "rules.toml").write_text("".join(f"[[rule]]\non = {body}\n" for body in bodies))
        return load(str(tmp_path / "rules.toml")).rules

    return compiled


def matchers(rules):
    table = entries.hooks_table(rules)
    return {event: table[event][0].get("matcher") for event in entries.needs(rules)}


@pytest.mark.parametrize(
    ("condition", "matcher"),
    [
        ("", None),
        ('if.tool = "Write|Edit"', "Edit|Write"),
        ('if.tool = "Write"', "Write|apply_patch|edit"),
        ('if.tool = ["Read", "mcp__a__*"]', "^(?:Read|mcp__a__.*|MCP:.*|a-.*|a/.*|read_file|view_image)$"),
        ("if.tool = { regex = 'x' }", None),
        ('unless.tool = "Read"', None),
        ('if.content = "*x*"', "Edit|NotebookEdit|Write"),
        (
            'if.writes = "x"\nif.tool = "*Edit"',
            "^(?:.*Edit|Edit|NotebookEdit|mcp__.*|.*-.*|.*/.*|Delete|MCP:.*|edit|notebook_edit)$",
        ),
        ("if.path = false", None),
    ],
)
def test_only_the_tools_that_a_rule_can_match_are_wired(rules, condition, matcher):
    assert matchers(rules(f'"PostToolUse"\n{condition}\ntell = "x"')) == {"PostToolUse": matcher}


@pytest.mark.parametrize(
    ("body", "events"),
    [
        ('"PreToolUse"\nif.command = "x"\ndeny = "x"', "PreToolUse PreSkillShellCommand"),
        ('"PreToolUse"\nif.command = "x"\nallow = true', "PreToolUse"),
        (
            '"PostToolUse"\nrun = ["x"]\nbackground = true\nfailed.tell = "x"',
            "PostToolUse UserPromptSubmit Stop",
        ),
        ('"Stop"\ndeny = "x"', "UserPromptSubmit Stop"),
        ('"Stop"\nexit = true', "UserPromptSubmit SessionEnd Stop StopFailure"),
        ('"StopFailure"\nretry = "x"', "UserPromptSubmit SessionEnd Stop StopFailure"),
        ('"SessionStart"\ncontext = "x"\nmax = 1\nreset = "PostCompact"', "SessionStart PostCompact"),
    ],
)
def test_resets_and_cancellations_are_wired(rules, body, events):
    assert sorted(matchers(rules(body))) == sorted(events.split())


def test_handlers_fit_their_rules(rules):
    table = entries.hooks_table(
        rules(
            '"PreToolUse"\nrun = ["x"]\ntimeout = "3m"\nfailed.deny = "x"',
            '"StopFailure"\nretry = "x"\nwait = ["10s", "1h"]',
            '"PostToolUse"\nrun = ["x"]\nbackground = true\ntimeout = "1h"',
        )
    )
    handlers = {event: groups[0]["hooks"][0] for event, groups in table.items()}
    assert handlers["PreToolUse"] == {
        "type": "command",
        "command": command_line(IN_PLUGIN, "PreToolUse", blocks=True),
        "timeout": 210,
        "onFailure": "block",
    }
    assert (handlers["StopFailure"]["timeout"], handlers["StopFailure"]["asyncRewake"]) == (3630, True)
    assert (handlers["PostToolUse"]["timeout"], "onFailure" in handlers["PostToolUse"]) == (30, False)


def test_gaps(rules):
    old = entries.hooks_table(rules('"PostToolUse"\nif.tool = "Edit|mcp__*"\ntell = "x"'))
    assert entries.gaps(rules('"PostToolUse"\nif.tool = "mcp__*|mcp__a__b"\ntell = "x"'), old) == []
    assert entries.gaps(
        rules('"PostToolUse"\nif.tool = "Write"\nrun = ["x"]', '"SessionEnd"\nrun = ["x"]'), old
    ) == [
        "PostToolUse is not wired for Write",
        "PostToolUse has too short a timeout",
        "SessionEnd is not wired",
    ]
