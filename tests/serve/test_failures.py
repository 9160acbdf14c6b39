"""The rows of "When something is wrong"."""

import json
import subprocess
import time

import pytest

from hookkit.hosts.claude.wiring.layout import HOOK_EVENTS as EVENTS
from hookkit.system import deadline

GUARD = '[[rule]]\non = "PreToolUse"\nif.command = "git push"\ndeny = "no"\n'
RUNAWAY = "if.tool_input.command = { regex = '^(a+)+$' }"


@pytest.mark.parametrize("rules", [None, "[[rule]\n", '[[rule]]\non = "Stopp"\ntell = "x"'])
def test_rules_that_do_not_load(plugin, rules):
    if rules:
        plugin.rules(rules)
    asked = plugin.bash("ls")
    assert (asked.status, asked.decision) == (0, "ask")
    assert "rules.toml" in asked.reason
    assert plugin.bash("ls", permission_mode="dontAsk").decision == "deny"
    assert plugin.fire("PreSkillShellCommand").decision == "deny"
    for event in ("UserPromptSubmit", "Stop", "SessionStart", "PermissionRequest", "PostToolUse"):
        result = plugin.fire(event)
        assert (result.status, list(result.reply)) == (0, ["systemMessage"])
        assert "rules.toml" in result.told


def test_nothing_exits_2_by_accident(plugin):
    plugin.rules("broken")
    assert [event for event in EVENTS if plugin.fire(event).status == 2] == []
    for arguments in (
        ["Stop", "--bogus"],
        ["test", "--bogus"],
        ["stop"],
        ["--bogus"],
        ["explain", "--status", "x"],
    ):
        assert plugin.run(*arguments, stdin="{}").status != 2


@pytest.mark.parametrize("stdin", ["", "{", "[]", "{} x", b"\xff\xfe", "[" * 100_000])
def test_an_unreadable_payload(plugin, stdin):
    plugin.rules(GUARD + '[[rule]]\non = "Stop"\ndeny = "more"')
    denied = plugin.run("PreToolUse", stdin=stdin)
    assert (denied.status, denied.decision) == (0, "deny")
    assert "cannot read the payload" in denied.reason
    other = plugin.run("Stop", stdin=stdin)
    assert (other.status, other.stdout) == (1, "")
    assert "cannot read the payload" in other.stderr


def capped(plugin, event, size):
    """Feed `size` bytes under a cap on memory and CPU time. A broken pipe raises."""
    resource = pytest.importorskip("resource", reason="it needs limits on memory and CPU time")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([plugin.executable, event], env=plugin.env, preexec_fn=cap, **pipes) as hook:
        hook.stdin.write(b'{"tool_name": "Bash", "tool_input": {"command": "')
        for _ in range(size >> 20):
            hook.stdin.write(b"x" * (1 << 20))
        hook.stdin.write(b'"}}')
        hook.stdin.close()
        return hook.stdout.read(), hook.wait()


def test_a_payload_past_the_limit_is_refused(plugin):
    stdout, status = capped(plugin.rules(GUARD), "PreToolUse", 500 << 20)
    assert status == 0
    assert "limit of 64 MiB" in json.loads(stdout)["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.mark.parametrize("event", ["PostToolUse", "FromTheFuture"])
def test_a_huge_payload_with_no_rule_is_read_to_the_end(plugin, event):
    assert capped(plugin.rules(GUARD), event, 500 << 20) == (b"", 0)


def test_rules_past_the_limit_are_refused(plugin):
    assert "limit of 4 MiB" in plugin.rules(GUARD + "#" * (4 << 20)).bash("ls").reason


def test_a_line_nested_past_the_limit_is_refused(plugin):
    result = plugin.rules(GUARD).bash("echo " + "$(" * 5000 + ")" * 5000)
    assert result.decision == "deny"
    assert "100" in result.told


def test_an_unknown_event_is_silent_whatever_else_is_wrong(plugin):
    assert plugin.rules(GUARD).run("FromTheFuture", stdin="{}").silent
    assert plugin.rules("broken").run("FromTheFuture", stdin="{}").silent
    assert plugin.run("FromTheFuture", stdin="broken").silent


def test_a_runaway_regex_is_cut_off_and_the_other_rules_act(plugin):
    bodies = [
        f"{RUNAWAY}\nallow = true",  # After the question it would not be tried.
        f'{RUNAWAY}\nask = "unsure"',
        f'{RUNAWAY}\ncontext = "x"',
        'context = "y"',
    ]
    plugin.rules("".join(f'[[rule]]\non = "PreToolUse"\n{body}\n' for body in bodies))
    result = plugin.bash("a" * 60 + "!")
    assert (result.decision, result.reason, result.context) == ("ask", "unsure", "y")
    assert result.told.count("counts as matched") == 1
    assert result.told.count("was skipped") == 2


def test_a_failed_condition_settles_a_rule_that_has_one_that_cannot_be_judged(plugin):
    plugin.rules(f'[[rule]]\non = "PreToolUse"\n{RUNAWAY}\nif.env.NOPE = true\ndeny = "no"')
    assert plugin.bash("a" * 60 + "!").silent


def test_stale_wiring_is_told_once_in_a_session(plugin):
    assert plugin.rules(GUARD).run("sync").status == 0
    assert plugin.bash("ls").silent
    plugin.rules(GUARD + '[[rule]]\non = "Stop"\ntell = "x"')
    assert "Stop is not wired. Run `hookkit sync`" in plugin.bash("ls").told
    assert plugin.bash("ls").silent
    assert "hookkit sync" in plugin.bash("ls", session_id="another").told
    plugin.run("sync")
    assert plugin.bash("ls", session_id="a-third").silent


def test_the_rules_option_and_a_file_beside_the_executable_come_first(plugin):
    plugin.rules(GUARD)
    plugin.write("hooks/rules.toml", GUARD.replace('"no"', '"beside"'))
    assert plugin.bash("git push").reason == "beside"
    other = plugin.write("other.toml", GUARD.replace('"no"', '"given"'))
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push"}))
    for arguments in (["--rules", other], [f"--rules={other}"], ["--rules", "../demo/other.toml"]):
        assert plugin.run("PreToolUse", *arguments, stdin=payload).reason == "given"


@pytest.mark.parametrize(
    ("body", "decision"),
    [
        ('if.path = "{{ state.frozen }}/**"\ndeny = "no"', "deny"),
        ('unless.exists = "{{ state.frozen }}"\nallow = true', None),
    ],
)
def test_a_pattern_whose_value_cannot_be_read_cannot_be_judged(plugin, body, decision):
    state = plugin.home / ".local/state/hookkit/rules/demo/sessions/session-1.json"
    state.parent.mkdir(parents=True)
    state.write_text('{"version": 99}')
    result = plugin.rules(f'[[rule]]\non = "PreToolUse"\n{body}').bash("cat a")
    assert result.decision == decision
    assert "could not be judged" in result.told


def test_slow_conditions_share_the_time_of_one_call(monkeypatch):
    monkeypatch.setattr(deadline, "_IN_ALL", 0.9)
    one_call = deadline.Deadline()
    with pytest.raises(deadline.Overrun):
        for _ in range(20):
            one_call.within(time.sleep, 0.1)
    deadline.Deadline().within(time.sleep, 0.1)
