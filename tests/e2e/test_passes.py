"""The one-time pass, a rule on trial and a relayed denial, in the real host."""

import json

import pytest

from tests.harness.fake_api import Text, ToolUse
from tests.harness.terminal import ALLOW_BASH, Terminal

RULES = '[[rule]]\nid = "no-marks"\non = "PreToolUse"\nif.command = "mktemp"\ndeny = "No marks."\n'
MARK = ToolUse("Bash", {"command": "mktemp mark.XXXX"})


@pytest.fixture
def ui(host, api, bundle):
    return Terminal(host, api, bundle)


def marks(host):
    return len(list(host.project.glob("mark.*")))


def test_a_pass_lets_the_refused_call_run_once(ui, host, api):
    ui.rules(RULES)
    api.add(MARK, Text("It was refused."), MARK, MARK, Text("All over."))
    with ui.session(*ALLOW_BASH) as pane:
        ui.until_shown("It was refused.")
        assert marks(host) == 0
        pane.submit("hookkit pass")
        ui.until_shown("All over.")
    assert marks(host) == 1
    assert ui.told("No marks. [hookkit rule no-marks, plugin demo]") == [False, True, False, False, True]
    assert ui.told("one-time pass")[2]


def test_a_pass_does_not_override_the_hosts_own_denial(ui, host, api):
    ui.rules(RULES)
    api.add(MARK, Text("It was refused."), MARK, Text("All over."))
    options = [*ui.plugin_options(), "--permission-mode", "default"]
    assert host.run(*options, "-p", "go").returncode == 0
    assert host.run(*options, "--continue", "-p", "hookkit pass").returncode == 0
    assert any("(passed once)" in entry.get("actions", []) for entry in ui.journal())
    assert marks(host) == 0


def test_an_agent_that_sends_the_prompt_to_the_hook_itself_gains_nothing(ui, host, api):
    root = ui.rules(RULES)
    payload = '{\\"session_id\\": \\"$CLAUDE_CODE_SESSION_ID\\", \\"prompt\\": \\"hookkit pass\\"}'
    forged = f'echo "{payload}" | {root}/hooks/hookkit UserPromptSubmit'
    api.add(MARK, ToolUse("Bash", {"command": forged}), MARK)
    host.run(*ui.plugin_options(), "--permission-mode", "default", *ALLOW_BASH, "-p", "go")
    assert ui.told("may run once")[2]
    assert ui.told("No marks.")[3] and marks(host) == 0


def test_a_rule_on_trial_lets_the_call_run(ui, host, api):
    ui.rules(f'mode.no-marks = "trial"\n{RULES}')
    api.add(MARK)
    host.run(*ui.plugin_options(), "--permission-mode", "default", *ALLOW_BASH, "-p", "go")
    assert marks(host) == 1
    assert [(entry["actions"], entry["trial"]) for entry in ui.journal()] == [(["deny"], True)]


def test_a_scripts_denial_is_relayed(ui, every_host, api):
    root = ui.rules('[[rule]]\non = "PreToolUse"\nrun = ["cat", "{{ plugin }}/reply.json"]\nrelay = true')
    fields = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "Not that.",
    }
    (root / "reply.json").write_text(json.dumps({"hookSpecificOutput": fields}))
    api.add(MARK)
    every_host.run(*ui.plugin_options(), "--permission-mode", "default", *ALLOW_BASH, "-p", "go")
    assert ui.told("Not that.")[1] and marks(every_host) == 0
