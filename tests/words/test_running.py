"""A check that gave no verdict never passes for one that did."""

import pytest

GUARD = '[[rule]]\non = "PreToolUse"\nrun = {argv}\ntimeout = 0.5\nfailed.deny = "No."\n{conditions}\n'
NO_VERDICT = [
    '["env", "no-such-program"]',
    '["sh", "missing.sh"]',
    '["python3", "missing.py"]',
    '["sleep", "9"]',
]


@pytest.mark.parametrize("argv", NO_VERDICT)
def test_a_guard_with_no_verdict_stops_the_call(plugin, argv):
    result = plugin.rules(GUARD.format(argv=argv, conditions="failed.if.status = 1")).bash("ls")
    assert result.decision == "deny"
    assert "could not check this call" in result.reason


@pytest.mark.parametrize("argv", NO_VERDICT)
def test_an_author_can_excuse_those_statuses(plugin, argv):
    excused = "failed.unless.status = [2, 124, 127]"
    assert plugin.rules(GUARD.format(argv=argv, conditions=excused)).bash("ls").decision is None


def test_another_status_of_a_script_that_exists_is_a_verdict(plugin):
    (plugin.project / "check.sh").write_text("exit 2")
    rules = GUARD.format(argv='["sh", "check.sh"]', conditions="failed.if.status = 1")
    assert plugin.rules(rules).bash("ls").silent
