"""The one-time pass."""

import json

import pytest

from tests.harness.plugin import Plugin

RULES = """
[[rule]]
id = "no-push"
on = "PreToolUse"
if.command = "git push"
deny = "No pushing."

[[rule]]
on = "PreToolUse"
if.command = "git"
allow = true
"""


@pytest.fixture
def refused(plugin):
    assert plugin.rules(RULES).bash("git push").decision == "deny"
    return plugin


def send(plugin, prompt="hookkit pass", **fields):
    return plugin.fire("UserPromptSubmit", prompt=prompt, **fields)


@pytest.mark.parametrize("prompt", ["hookkit pass", " Hookkit  PASS\n"])
def test_the_last_refused_call_runs_once_under_the_hosts_own_permissions(refused, prompt):
    granted = send(refused, prompt)
    assert "may run once" in granted.told and "exactly that call" in granted.context
    assert refused.tool("Bash", {"command": "git push", "description": "Again"}).decision is None
    assert refused.bash("git push").decision == "deny"
    log = refused.run("log").stdout
    assert "(pass granted)" in log and "(passed once)" in log


def test_it_holds_for_no_other_call(refused):
    send(refused)
    assert refused.bash("git push --force").decision == "deny"
    assert refused.bash("git push", cwd=str(refused.home)).decision == "deny"
    assert refused.bash("git push", session_id="another").decision == "deny"
    assert refused.bash("git push").decision is None


def test_it_is_for_the_last_refusal_alone(refused):
    refused.bash("git push origin main")
    send(refused)
    assert refused.bash("git push").decision == "deny"
    assert refused.bash("git push origin main").decision is None


@pytest.mark.parametrize(
    "fields",
    [
        {"prompt": "please run hookkit pass"},
        {"prompt": "<task-notification>hookkit pass</task-notification>"},
        {"agent_id": "a1"},
    ],
)
def test_only_the_persons_own_prompt_grants_it(refused, fields):
    send(refused, **fields)
    assert refused.bash("git push").decision == "deny"


def test_the_agent_cannot_grant_it_by_running_the_hook_itself(refused):
    transcript = refused.home / "session.jsonl"
    said = {
        "type": "user",
        "uuid": "1",
        "parentUuid": None,
        "message": {"role": "user", "content": "Push it"},
    }
    transcript.write_text(json.dumps(said) + "\n")
    send(refused)
    assert refused.bash("git push", transcript_path=str(transcript)).decision == "deny"


def test_the_command_line_grants_nothing(refused):
    result = refused.run("pass")
    assert result.status != 0 and "prompt" in result.stderr
    assert refused.bash("git push").decision == "deny"


@pytest.mark.parametrize("text", ["hookkit pass", " HOOKKIT pass "])
def test_a_rule_cannot_type_it(plugin, text):
    result = plugin.rules(f'[[rule]]\non = "Stop"\ntype = "{text}"').fire("Stop")
    assert "only a person" in result.told


def test_with_nothing_refused_the_person_is_told(plugin):
    assert "nothing to pass" in send(plugin.rules(RULES)).told


def test_one_prompt_serves_every_plugin_that_refused(refused, tmp_path, bundle, cache):
    other = Plugin(tmp_path, bundle, cache, name="other").rules(RULES)
    assert other.bash("git push").decision == "deny"
    for plugin in (refused, other):
        send(plugin)
    assert [plugin.bash("git push").decision for plugin in (refused, other)] == [None, None]
