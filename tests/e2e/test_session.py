"""The `session.*` facts, as rules see them inside the real host."""

import json
import shutil

import pytest

from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import wait_until, write_plugin

RULES = """
[[rule]]
on = ["SessionStart", "Stop", "SubagentStop"]
log.file = "facts.jsonl"
log.line.event = "{{ hook_event_name }}"
log.line.said = "{{ last_assistant_message }}"
log.line.source = "{{ source }}"
""" + "".join(
    f'log.line.{name} = "{{{{ session.{name} }}}}"\n'
    for name in ("idle", "context_tokens", "context_percent", "title", "skills", "cache_ttl")
)


def using(tokens):
    return {"input_tokens": 0, "cache_creation_input_tokens": 0, "cache_read_input_tokens": tokens - 20}


@pytest.fixture
def flags(host, bundle):
    hooks = {
        event: [{"hooks": [{"type": "command", "command": f'"$CLAUDE_PLUGIN_ROOT/hooks/hookkit" {event}'}]}]
        for event in ("SessionStart", "Stop", "SubagentStop")
    }
    skill = "---\nname: tdd\ndescription: Test first\n---\nWrite the test first."
    root = write_plugin(host.root / "kit", hooks, {"rules.toml": RULES, "skills/tdd/SKILL.md": skill})
    shutil.copy(bundle, root / "hooks" / "hookkit")
    return ["--permission-mode", "default", "--plugin-dir", root, "--allowedTools", "Skill,Bash,Agent"]


@pytest.fixture
def facts(host):
    """The facts that the first event with these fields saw."""

    def matching(fields):
        path = host.project / "facts.jsonl"
        rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        return [row for row in rows if fields.items() <= row.items()]

    def find(*names, **fields):
        assert wait_until(lambda: matching(fields), 40)
        return [matching(fields)[0][name] for name in names]

    return find


def test_through_compact_clear_and_resume(host, api, flags, facts):
    context = ("context_tokens", "context_percent", "skills", "title")
    with host.interactive(*flags, "--name", "login") as pane:
        pane.wait_for("❯")
        api.add(ToolUse("Skill", {"skill": "kit:tdd"}), Text("first", usage=using(150_000)))
        pane.submit("go")
        assert facts(*context, "cache_ttl", said="first") == [150_000, 15, ["kit:tdd"], "login", "5m"]
        (original,) = host.transcripts()
        pane.submit("/compact")
        assert facts("context_tokens", source="compact") == [""]
        pane.wait_for("Compacted")
        api.add(Text("second", usage=using(30_000)))
        pane.submit("go")
        assert facts(*context, said="second") == [30_000, 3, ["kit:tdd"], "login"]
        pane.submit("/clear")
        assert facts(*context, source="clear") == ["", "", [], "login"]
        api.add(Text("third", usage=using(5000)))
        pane.submit("go")
        assert facts(*context, said="third") == [5000, 0, [], "login"]
        pane.submit("/exit")
        assert wait_until(pane.exited)
    api.add(Text("fourth", usage=using(40_000)))
    host.run(*flags, "--resume", original.stem, "-p", "go")
    assert facts("context_tokens", "skills", source="resume") == [30_000, ["kit:tdd"]]
    assert facts(*context, "idle", said="fourth") == [40_000, 4, ["kit:tdd"], "login", True]


def test_every_stop_sees_its_own_reply(host, api, flags, facts):
    with host.interactive(*flags) as pane:
        pane.wait_for("❯")
        for turn in range(1, 7):
            api.add(Text(f"reply {turn}", usage=using(turn * 1000)))
            pane.submit("go")
            assert facts("context_tokens", said=f"reply {turn}") == [turn * 1000]


def test_a_task_that_ends_during_the_last_reply_is_not_idle(host, api, flags, facts):
    task = {"command": "until [ -e go ]; do sleep 0.05; done", "run_in_background": True}
    api.add(ToolUse("Bash", task), Text("waiting", delay=3), Text("finished"))
    with host.interactive(*flags, "--", "start"):
        assert wait_until(lambda: len(api.main) == 2, 40)
        (host.project / "go").touch()
        assert facts("idle", said="waiting") == [False]
        assert facts("idle", said="finished") == [True]


def test_prompts_taken_back_from_the_queue_leave_it_empty(host, api, flags, facts):
    api.add(ToolUse("Bash", {"command": "until [ -e go ]; do sleep 0.05; done"}), Text("finished"))
    with host.interactive(*flags, "--", "start") as pane:
        assert wait_until(lambda: api.main, 40)
        for number in (1, 2):
            pane.submit(f"later {number}")
            assert wait_until(lambda n=number: host.transcripts()[0].read_text().count('"enqueue"') == n)
        pane.keys("Up")
        assert wait_until(lambda: '"operation":"pop' in host.transcripts()[0].read_text())
        (host.project / "go").touch()
        assert facts("idle", said="finished") == [True]


def test_a_subagent_sees_its_own_context(host, api, flags, facts):
    api.add_subagent("SUBJOB", ToolUse("Skill", {"skill": "kit:tdd"}), Text("inner", usage=using(7000)))
    task = {"description": "look", "prompt": "SUBJOB", "subagent_type": "general-purpose"}
    api.add(ToolUse("Agent", task), Text("outer", usage=using(90_000)))
    host.run(*flags, "-p", "go")
    assert facts("context_tokens", "skills", said="inner") == [7000, ["kit:tdd"]]
    assert facts("context_tokens", "skills", said="outer") == [90_000, []]
