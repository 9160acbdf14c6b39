"""Guards whose program cannot start, and the bound on all of a plugin's loops together."""

import pytest

MISSING = '[[rule]]\nid = "check"\non = "{}"\nrun = ["no-such-program"]\n{}'


@pytest.mark.parametrize(
    ("event", "rest", "decision"),
    [
        ("PreToolUse", 'failed.deny = "no"', "deny"),
        ("PreToolUse", 'failed.ask = "sure?"', "ask"),
        ("PreToolUse", 'passed.deny = "found"', "deny"),
        ("PreToolUse", 'failed.if.status = 2\nfailed.deny = "no"', "deny"),
        ("PreToolUse", 'ask = "{{ output }}"', "ask"),
        ("PreToolUse", 'allow = true\npassed.run = ["true"]\npassed.failed.deny = "no"', "deny"),
        ("PermissionRequest", 'failed.deny = "no"', "deny"),
        ("PreToolUse", "passed.allow = true", None),
        ("PreToolUse", 'failed.context = "hm"', None),
        ("PostToolUse", 'failed.deny = "no"', None),
    ],
)
def test_a_guard_that_cannot_start_stops_the_call(plugin, event, rest, decision):
    result = plugin.rules(MISSING.format(event, rest)).bash("ls", event=event)
    assert result.decision == decision
    assert ("`check` could not check this call: `no-such-program`" in result.reason) is bool(decision)


@pytest.mark.parametrize("tool_input", [{}, {"list": []}, {"list": "\0"}])
def test_a_guard_that_lacks_its_arguments_stops_the_call(plugin, tool_input):
    plugin.rules('[[rule]]\non = "PreToolUse"\nrun = ["false", "{{ tool_input.list }}"]\npassed.deny = "no"')
    result = plugin.tool("X", tool_input)
    assert result.decision == "deny"
    assert "could not check this call" in result.reason


def nag(reply, rest=""):
    return f'[[rule]]\non = "Stop"\nif.last_assistant_message = "{reply}"\ndeny = "again"\n{rest}\n'


def refusals(plugin, replies):
    return sum(plugin.fire("Stop", last_assistant_message=reply).decision == "block" for reply in replies)


def test_rules_that_take_turns_share_a_bound_until_a_persons_prompt(plugin):
    plugin.rules(nag("a") + nag("b"))
    assert refusals(plugin, "ab" * 7) == 10
    plugin.fire("UserPromptSubmit-task-notification")
    assert "sent back 10 times" in plugin.fire("Stop", last_assistant_message="a").told
    plugin.fire("UserPromptSubmit")
    assert refusals(plugin, "ab") == 2


@pytest.mark.parametrize(
    ("rules", "replies", "expected"),
    [
        (nag("a", "max = 12") + nag("b"), "a" * 13 + "b" * 4, 15),
        (nag("a", "max = 1"), "ab" * 12, 10),
        (nag("a", 'reset = "PostCompact"\nmax = 12'), "ab" * 13, 12),
        (nag("*", 'per = "{{ last_assistant_message }}"'), "abcdefghijkl", 10),
        (nag("a") * 5, "aaaa", 3),
    ],
    ids=["high-max", "low-max", "own-reset", "per", "together"],
)
def test_how_far_rules_get(plugin, rules, replies, expected):
    assert refusals(plugin.rules(rules), replies) == expected


def test_a_check_that_passes_is_not_exhausted_by_the_rounds_of_others(plugin):
    check = '[[rule]]\non = "Stop"\nrun = ["true"]\nfailed.deny = "red"\n'
    refusals(plugin.rules(nag("a") + nag("b") + check), "ab" * 5)
    assert plugin.fire("Stop", last_assistant_message="done").silent


def test_a_quick_run_at_the_end_of_a_session_is_still_heard(plugin):
    plugin.rules('[[rule]]\non = "SessionEnd"\nrun = ["echo", "bye"]\ntell = "{{ output }}"')
    result = plugin.fire("SessionEnd")
    assert (result.status, result.stderr) == (2, "bye\n")
