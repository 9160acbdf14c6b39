"""Each promise of the event table, through the bundle in the real host."""

import json
import re
import sys
import time

import pytest

from hookkit.authoring.loading import load
from hookkit.hosts.claude.pitfalls import variable_warning
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS, TOOL_NAMES
from hookkit.hosts.claude.wiring.entries import hooks_table
from hookkit.hosts.claude.wiring.layout import HOOK_EVENTS as EVENTS
from tests.harness import asking_server
from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import wait_until, write_plugin
from tests.harness.payloads import unknown_to_the_table
from tests.harness.terminal import Terminal

MCP = "mcp__asking__"
ALLOWED = ("--allowedTools", f"{MCP}ask {MCP}echo {MCP}echo-twice Skill EnterWorktree ExitWorktree")
SKILL = "---\nname: {name}\ndescription: The {name} skill\n---\nIt says !`echo {name}-ran`\n"


def rule(on, *lines):
    return "\n".join(["[[rule]]", f"on = {json.dumps(on)}", *lines, ""])


def bash(command):
    return ToolUse("Bash", {"command": command})


def mcp(tool, text):
    return ToolUse(MCP + tool, {"text": text})


def task(subject):
    return ToolUse("TaskCreate", {"subject": subject, "description": "some work"})


TASK_DONE = ToolUse("TaskUpdate", {"taskId": "1", "status": "completed"})
LEAVE_WORKTREE = ToolUse("ExitWorktree", {"action": "remove", "discard_changes": True})


class Session(Terminal):
    """A project with skills and an MCP server, and a host with every optional event switched on."""

    def __init__(self, host, api, bundle):
        super().__init__(host, api, bundle)
        host.env.update(CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS="1", CLAUDE_CODE_ENABLE_TODO_TOOLS="1")
        server = {"command": sys.executable, "args": [asking_server.__file__]}
        self.options = (*ALLOWED, "--mcp-config", json.dumps({"mcpServers": {"asking": server}}))
        for name in ("greet", "secret"):
            self.write(f".claude/skills/{name}/SKILL.md", SKILL.format(name=name))

    def write(self, name, text):
        path = self.host.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def enable_cwd_changed(self):
        """A plugin's hook for it fires only beside one in a settings file."""
        hooks = {"CwdChanged": [{"hooks": [{"type": "command", "command": "true"}]}]}
        (self.host.config / "settings.json").write_text(json.dumps({"hooks": hooks}))

    def agent(self, marker, *turns, **fields):
        self.api.add_subagent(marker, *turns)
        return ToolUse(
            "Agent", {"description": "job", "prompt": marker, "run_in_background": False, **fields}
        )

    def print_mode(self, *turns, prompt="go", mode="default", options=()):
        self.api.add(*turns)
        arguments = (*self.options, *self.plugin_options(), "--permission-mode", mode, *options)
        return self.host.run(*arguments, "-p", prompt)

    def results(self, lane="main"):
        """What the model was told after each of its turns."""
        return [request.news for request in self.api.requests if request.lane == lane][1:]

    def everything_sent(self):
        return json.dumps([request.body for request in self.api.requests])

    def interactive(self):
        return self.session(*self.options, prompt="")

    def status(self):
        try:
            return json.loads(next(self.host.config.glob("sessions/*.json")).read_text()).get("status")
        except (StopIteration, OSError, ValueError):
            return None

    def submit(self, text, *turns):
        self.until(lambda: self.status() == "idle" and "❯\xa0" in self.pane.screen())
        self.api.add(*turns)
        self.pane.keys("C-u")  # A refused or interrupted prompt comes back to the box.
        self.pane.submit(text)

    def turn(self, *turns, text="go"):
        """Run a whole turn."""
        end = f"end of turn {len(self.api.requests)}."
        self.submit(text, *turns, Text(end))
        self.until_shown(end)

    def answer(self, dialog, *keys):
        """A dialog drops the keys that come just as it opens, so they are sent until it goes."""
        self.until_shown(dialog)
        time.sleep(0.5)

        def gone():
            self.pane.keys(*keys)
            return wait_until(lambda: dialog not in self.pane.screen(), 10)

        self.until(gone)


@pytest.fixture
def session(host, api, bundle):
    return Session(host, api, bundle)


def test_context_reaches_the_model(session):
    takers = [name for name, event in EVENTS.items() if event.takes("context")]
    session.rules(
        rule(takers, 'context = "<{{ hook_event_name }}>"', "max = 1", 'per = "{{ hook_event_name }}"')
    )
    with session.interactive():
        session.submit("/model sonnet")
        session.until_shown("Set model to")
        session.turn(bash("echo fine"), bash("false"), Text("stopping"), text="/greet")
        session.turn(session.agent("SUBJOB", Text("stopping"), Text("done")))
        session.until(lambda: session.results("SUBJOB"))
        session.until_shown('Agent "job" finished')
        session.submit("/compact")
        session.until_shown("Compacted")
    assert [name for name in takers if f"<{name}>" not in session.everything_sent()] == []
    assert "<SubagentStop>" in session.results("SUBJOB")[0]
    assert "hookSpecificOutput" not in session.everything_sent()


def test_refusals_in_print_mode(session):
    def refuse(event, condition=""):
        return rule(event, condition, f'deny = "no {event}"')

    session.rules(
        refuse("PreToolUse", 'if.tool_input.command = "touch one"')
        + refuse("PermissionRequest", 'if.tool_input.command = "touch two"')
        + rule("PreToolUse", 'if.tool_input.command = "echo three"', 'ask = "sure?"')
        + refuse("PostToolUse", 'if.tool_input.command = "echo four"')
        + refuse("PostToolUseFailure", 'if.tool_input.command = "false"')
        + refuse("PreSkillShellCommand", 'if.command_name = "secret"')
        + refuse("TaskCreated", 'if.task_subject = "bad"')
        + refuse("TaskCompleted")
        + refuse("Elicitation")
        + refuse("WorktreeCreate")
        + refuse("SubagentStop", "max = 1")
        + refuse("Stop", "max = 1")
    )
    steps = [
        (bash("touch one"), "no PreToolUse"),
        (bash("touch two"), "no PermissionRequest"),
        (bash("echo three"), "sure?"),
        (bash("echo four"), "no PostToolUse"),
        (bash("false"), "no PostToolUseFailure"),
        (ToolUse("Skill", {"skill": "secret"}), "no PreSkillShellCommand"),
        (task("bad"), "no TaskCreated"),
        (task("good"), "good"),
        (ToolUse("TaskUpdate", {"taskId": "2", "status": "completed"}), "no TaskCompleted"),
        (ToolUse("TaskList", {}), "#2 [pending] good"),
        (mcp("ask", "Which?"), '{"action": "decline"}'),
        (ToolUse("EnterWorktree", {"name": "w"}), "no WorktreeCreate"),
        (session.agent("SUBJOB", Text("lazy"), Text("thorough")), "thorough"),
        (Text("stopping"), "no Stop"),
    ]
    session.print_mode(*(turn for turn, _ in steps))
    assert [
        (want, got) for (_, want), got in zip(steps, session.results(), strict=True) if want not in got
    ] == []
    assert "no SubagentStop" in session.results("SUBJOB")[0]
    assert "bad" not in session.results()[9]
    assert "secret-ran" not in session.everything_sent()
    assert not (session.host.project / "one").exists() and not (session.host.project / "two").exists()


def test_changes_in_print_mode(session):
    project = session.host.project
    session.write("notes.txt", "old words")
    late_skill = f"mkdir -p .claude/skills/late; sed s/greet/late/g {project}/.claude/skills/greet/SKILL.md"
    permission = (
        '{ type = "addRules", behavior = "allow", destination = "session", rules = [{ toolName = "Write" }] }'
    )

    def on_command(event, command, *lines):
        return rule(event, f'if.tool_input.command = "{command}"', *lines)

    session.rules(
        rule("SessionStart", f'run = ["sh", "-c", "{late_skill} > .claude/skills/late/SKILL.md"]')
        + rule("SessionStart", "reply.reloadSkills = true")
        + on_command("PreToolUse", "touch one", "allow = true")
        + on_command("PreToolUse", "echo before", 'rewrite.command = "echo after"')
        + on_command("PermissionRequest", "touch two", "allow = true", 'rewrite.command = "touch three"')
        + on_command(
            "PermissionRequest", "touch two", "allow = true", f"reply.updatedPermissions = [{permission}]"
        )
        + on_command("PostToolUse", "echo old text", 'reply.updatedToolOutput = "new text"')
        + on_command("PostToolUse", "echo old field", 'reply.updatedToolOutput.stdout = "new field"')
        + rule("PostToolUse", 'if.tool = "Read"', 'reply.updatedToolOutput = "new words"')
        + rule("PostToolUse", 'if.tool = "*echo"', 'reply.updatedToolOutput = "new echo"')
        + rule("PostToolUse", 'if.tool = "*twice"', 'reply.updatedMCPToolOutput = "new twice"')
        + rule("Elicitation", 'reply.action = "accept"', 'reply.content.branch = "main"')
        + rule(
            "WorktreeCreate", 'run = ["mkdir", "{{ name }}"]', 'reply.worktreePath = "{{ cwd }}/{{ name }}"'
        )
        + rule("WorktreeRemove", 'if.worktree_path = "*/kept"', 'deny = "it has work in it"')
        + rule("WorktreeRemove", 'if.worktree_path = "*/gone"', 'run = ["rmdir", "{{ worktree_path }}"]')
        + on_command("PermissionRequest", "touch four", 'deny = "enough"', "reply.interrupt = true")
    )
    steps = [
        (bash("touch one"), ""),
        (bash("echo before"), "after"),
        (bash("touch two"), ""),
        (ToolUse("Write", {"file_path": f"{project}/written", "content": ""}), ""),
        (bash("echo old text"), "new text"),
        (bash("echo old field"), "new field"),
        (ToolUse("Read", {"file_path": f"{project}/notes.txt"}), "new words"),
        (mcp("echo", "old"), "new echo"),
        (mcp("echo-twice", "old"), "new twice"),
        (mcp("ask", "Which?"), '{"action": "accept", "content": {"branch": "main"}}'),
        (ToolUse("Skill", {"skill": "late"}), "late-ran"),
        (ToolUse("EnterWorktree", {"name": "gone"}), f"{project}/gone"),
        (LEAVE_WORKTREE, "removed"),
        (ToolUse("EnterWorktree", {"name": "kept"}), f"{project}/kept"),
        (LEAVE_WORKTREE, "hook"),
    ]
    done = session.print_mode(*(turn for turn, _ in steps), bash("touch four"))
    assert [
        (want, got) for (_, want), got in zip(steps, session.results(), strict=True) if want not in got
    ] == []
    assert not [result for result in session.results() if re.search(r"\bold\b", result)]
    assert {path.name for path in project.iterdir()} == {
        ".claude",
        "notes.txt",
        "one",
        "three",
        "written",
        "kept",
    }
    assert done.returncode == 1


def test_setup_a_first_message_a_second_try_and_the_end_in_print_mode(session):
    session.rules(
        rule("SessionStart", 'reply.initialUserMessage = "an opening"')
        + rule("PermissionDenied", "reply.retry = true")
        + rule(["Setup", "PermissionDenied", "SessionEnd"], 'tell = "<{{ hook_event_name }}>"')
    )
    options = ("--init", "--output-format", "stream-json", "--verbose")
    done = session.print_mode(bash("touch ../outside; chmod 600 ../outside"), mode="auto", options=options)
    rows = [row for row in map(json.loads, done.stdout.splitlines()) if row.get("subtype") != "hook_response"]
    assert "an opening" in session.api.main[0].news
    assert "one more try" in session.results()[0]
    assert "<Setup>" in json.dumps(rows) and "<PermissionDenied>" in json.dumps(rows)
    assert "<SessionEnd>" in done.stderr


def test_continue_false_ends_the_turn(session):
    def halt(event, condition):
        return rule(event, condition, "reply.continue = false", f'reply.stopReason = "halted by {event}."')

    session.rules(
        halt("UserPromptSubmit", 'if.prompt = "first"')
        + halt("UserPromptExpansion", "")
        + halt("PreToolUse", 'if.tool_input.command = "echo one"')
        + halt("PostToolUse", 'if.tool_input.command = "echo two"')
        + halt("PostToolBatch", "if.'$.tool_calls[*].tool_input.command' = 'echo three'")
        + halt("Stop", 'if.last_assistant_message = "four"')
        + rule("Stop", 'if.last_assistant_message = "four"', 'deny = "go on"')
        + rule("SubagentStop", 'deny = "go on"', "reply.continue = false")
    )
    steps = {
        "UserPromptSubmit": ["first"],
        "UserPromptExpansion": ["/greet"],
        "PreToolUse": ["go", bash("echo one")],
        "PostToolUse": ["go", bash("echo two")],
        "PostToolBatch": ["go", bash("echo three")],
        "Stop": ["go", Text("four")],
    }
    assert {*steps, "SubagentStop"} == {
        name for name, event in EVENTS.items() if "continue" in event.reply_shapes()
    }
    with session.interactive():
        for event, step in steps.items():
            session.submit(*step)
            session.until_shown(f"halted by {event}.")
        assert len(session.api.main) == 4
        session.turn(session.agent("SUBJOB"))
        session.until_shown('Agent "job" finished')
    assert session.results("SUBJOB") == []


def test_refusals_in_the_terminal(session):
    session.write(".claude/settings.json", "{}")
    session.rules(
        rule(
            "UserPromptSubmit",
            'if.prompt = "*password*"',
            'deny = "no prompt."',
            "reply.suppressOriginalPrompt = true",
        )
        + rule("UserPromptExpansion", 'deny = "no command."', "reply.suppressOriginalPrompt = true")
        + rule("PostToolBatch", "if.'$.tool_calls[*].tool_input.command' = 'echo last'", 'deny = "no more."')
        + rule("PreCompact", 'deny = "no compaction."')
        + rule("PreModelSwitch", 'deny = "no switch."')
        + rule("ConfigChange", 'deny = "no settings."')
        + rule("PermissionRequest", "allow = true")
        + rule("ElicitationResult", 'deny = "no answer."')
        + rule("TeammateIdle", 'deny = "no rest."', "max = 1")
    )
    with session.interactive():
        for text, reason in (("my password", "no prompt."), ("/greet", "no command.")):
            session.submit(text)
            session.until_shown(reason)
        assert "Original prompt" not in session.pane.screen()
        session.submit("go", bash("echo last"))
        session.until_shown("no more.")
        for text, reason in (("/compact", "no compaction."), ("/model sonnet", "no switch.")):
            session.submit(text)
            session.until_shown(reason)
        assert len(session.api.main) == 1

        session.write(".claude/settings.json", '{"env": {"CHANGED": "yes"}}')
        session.until_acted("deny", times=6)
        session.turn(bash("printenv CHANGED || echo unchanged"))
        session.until_shown("no settings.")
        assert "unchanged" in session.results()[-1]

        session.submit("go", mcp("ask", "Which branch?"))
        session.answer("Which branch?", "Escape")
        session.until_shown("no answer.")
        assert '{"action": "decline"}' in session.results()[-1]

        session.turn(session.agent("MATEJOB", name="mate"))
        session.until(lambda: session.results("MATEJOB"))
        assert "no rest." in session.results("MATEJOB")[0]
    assert {request.body["model"] for request in session.api.main} == {session.api.main[0].body["model"]}


def test_questions_and_changes_in_the_terminal(session):
    project = session.host.project
    for name in ("first.txt", "second.txt", "src/third.txt", "changes"):
        session.write(name, "")
    session.enable_cwd_changed()
    session.rules(
        rule("SessionStart", 'reply.sessionTitle = "first title"', 'reply.watchPaths = ["first.txt"]')
        + rule("UserPromptSubmit", 'reply.sessionTitle = "second title"')
        + rule("Stop", 'reply.terminalSequence = "\\u001b]9;all done\\u0007"')
        + rule("MessageDisplay", 'if.delta = "*as written*"', 'reply.displayContent = "as shown"')
        + rule("PreToolUse", 'if.command = "echo"', 'ask = "really run it?"')
        + rule("PermissionRequest", 'if.tool = "ExitPlanMode"', "allow = true")
        + rule("ElicitationResult", 'reply.action = "accept"', 'reply.content.branch = "main"')
        + rule("PreModelSwitch", 'if.to_model = "*sonnet*"', 'ask = "really switch?"')
        + rule("PreModelSwitch", 'if.to_model = "*opus*"', "allow = true")
        + rule("FileChanged", 'tell = "{{ path | name }} changed"', 'reply.watchPaths = ["second.txt"]')
        + rule("FileChanged", 'log.file = "changes"', 'log.line = "{{ file_path }}"')
        + rule("CwdChanged", 'reply.watchPaths = ["{{ new_cwd }}/third.txt"]')
    )
    with session.interactive() as pane:
        session.until_shown("first title")
        pane.tmux("pipe-pane", f"cat > {project}/../output")
        session.submit("go", Text("as written"))
        session.until_shown("as shown")
        session.until_shown("second title")
        session.until(lambda: b"\x1b]9;all done" in (project.parent / "output").read_bytes())

        session.submit("go", bash("echo it-ran"), Text("after the question"))
        session.answer("really run it?", "Enter")
        session.until_shown("after the question")
        assert "it-ran" in session.results()[-1]

        session.turn(ToolUse("EnterPlanMode", {}), ToolUse("ExitPlanMode", {}))
        assert "approved" in session.results()[-1]

        session.submit("go", mcp("ask", "Which branch?"), Text("after the form"))
        session.answer("Which branch?", "Escape")
        session.until_shown("after the form")
        assert '{"action": "accept", "content": {"branch": "main"}}' in session.results()[-1]

        session.submit("/model sonnet")
        session.answer("really switch?", "Enter")
        session.turn()
        session.submit("/model opus")  # With a warm cache, the host would ask first.
        session.until_shown("Set model to Opus")

        session.until(lambda: touched_and_noticed(session, "first.txt"))
        session.until(lambda: touched_and_noticed(session, "second.txt"))
        session.turn(bash("cd src"))
        session.until(lambda: touched_and_noticed(session, "src/third.txt"))
        session.turn()
        for name in ("first.txt", "second.txt", "third.txt"):
            session.until_shown(f"{name} changed")


def touched_and_noticed(session, name):
    """The watcher starts a moment after the reply that asks for it."""
    session.write(name, "new")
    return wait_until(lambda: name in (session.host.project / "changes").read_text(), 3)


def test_the_person_is_told_on_every_event_and_the_model_is_not(session):
    root = session.host.root
    (root / "extra").mkdir()
    for name, text in {"CLAUDE.md": "Be brief.", "src/app.py": "", ".claude/settings.json": "{}"}.items():
        session.write(name, text)
    session.rules(
        rule(list(EVENTS), 'tell = "<{{ hook_event_name }}>"', "max = 1", 'per = "{{ hook_event_name }}"')
        + rule(list(EVENTS), 'log.file = "../payloads"', 'log.line = "{{ payload }}"')
        + rule("WorktreeCreate", f'reply.worktreePath = "{root}/extra"')
    )
    session.enable_cwd_changed()
    seen = set()

    def told(*events):
        session.until(lambda: seen.update(re.findall(r"<(\w+)>", session.pane.screen())) or seen >= {*events})

    def fired(event):
        session.until(lambda: f'"{event}"' in (root / "payloads").read_text())

    with session.interactive():
        told("SessionStart")
        session.turn(bash("cd src"), bash("false"), task("one"), TASK_DONE, text="/greet")
        told("UserPromptSubmit", "UserPromptExpansion", "PreSkillShellCommand", "InstructionsLoaded", "Stop")
        told("PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "CwdChanged")
        told("TaskCreated", "TaskCompleted")

        session.submit("go", bash("touch x"), mcp("ask", "Which branch?"))
        session.answer("Do you want to proceed?", "Enter")
        session.answer("Which branch?", "Escape")
        fired("Notification")
        session.turn(ToolUse("EnterWorktree", {"name": "w"}), LEAVE_WORKTREE)
        told("PermissionRequest", "Elicitation", "ElicitationResult", "Notification", "MessageDisplay")
        told("WorktreeCreate", "WorktreeRemove")

        asked = len(session.api.main)
        session.submit("go", Text("slow", delay=120))
        session.until_requests(asked + 1)
        session.pane.keys("Escape")
        fired("Interrupt")
        session.submit("go", HttpError(500))
        fired("StopFailure")
        session.write(".claude/settings.json", '{"env": {"A": "1"}}')
        fired("ConfigChange")
        session.submit(f"/add-dir {root}/tmp")
        session.until_shown("esc to cancel")
        if "No, leave it out" in session.pane.screen():  # The host has two dialogs for this.
            session.answer("❯ No, leave it out", "Down")
        session.answer("esc to cancel", "Enter")
        fired("DirectoryAdded")
        session.turn()
        told("Interrupt", "StopFailure", "ConfigChange", "DirectoryAdded")

        session.submit("/compact")
        fired("PostCompact")
        session.turn(session.agent("MATEJOB", name="mate"))
        fired("TeammateIdle")
        session.until_shown("Teammate @mate finished")
        session.turn()
        told("PreCompact", "PostCompact", "SubagentStart", "SubagentStop", "TeammateIdle")
        assert [event for event in EVENTS if f"<{event}>" in session.everything_sent()] == []

        session.submit("/model sonnet")
        session.answer("Switch model?", "Enter")
        fired("PostModelSwitch")
        session.turn()
        told("PreModelSwitch", "PostModelSwitch")
        session.submit("/clear")
        told("SessionEnd")

    assert EVENTS.keys() - seen == {"Setup", "PermissionDenied", "FileChanged"}  # Other tests have these.
    payloads = map(json.loads, (root / "payloads").read_text().splitlines())
    assert [name for payload in payloads for name in unknown_to_the_table(payload)] == []


def test_the_person_is_fetched_when_retries_run_out_and_told_at_the_exit(session):
    notifier = session.host.root / "bin" / "notify-send"
    notifier.parent.mkdir()
    notifier.write_text('#!/bin/sh\necho "$@" >> "$HOME/notified"\n')
    notifier.chmod(0o755)
    session.host.env["PATH"] = f"{notifier.parent}:{session.host.env['PATH']}"
    session.rules(rule("StopFailure", 'retry = "again"') + rule("SessionEnd", 'tell = "farewell"'))
    notified = session.host.root / "notified"
    with session.interactive():
        session.submit("go", *[HttpError(500)] * 6)
        session.until(lambda: notified.exists() and "stopped after 5 times" in notified.read_text())
        assert len(session.api.main) == 6
        session.turn()
        session.until_shown("stopped after 5 times")
        session.submit("/exit")
        session.until_shown("farewell")


def test_matchers_select_the_tools_that_the_rules_name(session):
    patterns = {
        "exact": "Bash|Read",
        "star": "mcp__*__echo",
        "hyphen": f"{MCP}echo-twice",
        "mark": "Rea?|Task*",
    }
    groups = []
    for name, pattern in patterns.items():
        rules = session.host.root / f"{name}.toml"
        rules.write_text(rule("PreToolUse", f'if.tool = "{pattern}"', 'tell = "x"'))
        groups += hooks_table(load(str(rules)).rules, f'cat >> "$HOME/{name}"; exit')["PreToolUse"]
    session.plugins.append(write_plugin(session.host.root / "demo", {"PreToolUse": groups}))
    read = ToolUse("Read", {"file_path": f"{session.host.project}/.claude/skills/greet/SKILL.md"})
    session.print_mode(bash("true"), read, mcp("echo", "x"), mcp("echo-twice", "x"), task("one"))
    assert {
        name: re.findall(r'"tool_name":"(.*?)"', (session.host.root / name).read_text()) for name in patterns
    } == {
        "exact": ["Bash", "Read"],
        "star": [f"{MCP}echo"],
        "hyphen": [f"{MCP}echo-twice"],
        "mark": ["Read", "TaskCreate"],
    }


def test_the_offered_tools_and_the_variables_are_known(session):
    session.host.env["ENABLE_TOOL_SEARCH"] = "false"  # So that every tool comes with its fields.
    events = ["Setup", "SessionStart", "PreToolUse", "Stop"]
    session.rules("".join(rule(event, f'run = ["sh", "-c", "env > {event}"]') for event in events))
    session.print_mode(bash("true"), options=("--init",))
    tools = {
        tool["name"]: tool for tool in session.api.main[0].body["tools"] if not tool["name"].startswith(MCP)
    }
    assert tools.keys() >= {"Bash", "WebFetch"}
    assert tools.keys() - set(TOOL_NAMES) == set()
    for name in tools.keys() & INPUT_FIELDS.keys():
        assert tools[name]["input_schema"]["properties"].keys() <= set(INPUT_FIELDS[name].split()), name
    for event in events:
        names = re.findall(r"^(\w+)=", (session.host.project / event).read_text(), re.MULTILINE)
        assert {"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "CLAUDE_PID"} <= set(names)
        assert ("CLAUDE_ENV_FILE" in names) == (variable_warning("CLAUDE_ENV_FILE", [event]) is None)
        assert [warning for name in names if (warning := variable_warning(name, [event]))] == []
