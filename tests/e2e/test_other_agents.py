"""One set of rules in the real Codex, Copilot, Qwen and Gemini."""

import json
import subprocess
import sys

import pytest

from tests.harness.agents import (
    NODE,
    PROGRAMS,
    Codex,
    Copilot,
    CopilotWithPatches,
    Gemini,
    Qwen,
    patch,
    write,
)
from tests.harness.other_api import Call, ScriptedApi, Text
from tests.harness.plugin import ROOT

pytestmark = pytest.mark.slow

AGENTS = (Codex, Copilot, Qwen, Gemini)
GUARD = 'include = ["hookkit:guard"]\n'
DONE = Text("done")


@pytest.fixture
def agent(kind, tmp_path_factory, cache, need):
    need(NODE.exists() and (PROGRAMS / kind.name).exists(), f"{kind.name}: run `make agents`")
    with ScriptedApi() as api:
        yield kind(tmp_path_factory.mktemp("a b"), api, cache)


def within(*kinds):
    return pytest.mark.parametrize("kind", kinds, ids=[kind.__name__ for kind in kinds])


def hookkit(agent, bundle, *arguments):
    done = subprocess.run(
        [bundle, *arguments], cwd=agent.project, env=agent.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_scope(agent, bundle, rules, scope="project"):
    hookkit(agent, bundle, "init", "--scope", scope, "--host", agent.name)
    (path,) = agent.root.glob("**/.claude/hookkit*/rules.toml")
    path.write_text(rules)
    hookkit(agent, bundle, "sync", path)


@pytest.fixture
def use(agent, bundle):
    """Installs rules as a plain plugin, or in Gemini, which loads none, in the project's scope."""

    def install(rules):
        if agent.name == "gemini":
            return in_scope(agent, bundle, rules)
        plugin = write(agent.root / "market/demo/rules.toml", rules).parent
        hookkit(agent, bundle, "init", plugin)
        return agent.install(plugin)

    return install


def made(agent):
    return sorted(path.name for path in agent.project.iterdir() if path.name[0] != "." or path.name == ".env")


@within(*AGENTS)
def test_context_reaches_the_model(agent, use):
    events = ["SessionStart", "UserPromptSubmit", "PostToolUse"] + ["PreToolUse"] * (agent.name != "gemini")
    use(f'[[rule]]\non = {json.dumps(events)}\ncontext = "{{{{ host }}}} at {{{{ hook_event_name }}}}."')
    agent.play(agent.shell("true"), DONE)
    assert [event for event in events if agent.api.heard(f"{agent.name} at {event}.")] == events


@within(*AGENTS, CopilotWithPatches)
def test_the_guard_refuses_commands_and_files(agent, use):
    use(GUARD)
    # Stand-ins, so that a guard which fails does no harm.
    write(agent.root / "bin/git", f'#!/bin/sh\n[ "$1" != push ] || : >"{agent.project}/pushed"\n')
    write(agent.root / "bin/rm", '#!/bin/sh\n[ "$1" != -r ] || : >emptied\n')
    write(agent.project / "server.key", "TOP-SECRET\n")
    write(agent.project / "build/old.o", "")
    agent.play(
        agent.shell("git push -f"),
        agent.create(".env", "A=1"),
        agent.read("server.key"),
        agent.create("fine.txt", "hello"),
        agent.shell("rm -r ./*", agent.project / "build"),
        DONE,
    )
    assert made(agent) == ["build", "fine.txt", "server.key"]
    assert (agent.project / "build/emptied").exists()
    assert agent.api.heard("A force push can erase")
    assert not agent.api.heard("TOP-SECRET")


@within(*AGENTS, CopilotWithPatches)
def test_an_edit_is_refused_by_its_tool_its_file_and_its_content(agent, use):
    use(
        '[[rule]]\non = "PreToolUse"\nif.tool = "Edit"\nif.writes = "*.py"\n'
        'if.content = "*print*"\ndeny = "Log it."'
    )
    for name in ("a.py", "b.py"):
        write(agent.project / name, "old\n")
    reads = (agent.read("a.py"), agent.read("b.py"))
    agent.play(*reads, agent.edit("a.py", "old", "print(1)"), agent.edit("b.py", "old", "new"), DONE)
    assert [(agent.project / name).read_text() for name in ("a.py", "b.py")] == ["old\n", "new\n"]
    assert agent.api.heard("Log it")


@within(Codex, CopilotWithPatches)
def test_a_rule_on_write_sees_each_new_file_of_a_patch(agent, use):
    use('[[rule]]\non = "PreToolUse"\nif.tool = "Write"\nif.writes = "*.md"\ndeny = "No new pages."')
    agent.play(Call("apply_patch", patch("*** Add File: a.txt", "+a", "*** Add File: b.md", "+b")), DONE)
    assert made(agent) == []
    assert agent.api.heard("No new pages")


@within(Codex, CopilotWithPatches)
def test_a_move_onto_a_secret_file_is_refused(agent, use):
    use(GUARD)
    write(agent.project / "a.txt", "a\n")
    moves = (
        patch("*** Update File: a.txt", f"*** Move to: {name}", "@@", "-a", "+b")
        for name in (".env", "b.txt")
    )
    agent.play(*(Call("apply_patch", move) for move in moves), DONE)
    assert made(agent) == ["b.txt"]


@within(*AGENTS)
def test_allow_lets_the_call_run_and_ask_stops_it_with_the_reason(agent, use):
    use(
        '[[rule]]\non = "PreToolUse"\nif.command = "touch allowed"\nallow = true\n'
        '[[rule]]\non = "PreToolUse"\nif.command = "touch asked"\nask = "Is that wise?"\n'
    )
    agent.play(agent.shell("touch allowed"), agent.shell("touch asked"), DONE)
    assert made(agent) == ["allowed"]
    assert agent.api.heard("Is that wise?")


@within(Codex, Gemini)
def test_the_person_approves_by_a_prompt_where_they_cannot_be_asked(agent, use):
    use('[[rule]]\non = "PreToolUse"\nif.command = "touch"\nask = "Is that wise?"\n')
    agent.play(agent.shell("touch asked"), DONE)
    assert made(agent) == []
    agent.follow_up("hookkit pass", agent.shell("touch asked"), agent.shell("touch other"), DONE)
    assert made(agent) == ["asked"]


@pytest.mark.parametrize(
    ("kind", "event"),
    [(Copilot, "PreToolUse"), *((kind, "PermissionRequest") for kind in (Codex, Copilot, Qwen))],
)
def test_allow_gives_the_approval_that_a_call_needs(agent, use, event):
    use(f'[[rule]]\non = "{event}"\nif.writes = "allowed"\nallow = true\n')
    agent.play(agent.create("allowed", "x"), agent.create("other", "x"), DONE, cautious=True)
    assert made(agent) == ["allowed"]


@within(Codex, Copilot, Qwen)
def test_a_rewrite_gives_no_approval(agent, use):
    use('[[rule]]\non = "PreToolUse"\nif.tool = "Write"\nrewrite.content = "y"\n')
    agent.play(agent.create("other", "x"), DONE, cautious=True)
    assert made(agent) == []


@within(*AGENTS, CopilotWithPatches)
def test_a_command_and_a_new_file_are_rewritten(agent, use):
    use(
        '[[rule]]\non = "PreToolUse"\nif.command = "touch old"\nrewrite.command = "touch new"\n'
        '[[rule]]\non = "PreToolUse"\nif.tool = "Write"\nrewrite.content = "# Ours\\n{{ content }}"\n'
    )
    agent.play(agent.shell("touch old"), agent.create("a.txt", "text"), DONE)
    assert made(agent) == ["a.txt", "new"]
    assert (agent.project / "a.txt").read_text() == "# Ours\ntext\n"


@within(*AGENTS, CopilotWithPatches)
def test_a_check_after_an_edit_reports_to_the_model(agent, use):
    use(
        '[[rule]]\non = "PostToolUse"\nif.writes = "*.json"\n'
        'run = ["python3", "-m", "json.tool", "{{ path }}"]\n'
        'failed.deny = "Mend {{ path | name }}: {{ output }}"'
    )
    agent.play(agent.create("good.json", "{}"), agent.create("bad.json", "{"), DONE)
    assert agent.api.heard("Mend bad.json: Expecting")
    assert not agent.api.heard("Mend good.json")


@within(*AGENTS)
def test_a_stop_loop_is_bounded_and_is_no_new_prompt(agent, use):
    use(
        '[[rule]]\non = "Stop"\ndeny = "Once more."\nmax = 2\nreset = "prompt"\n'
        '[[rule]]\non = "UserPromptSubmit"\nlog = { file = "prompts", line = "{{ prompt }}" }\n'
    )
    agent.play(DONE)
    assert len(agent.api.main) == 3
    assert agent.api.heard("Once more.")
    assert (agent.project / "prompts").read_text() == "go\n"


@within(*AGENTS)
def test_a_denial_stands_beside_every_other_part_of_a_reply(agent, use):
    use(
        '[[rule]]\non = "PreToolUse"\nif.command = "touch a"\ndeny = "Refused"\nrewrite.command = "touch b"\n'
        'context = "More"\ntell = "For the person"\nreply.terminalSequence = "\\u0007"'
    )
    output = agent.play(agent.shell("touch a"), DONE)
    assert made(agent) == []
    assert agent.api.heard("Refused")
    assert "For the person" in output or agent.name in ("codex", "qwen")


@within(Codex, Copilot, Qwen)
def test_a_request_for_permission_is_refused_with_the_reason(agent, use):
    use('[[rule]]\non = "PermissionRequest"\nif.content = "*x*"\ndeny = "Ask later"\ntell = "Refused"')
    agent.play(agent.create("a", "x"), DONE, cautious=True)
    assert made(agent) == []
    assert agent.api.heard("Ask later")


@within(*AGENTS)
def test_a_halt_overrules_a_blocked_stop(agent, use):
    use('[[rule]]\non = "Stop"\ndeny = "Go on."\n[[rule]]\non = "Stop"\nreply.continue = false')
    agent.play(DONE)
    assert len(agent.api.main) == 1


@within(*AGENTS)
def test_a_prompt_is_refused(agent, use):
    use('[[rule]]\non = "UserPromptSubmit"\nif.prompt = "go"\ndeny = "Not now."')
    agent.may_fail = True
    agent.play(DONE)
    assert agent.api.main == []


@within(*AGENTS)
def test_a_tools_output_is_replaced(agent, use):
    use(
        '[[rule]]\non = "PostToolUse"\nif.tool = "Bash"\n'
        'reply.updatedToolOutput = "{{ tool_response.stdout | head 1 }}, and no more"'
    )
    write(agent.project / "notes", "the first line\nthe SECRET word\n")
    agent.play(agent.shell("cat notes"), DONE)
    assert agent.api.heard("the first line, and no more")
    assert not agent.api.heard("SECRET word")


@within(Copilot, Qwen, Gemini)
def test_a_failed_command_is_a_failure(agent, use):
    use(
        '[[rule]]\non = ["PostToolUse", "PostToolUseFailure"]\nif.tool = "Bash"\n'
        'context = "{{ command }}: {{ hook_event_name }}."'
    )
    agent.play(agent.shell("true"), agent.shell("exit 3"), DONE)
    assert agent.api.heard("true: PostToolUse.")
    assert agent.api.heard("exit 3: PostToolUseFailure.")


@within(*AGENTS)
def test_an_mcp_tool_has_claude_codes_name(agent, use):
    use('[[rule]]\non = "PreToolUse"\nif.tool = "mcp__my-notes__echo-*"\ndeny = "Not {{ tool }}."')
    agent.add_server("my-notes", sys.executable, str(ROOT / "tests/harness/asking_server.py"))
    agent.play(*agent.mcp("my-notes", "echo-twice", {"text": "x"}), DONE)
    name = "mcp__my_notes__echo_twice" if agent.name == "codex" else "mcp__my-notes__echo-twice"
    assert agent.api.heard(f"Not {name}")


@within(*AGENTS)
def test_the_autonomy_preset_lets_the_work_go_on(agent, use):
    use('include = ["hookkit:autonomy", "hookkit:guard"]\n')
    agent.play(agent.shell("touch fine"), DONE)
    assert made(agent) == ["fine"]
    assert agent.api.heard("This session is unattended")


@pytest.mark.parametrize("scope", ["user", "project", "local"])
@within(*AGENTS)
def test_a_scope_acts_once_until_it_is_uninstalled(agent, bundle, scope):
    rule = '[[rule]]\non = "PreToolUse"\nif.command = "touch a"\ndeny = "No."\n'
    rule += 'log = { file = "log", line = "x" }'
    in_scope(agent, bundle, rule, scope)
    agent.play(agent.shell("touch a"), DONE)
    assert made(agent) == ["log"]
    hookkit(agent, bundle, "uninstall", "--scope", scope)
    agent.play(agent.shell("touch a"), DONE)
    assert made(agent) == ["a", "log"]
    assert (agent.project / "log").read_text() == "x\n"


@within(Copilot)
def test_the_users_rules_act_once_in_the_home_folder(agent, bundle):
    in_scope(agent, bundle, '[[rule]]\non = "PreToolUse"\nlog = { file = "log", line = "x" }', "user")
    agent.play(agent.shell("true"), DONE, cwd=agent.root)
    assert (agent.root / "log").read_text() == "x\n"


@within(Codex)
def test_a_projects_rules_hold_in_a_subfolder(agent, bundle):
    in_scope(agent, bundle, '[[rule]]\non = "PreToolUse"\nif.writes = "sub/a"\ndeny = "No."')
    (agent.project / "sub").mkdir()
    agent.play(agent.shell("touch a"), agent.shell("touch b"), DONE, cwd=agent.project / "sub")
    assert [path.name for path in (agent.project / "sub").iterdir()] == ["b"]


@within(*AGENTS)
def test_a_guard_whose_bundle_is_gone_refuses(agent, bundle):
    in_scope(agent, bundle, GUARD)
    (agent.project / ".claude/hookkit/hookkit").unlink()
    agent.play(agent.shell("touch a"), DONE)
    assert made(agent) == []


@within(*AGENTS)
def test_an_agent_that_another_started_is_known_for_itself(agent, use):
    use('[[rule]]\non = "PreToolUse"\nif.writes = "src/**"\ndeny = "Not in {{ host }}."')
    elsewhere = str(agent.root / "tmp")
    agent.env.update(CLAUDECODE="1", CLAUDE_PID="1", CLAUDE_PROJECT_DIR=elsewhere, GEMINI_SESSION_ID="other")
    agent.env.update(COPILOT_CLI="1", COPILOT_PROJECT_DIR=elsewhere, QWEN_PROJECT_DIR=elsewhere)
    agent.play(agent.create("src/a", "x"), DONE)
    assert agent.api.heard(f"Not in {agent.name}")


@within(Codex, Copilot, Qwen)
def test_a_plugin_with_the_mod_still_guards(agent, use):
    row = '[[rule]]\non = "Row"\nshow = "x"\n'
    use(row + '[[rule]]\non = "PreToolUse"\nif.command = "touch"\ndeny = "Hands off."')
    agent.play(agent.shell("touch x"), DONE)
    assert made(agent) == []
    assert agent.api.heard("Hands off.")
