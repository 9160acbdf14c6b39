"""`relay`: a hook script's own answer, passed on to the host."""

import json

import pytest


def wrap(plugin, script, event="PreToolUse", more=""):
    plugin.write("hook.sh", script)
    rule = f'id = "old"\non = "{event}"\nrun = ["sh", "{{{{ plugin }}}}/hook.sh"]\nrelay = true'
    return plugin.rules(f"{more}\n[[rule]]\n{rule}")


def prints(reply):
    return f"echo 'a stray line' >&2; cat <<'END'\n{json.dumps(reply, indent=1)}\nEND"


def decides(decision, **more):
    fields = {
        "hookEventName": "PreToolUse",
        "permissionDecision": decision,
        "permissionDecisionReason": "Mine.",
    }
    return prints({"hookSpecificOutput": {**fields, **more}})


@pytest.mark.parametrize(
    ("script", "decision"),
    [
        (decides("deny"), "deny"),
        (decides("ask"), "ask"),
        ("echo Loading; " + decides("deny"), "deny"),
        (prints({"decision": "block", "reason": "Mine."}), "deny"),
        ("echo ignored; echo Mine. >&2; exit 2", "deny"),
    ],
)
def test_a_refusal_is_relayed(plugin, script, decision):
    result = wrap(plugin, script).bash("ls")
    assert (result.decision, result.reason) == (decision, "Mine.")


def test_an_approval_and_a_new_input_are_relayed(plugin):
    result = wrap(
        plugin, decides("allow", updatedInput={"command": "ls -l"}, additionalContext="Long.")
    ).bash("ls")
    assert (result.decision, result.context) == ("allow", "Long.")
    assert result.specific["updatedInput"] == {"command": "ls -l"}


def test_plain_text_is_context_only_where_the_host_takes_it_so(plugin):
    assert wrap(plugin, "echo Hello", "UserPromptSubmit").fire("UserPromptSubmit").context == "Hello"
    assert wrap(plugin, "echo Hello").bash("ls").silent


def test_a_script_that_fails_blocks_nothing_and_the_person_is_told(plugin):
    result = wrap(plugin, "echo Broken >&2; exit 1").bash("ls")
    assert result.decision is None and "status 1: Broken" in result.told


def test_it_starts_in_the_calls_folder_with_the_payload(plugin):
    (folder := plugin.project / "worktree").mkdir()
    result = wrap(plugin, "pwd >&2; grep -o needle >&2; exit 2").bash("ls needle", cwd=str(folder))
    assert result.reason.split() == [str(folder), "needle"]


def test_a_mode_changes_a_relayed_denial(plugin):
    assert wrap(plugin, decides("deny"), more='mode.old = "ask"').bash("ls").decision == "ask"


def test_a_script_cannot_keep_the_agent_going_for_ever(plugin):
    wrap(plugin, prints({"decision": "block", "reason": "More."}), "Stop")
    replies = [plugin.fire("Stop", stop_hook_active=bool(turn)).reason for turn in range(4)]
    assert replies == ["More."] * 3 + [""]


def test_it_needs_a_run(plugin):
    result = plugin.rules('[[rule]]\non = "Stop"\nrelay = true').run("check")
    assert result.status == 1 and "`relay` needs `run`" in result.stderr
