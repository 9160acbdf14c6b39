"""Recorded payloads of the other agents, through the bundle."""

import json
import tomllib

import pytest

from hookkit.hosts import identify, others
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import TOOL_NAMES
from hookkit.words.subjects import HOSTS
from tests.harness.callers import RECORDED, Caller, answer, refusal
from tests.harness.plugin import DATA, ROOT
from tools import agents_table

in_each = pytest.mark.parametrize("name", RECORDED)
GUARD = 'include = ["hookkit:guard"]\n'
CURSOR = {"cursor_version": "2.4.0", "conversation_id": "c1", "generation_id": "g1", "transcript_path": None}


def rule(event, *lines):
    return "\n".join(["[[rule]]", f'on = "{event}"', *lines, ""])


def recordings(name):
    """Each with Claude Code's name for its event."""
    for path in sorted((DATA / "agents" / name).glob("*.json")):
        event = path.stem.partition("-")[0]
        if event[0].isupper():  # A glob ignores case on Windows.
            yield path.stem, identify.EVENT_NAMES.get(event, event)


@in_each
def test_every_recording_is_known_whatever_was_inherited(caller, monkeypatch):
    inherited = {"CLAUDECODE": "1", "COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": "/", "QWEN_PROJECT_DIR": "/"}
    for variable, value in {**inherited, "GEMINI_SESSION_ID": "other"}.items():
        monkeypatch.setenv(variable, value)
    senders = {identify.sender(event, caller.recording(stem)) for stem, event in recordings(caller.name)}
    assert senders == {caller.name}
    claudes = [json.loads(path.read_text()) for path in (DATA / "payloads").glob("*.json")]
    assert {identify.sender(payload["hook_event_name"], payload) for payload in claudes} == {"claude"}


@in_each
def test_the_tables_claim_only_fields_that_were_recorded(caller, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/")
    host, seen = identify.named(caller.name), {}
    for stem, event in recordings(caller.name):
        request = host.decode(event, caller.recording(stem), "/rules.toml")
        seen.setdefault(request.event, set()).update(request.payload)
    for event in seen.keys() & host.dialect.events:
        assert set(host.dialect.events[event].fields.split()) <= seen[event], event


@in_each
def test_a_field_of_any_kind_is_translated(caller, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/")
    host = identify.named(caller.name)
    for stem, event in recordings(caller.name):
        recorded = caller.recording(stem)
        for field in recorded:
            for odd in (None, 5, "", [], [{}], {"path": [1], "paths": [], "command": {}, "file_path": 2}):
                payload = {**recorded, field: odd}
                assert identify.sender(event, payload) in HOSTS
                assert host.decode(event, payload, "/rules.toml").host == caller.name


@pytest.mark.parametrize("name", others.NAMES)
def test_the_tables_use_claude_codes_names(name):
    dialect = others.dialect(name)
    assert dialect.events.keys() <= EVENTS.keys()
    assert {tool.name for tool in dialect.tools.values()} <= {*TOOL_NAMES}
    for event, row in dialect.events.items():
        assert identify.EVENT_NAMES.get(row.own_name) or not row.own_name
        assert set(row.fields.split()) <= {field.partition(".")[0] for field in EVENTS[event].field_values()}


def test_the_manuals_table_is_current():
    assert agents_table.PAGE.read_text() == agents_table.page(), "run `python -m tools.agents_table`"


def test_the_tested_versions_are_the_pinned_ones():
    pinned = json.loads((ROOT / "tests/other_agents/package.json").read_text())["dependencies"]
    assert sorted(pinned.values()) == sorted(others.dialect(name).version for name in RECORDED)


def test_the_guard_decides_alike_in_all_five(plugin):
    plugin.rules(GUARD)
    callers = [Caller(name, plugin) for name in RECORDED]
    topics = sorted((ROOT / "hookkit/presets/guard").glob("*.toml"))
    rules = [one for topic in topics for one in tomllib.loads(topic.read_text()).get("rule", [])[:1]]
    firsts = (example for one in rules for kind in ("fires", "ignores") for example in one.get(kind, [])[:1])
    decisions = set()
    for line in (example for example in firsts if isinstance(example, str)):
        wanted = plugin.bash(line)
        decisions.add(wanted.decision)
        for caller in callers:
            got = caller.bash(line)
            assert wanted.reason in (refusal(got) or got.reason) if wanted.decision else got.silent, line
    assert decisions >= {"deny", "ask", None}


@in_each
@pytest.mark.parametrize("path", [".env", "src/../.env", "keys/id_rsa", ".env.example", "src/app.py"])
def test_the_guard_judges_file_tools_as_in_claude_code(caller, plugin, path):
    plugin.rules(GUARD)
    whole = {"file_path": str(plugin.project / path)}
    assert (refusal(caller.write(path, "x")) or "") == plugin.tool("Write", {**whole, "content": "x"}).reason
    assert (refusal(caller.read(path)) or "") == plugin.tool("Read", whole).reason


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("codex", "request_user_input"),
        ("copilot", "AskUserQuestion"),
        ("qwen", "ask_user_question"),
        ("gemini", "ask_user"),
    ],
)
def test_autonomy_decides_alike_in_all_five(caller, plugin, tool):
    plugin.rules('include = ["hookkit:autonomy"]')
    assert refusal(caller.tool(tool, {})) == plugin.tool("AskUserQuestion", {}).reason
    assert "This session is unattended" in caller.fire("SessionStart").stdout
    assert caller.bash("ls").silent
    assert "decision" not in answer(caller.fire("Stop"))
    for stem, event in recordings(caller.name):
        if event == "PermissionRequest":
            assert '"behavior":"deny"' in caller.fire(stem).stdout


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("codex", {"cwd": "PROJECT/build"}),
        ("qwen", {"tool_input": {"command": "LINE", "directory": "PROJECT/build"}}),
        ("gemini", {"tool_input": {"command": "LINE", "dir_path": "build"}}),
    ],
)
def test_a_calls_folder_is_not_the_project(caller, plugin, fields):
    plugin.rules(GUARD)
    (plugin.project / "build").mkdir()
    for line, is_refused in (("rm -r ./*", False), ("rm -r ..", True)):
        text = json.dumps({"tool_input": {"command": "LINE"}, **fields})
        filled = json.loads(text.replace("PROJECT", plugin.project.as_posix()).replace("LINE", line))
        tool = "Bash" if caller.name == "codex" else "run_shell_command"
        assert bool(refusal(caller.tool(tool, **filled))) == is_refused


@in_each
def test_ask_is_a_denial_where_nobody_can_be_asked(caller, plugin):
    plugin.rules(rule("PreToolUse", 'ask = "Sure?"', 'rewrite.command = "ls -a"'))
    result = caller.bash("ls")
    if caller.name in ("codex", "gemini"):
        assert refusal(result).startswith("Sure?\nA rule wants the user to approve")
        assert "ls -a" not in result.stdout
    else:
        assert (result.decision, result.reason) == ("ask", "Sure?")


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_a_pass_answers_such_a_question_once(caller, plugin):
    plugin.rules(rule("PreToolUse", 'ask = "Sure?"'))
    assert "`hookkit pass` approves it" in refusal(caller.bash("ls"))
    assert "may run once" in caller.fire("UserPromptSubmit", prompt="hookkit pass").told
    assert caller.bash("ls").silent
    assert refusal(caller.bash("ls"))


@in_each
def test_broken_rules_stop_a_call(caller, plugin):
    plugin.rules("[[rule]")
    result = caller.bash("ls")
    assert "did not load" in (refusal(result) or result.reason)


def test_gemini_is_refused_in_its_own_form_when_the_payload_is_unreadable(plugin):
    assert "not JSON" in refusal(plugin.rules(GUARD).run("BeforeTool", stdin="{"))


@pytest.mark.parametrize("name", ["codex"])
def test_codex_gets_no_field_that_would_void_a_denial(caller, plugin):
    plugin.rules(
        rule("PreToolUse", 'reply = { continue = false, stopReason = "End.", terminalSequence = "\\u0007" }')
    )
    specific = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "End.",
    }
    assert answer(caller.bash("ls")) == {"hookSpecificOutput": specific}


@pytest.mark.parametrize(("name", "recording"), [("codex", "Bash"), ("copilot", "bash")])
def test_a_call_that_cannot_be_rewritten_is_not_approved(caller, plugin, recording):
    plugin.rules(rule("PermissionRequest", "allow = true", 'rewrite.command = "ls"'))
    assert caller.fire(f"PermissionRequest-{recording}").silent


@pytest.mark.parametrize("name", ["copilot"])
def test_each_of_several_paths_is_judged_and_rewritten(caller, plugin):
    plugin.rules(GUARD + rule("PreToolUse", 'if.tool = "Grep"', 'if.path = "b"', 'rewrite.path = "c"'))
    assert refusal(caller.tool("Grep", {"pattern": "x", "paths": ["a", ".env"]}))
    rewritten = caller.tool("Grep", {"pattern": "x", "paths": ["a", "b"]}).specific["updatedInput"]
    assert rewritten == {"pattern": "x", "paths": ["a", "c"]}


@pytest.mark.parametrize("name", ["gemini"])
def test_each_address_in_geminis_fetch_is_judged(caller, plugin):
    plugin.rules(rule("PreToolUse", 'if.tool_input.url = "http://*"', 'deny = "{{ tool }}"'))
    assert (
        refusal(caller.tool("web_fetch", {"prompt": "Read https://a.example and http://b.example"}))
        == "WebFetch"
    )


@in_each
def test_a_commands_output_is_bare(caller, plugin):
    plugin.rules(rule("PostToolUse", 'context = "[{{ tool_response.stdout }}]"'))
    tool = "Bash" if caller.name in ("codex", "copilot") else "run_shell_command"
    assert ("[]" if caller.name == "qwen" else "[hi]") in caller.fire(f"PostToolUse-{tool}").stdout


@pytest.mark.parametrize("name", ["copilot"])
def test_copilots_subagent_neither_prompts_nor_ends_the_turn(caller, plugin):
    plugin.rules(rule("Stop", 'deny = "Go on."') + rule("UserPromptSubmit", 'context = "Hello."'))
    assert caller.fire("Stop-subagent").silent
    assert caller.fire("UserPromptSubmit-subagent").silent
    assert answer(caller.fire("UserPromptSubmit")) == {"additionalContext": "Hello."}


@in_each
def test_nothing_is_typed_into_the_claude_code_that_started_the_agent(caller, plugin):
    plugin.rules(rule("Stop", "exit = true"))
    result = caller.fire(
        "Stop", env={"CLAUDE_PID": "1", "TMUX": f"{plugin.home}/none,1,0", "TMUX_PANE": "%0"}
    )
    assert "hookkit can type only into Claude Code" in result.stdout


@in_each
def test_host_names_the_agent(caller, plugin):
    plugin.rules(GUARD + rule("PreToolUse", 'if.host = "*"', 'context = "{{ host }}"', 'tell = "{{ host }}"'))
    assert f'"{caller.name}"' in caller.write("a", "x").stdout


def test_cursor_as_it_is_documented(plugin):
    plugin.rules(GUARD + rule("Stop", 'deny = "Again, {{ host }}."', "max = 1"))

    def fire(event, **fields):
        payload = {**CURSOR, "workspace_roots": [str(plugin.project)], **fields}
        return answer(plugin.run(event, stdin=json.dumps(payload)))

    assert (
        fire("PreToolUse", tool_name="Shell", tool_input={"command": "git push -f"})["permission"] == "deny"
    )
    assert fire("PreToolUse", tool_name="Delete", tool_input={"path": ".env"})["permission"] == "deny"
    assert fire("PreToolUse", tool_name="Shell", tool_input={"command": "ls"}) == {}
    assert fire("Stop", status="aborted", loop_count=0) == {}
    assert fire("Stop", status="completed", loop_count=0)["reason"].endswith("Again, cursor.")
    assert fire("Stop", status="completed", loop_count=1) == {}


@pytest.mark.parametrize(
    "payload",
    [
        {"tool_name": "run_in_terminal", "tool_input": {"command": "ls"}},
        {
            "tool_name": "Execute",
            "tool_input": {"command": "ls"},
            "transcript_path": "/h/.other/projects/a.jsonl",
        },
        {"tool_name": "Read", "tool_input": {"path": ".env"}},
        {"toolName": "bash", "toolArgs": "{}"},
        {"tool": "bash", "args": {"command": "ls"}},
    ],
)
def test_a_guard_refuses_what_it_cannot_read_from_an_unknown_agent(plugin, payload):
    stdin, inherited = json.dumps(payload), {"CLAUDECODE": "1"}
    result = plugin.rules(GUARD).run("PreToolUse", stdin=stdin, env=inherited)
    assert (result.status, result.decision) == (2, "deny")
    assert "not one that it knows" in result.stderr
    assert plugin.run("PreToolUse", stdin=stdin, env={"HOOKKIT_HOST": "claude"}).silent
    assert plugin.rules(rule("PreToolUse", "allow = true")).run("PreToolUse", stdin=stdin).silent


def test_an_unknown_agent_with_claude_codes_tools_is_judged_and_warned(plugin):
    def fire(command):
        payload = {"timestamp": 1, "tool_name": "Bash", "tool_input": {"command": command}}
        return plugin.rules(GUARD).run("PreToolUse", stdin=json.dumps(payload))

    assert (fire("git push -f").status, fire("ls").status) == (2, 0)
    assert "may ignore the rules" in fire("ls").told


def test_a_newer_claude_code_is_not_taken_for_another_agent(plugin):
    result = plugin.rules(GUARD).tool("Run", {"command": "ls"}, timestamp="2027", turn_id="t")
    assert result.silent
