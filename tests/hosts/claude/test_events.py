"""The event table against the host's types and recorded payloads, and each event's replies."""

import json

import pytest

from hookkit.authoring.loading import load
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS, TOOL_NAMES
from hookkit.hosts.claude.wiring.entries import hooks_table
from hookkit.hosts.claude.wiring.layout import HOOK_EVENTS as EVENTS
from tests.harness.payloads import unknown_to_the_table
from tests.harness.plugin import DATA, recorded, unsigned
from tools import events_page

HOST = json.loads((DATA / "host-names.json").read_text())
RECORDINGS = sorted(path.stem for path in (DATA / "payloads").glob("*.json"))
MUTE = [name for name, event in EVENTS.items() if event.has("mute")]
# In the host's types, and ignored or refused by the host.
IGNORED = {
    "Notification": {"additionalContext"},
    "Setup": {"additionalContext"},
    "PreSkillShellCommand": {"updatedInput"},
}


def rule(on, *lines):
    return "\n".join(["[[rule]]", f"on = {json.dumps(on)}", *lines, ""])


def takers(action):
    return [name for name, event in EVENTS.items() if event.takes(action)]


def specific(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def test_the_table_has_the_hosts_events_and_each_is_recorded():
    assert (
        EVENTS.keys() == HOST["fields"].keys() == {recorded(name)["hook_event_name"] for name in RECORDINGS}
    )


def test_recorded_payloads_hold_nothing_that_the_table_lacks():
    assert [name for recording in RECORDINGS for name in unknown_to_the_table(recorded(recording))] == []
    assert list(unknown_to_the_table({"hook_event_name": "Setup", "trigger": "x", "effort": {"y": 1}})) == [
        "Setup.trigger=x",
        "Setup.effort.y",
    ]


@pytest.mark.parametrize("name", EVENTS)
def test_fields_and_their_values_agree_with_the_types(name):
    ours = {field.partition(".")[0]: set(values) for field, values in EVENTS[name].field_values().items()}
    theirs = {**HOST["common_fields"], **HOST["fields"][name], "hook_event_name": []}
    theirs["permission_mode"] = HOST["permission_modes"]
    assert ours == {field: set(values) for field, values in theirs.items()}


@pytest.mark.parametrize("name", EVENTS)
def test_replies_agree_with_the_types(name):
    event = EVENTS[name]
    theirs = HOST["permission_decision"] if event.deny == "behavior" else HOST["replies"][name]
    ours = event.reply_shapes().keys() - HOST["common_replies"].keys()
    ours |= {"additionalContext"} if event.takes("context") and not event.has("plain") else set()
    ours |= {"updatedInput"} if event.takes("rewrite") else set()
    ours |= {"permissionDecision", "permissionDecisionReason"} if event.deny == "permission" else set()
    ours |= {"behavior", "message"} if event.deny == "behavior" else set()
    assert ours == theirs.keys() - IGNORED.get(name, set())
    for field, shape in event.reply_shapes().items():
        assert (shape.split("|") if "|" in shape else []) == theirs.get(field, [])


def test_tools_agree_with_the_types():
    names = {name.removesuffix("Tool") for name in TOOL_NAMES}
    assert HOST["tools"].keys() - names == {"Mcp"}
    for tool in HOST["tools"].keys() & INPUT_FIELDS.keys():
        # The host adds these before it calls a hook, or offers them in only some sessions.
        extra = {"ExitPlanMode": ["plan", "planFilePath"], "WebSearch": ["mode"]}.get(tool, [])
        assert set(INPUT_FIELDS[tool].split()) == {*HOST["tools"][tool], *extra}, tool


@pytest.mark.parametrize("rules", ["", rule(list(EVENTS), "if.env.NEVER_SET = true", 'tell = "x"')])
def test_every_event_is_silent_when_no_rule_matches(plugin, rules):
    plugin.rules(rules)
    assert [name for name in EVENTS if not plugin.fire(name).silent] == []


def test_deny_has_the_form_that_each_event_needs(plugin):
    blocking = "PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit UserPromptExpansion Stop"
    expected = {name: {"decision": "block", "reason": "no"} for name in [*blocking.split(), "SubagentStop"]}
    expected["PreCompact"] = {"decision": "block", "reason": "no"}
    expected["ConfigChange"] = {"decision": "block", "reason": "no", "systemMessage": "no"}
    for name in ("PreToolUse", "PreSkillShellCommand", "PreModelSwitch"):
        expected[name] = specific(name, permissionDecision="deny", permissionDecisionReason="no")
    for name in ("Elicitation", "ElicitationResult"):
        expected[name] = {**specific(name, action="decline"), "reason": "no", "systemMessage": "no"}
    expected["PermissionRequest"] = specific(
        "PermissionRequest", decision={"behavior": "deny", "message": "no"}
    )
    by_status = ["TeammateIdle", "TaskCreated", "TaskCompleted", "WorktreeCreate", "WorktreeRemove"]

    plugin.rules(rule(takers("deny"), 'deny = "no"'))
    results = {name: plugin.fire(name, session_id=name) for name in takers("deny")}
    assert {name: result.reply for name, result in results.items() if result.status == 0} == expected
    assert {
        name: (r.status, r.stdout, unsigned(r.stderr)) for name, r in results.items() if r.status
    } == dict.fromkeys(by_status, (2, "", "no\n"))


def test_ask_allow_and_rewrite(plugin):
    plugin.rules(rule(takers("ask"), 'ask = "sure?"'))
    for name in takers("ask"):
        assert plugin.fire(name).reply == specific(
            name, permissionDecision="ask", permissionDecisionReason="sure?"
        )
    plugin.rules(
        rule(takers("allow"), "allow = true") + rule(takers("rewrite"), "allow = true", "rewrite.n = 1")
    )
    changed = {"url": "x", "n": 1}
    assert {name: plugin.tool("WebFetch", {"url": "x"}, name).reply for name in takers("allow")} == {
        "PreToolUse": specific("PreToolUse", permissionDecision="allow", updatedInput=changed),
        "PermissionRequest": specific(
            "PermissionRequest", decision={"behavior": "allow", "updatedInput": changed}
        ),
        "PreModelSwitch": specific("PreModelSwitch", permissionDecision="allow"),
    }


def test_allowing_a_plan_hands_its_input_back(plugin):
    plugin.rules(rule("PreToolUse", "allow = true"))
    assert plugin.tool("ExitPlanMode", {"plan": "x"}).specific["updatedInput"] == {"plan": "x"}
    assert "updatedInput" not in plugin.tool("WebFetch", {"url": "x"}).specific


def test_context(plugin):
    plugin.rules(rule(takers("context"), 'context = "mind this"'))
    for name in takers("context"):
        result = plugin.fire(name)
        if name == "PreCompact":
            assert result.stdout == "mind this\n"
        else:
            assert result.reply == specific(name, additionalContext="mind this")


@pytest.mark.parametrize("name", EVENTS)
def test_each_reply_field_lands_where_the_types_have_it(plugin, name):
    values = {"text": "x", "flag": True, "list": ["x"], "any": "x"}
    fields = {field: values.get(shape, "accept") for field, shape in EVENTS[name].reply_shapes().items()}
    for field in ("interrupt", "updatedPermissions", "suppressOriginalPrompt"):
        fields.pop(field, None)  # These need a decision.
    lines = [f"reply.{field} = {json.dumps(value)}" for field, value in fields.items()]
    if not lines:
        return
    result = plugin.rules(rule(name, *lines)).fire("PostToolUse-mcp" if name == "PostToolUse" else name)
    outer = {field: fields.pop(field) for field in list(fields) if field in HOST["common_replies"]}
    if name == "WorktreeCreate":
        assert result.stdout == "x\n"
    else:
        assert result.reply == {**outer, **(specific(name, **fields) if fields else {})}


@pytest.mark.parametrize(
    ("event", "line", "error"),
    [
        ("Notification", 'context = "x"', "Notification cannot carry out `context`"),
        ("Setup", 'context = "x"', "Setup cannot carry out `context`"),
        ("SessionStart", "reply.continue = false", "unknown SessionStart reply field `continue`"),
        ("Stop", "reply.suppressOutput = true", "unknown Stop reply field `suppressOutput`"),
        ("PreCompact", 'reply.terminalSequence = "x"', "unknown PreCompact reply field"),
        ("Stop", 'reply.stopReason = "x"', "`reply.stopReason` only beside `reply.continue`"),
        ("Elicitation", 'reply.content.a = "x"', "`reply.content` only beside `reply.action`"),
        ("PermissionRequest", "reply.interrupt = true", "`reply.interrupt` only beside `deny`"),
        ("PermissionRequest", "reply.updatedPermissions = []", "only beside `allow`"),
        ("UserPromptSubmit", "reply.suppressOriginalPrompt = true", "only beside `deny`"),
    ],
)
def test_what_the_host_would_ignore_does_not_load(plugin, event, line, error):
    told = plugin.rules(rule(event, line)).fire("Stop").told
    assert "rules.toml:3: " in told and error in told


@pytest.mark.parametrize(
    ("recording", "line", "changes"),
    [
        ("PostToolUse", ' = "new"', {"stdout": "new", "stderr": ""}),
        ("PostToolUse", '.stderr = "new"', {"stdout": recorded("PostToolUse")["tool_response"]["stdout"]}),
        ("PostToolUse-Read", ' = "new"', {"type": "text"}),
    ],
)
def test_a_new_tool_output_has_the_tools_shape(plugin, recording, line, changes):
    result = plugin.rules(rule("PostToolUse", f"reply.updatedToolOutput{line}")).fire(recording)
    output = result.specific["updatedToolOutput"]
    assert output.items() >= changes.items()
    assert "new" in [*output.values(), output.get("file", {}).get("content")]


def test_text_that_cannot_be_a_tools_output_is_reported(plugin):
    result = plugin.rules(rule("PostToolUse", 'reply.updatedToolOutput = "new"')).fire("PostToolUse-Edit")
    assert result.specific == {} and "reply.updatedToolOutput.FIELD" in result.told


@pytest.mark.parametrize("name", MUTE)
def test_text_that_the_host_would_drop_comes_once_with_the_next_prompt(plugin, name):
    plugin.rules(rule(name, 'tell = "hello"'))
    assert "UserPromptSubmit" in hooks_table(load(str(plugin.root / "rules.toml")).rules)
    result = plugin.fire(name)
    assert result.silent if EVENTS[name].has("leaks") else result.reply == {"systemMessage": "hello"}
    assert plugin.fire("UserPromptSubmit").told == "hello"
    assert plugin.fire("UserPromptSubmit").silent


def test_the_other_events_tell_at_once(plugin):
    heard = [name for name in EVENTS if name not in (*MUTE, "SessionEnd")]
    plugin.rules(rule([*heard, "SessionEnd"], 'tell = "hello"'))
    assert [plugin.fire(name).reply for name in heard] == [{"systemMessage": "hello"}] * len(heard)
    ending = plugin.fire("SessionEnd")
    assert (ending.status, ending.stderr) == (2, "hello\n")


def test_waiting_text_is_shown_as_the_session_is_cleared(plugin):
    plugin.rules(
        rule("StopFailure", 'tell = "hello"') + rule("SessionEnd", "if.state.x = true", 'tell = "x"')
    )
    plugin.fire("StopFailure")
    ending = plugin.fire("SessionEnd-clear")
    assert (ending.status, ending.stderr) == (2, "hello\n")


def test_a_subagents_reply_does_not_use_up_waiting_text(plugin):
    plugin.rules(rule("Notification", 'tell = "hello"') + rule("PreToolUse", "set.seen = true"))
    plugin.fire("Notification")
    assert plugin.fire("PreToolUse-subagent").silent
    assert plugin.fire("Stop").told == "hello"


@pytest.mark.parametrize("name", ["TaskCreated", "ConfigChange"])
def test_a_refusal_and_text_for_the_person_each_reach_their_reader(plugin, name):
    result = plugin.rules(rule(name, 'deny = "no"', 'tell = "hello"')).fire(name)
    assert "hello" not in result.stderr + result.reason
    assert plugin.fire("Stop").told == {"TaskCreated": "hello", "ConfigChange": "hello\nno"}[name]


def test_check_warns_of_a_reply_that_a_retry_would_silence(plugin):
    bell = rule("StopFailure", 'reply.terminalSequence = "\\u0007"')
    warning = "the host reads no reply to StopFailure"
    for rules, warned in ((bell, False), (bell + rule("StopFailure", 'retry = "again"'), True)):
        result = plugin.rules(rules).run("check")
        assert (warning in result.stdout + result.stderr) == warned


def test_the_page_is_current():
    assert events_page.PAGE.read_text() == events_page.page(), "run `python -m tools.events_page`"
    assert events_page.DENY_DOES.keys() == set(takers("deny"))
    assert events_page.NOTES.keys() <= EVENTS.keys()
