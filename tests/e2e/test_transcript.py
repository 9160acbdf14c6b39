"""`hookkit transcript` on files that the real host has just written."""

import json
import subprocess

import pytest

from hookkit.hosts.claude.transcript.summary import Summary
from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import wait_until


@pytest.fixture
def said(host, bundle):
    def run(*flags):
        command = [bundle, "transcript", "--json", *flags]
        printed = subprocess.check_output(command, env=host.env, cwd=host.project, text=True)
        return [(step["role"], step["text"]) for step in map(json.loads, printed.splitlines())]

    return run


@pytest.mark.parametrize("folder", ["Jo's café 😀_v1.2", "deep-" * 45], ids=["odd", "long"])
def test_the_latest_session_is_found_whatever_the_folder(host, api, said, folder):
    host.project = host.project / folder
    host.project.mkdir()
    api.add(Text("Hello."))
    host.run("-p", "Hi")
    assert said() == [("user", "Hi"), ("claude", "Hello.")]


def test_tools_denials_subagents_and_the_summary(host, api, said):
    api.add_subagent("SUBJOB", Text("inner"))
    task = {"description": "look", "prompt": "SUBJOB", "subagent_type": "Explore", "run_in_background": False}
    api.add(ToolUse("Bash", {"command": "touch x"}), ToolUse("Agent", task), Text("Done."))
    done = host.run("--permission-mode", "default", "--output-format", "json", "-p", "Go")
    steps = said("--tools")
    assert [role for role, _ in steps] == [
        "user",
        "tool",
        "denied",
        "tool",
        "result",
        "user",
        "claude",
        "claude",
    ]
    assert steps[-3:] == [("user", "SUBJOB"), ("claude", "inner"), ("claude", "Done.")]
    result, summary = json.loads(done.stdout), Summary(str(host.transcripts()[0]))
    assert (summary.answer, summary.turns) == (result["result"], result["num_turns"])
    assert summary.usage == {name: result["usage"][name] for name in summary.usage}


def test_an_interactive_session_reads_as_it_was_typed(host, api, said):
    pasted = "\n".join(f"line {number}" for number in range(9))
    api.add(Text("Got it."), HttpError(529), Text("A summary."))
    with host.interactive("--permission-mode", "default") as pane:
        pane.wait_for("❯")
        for prompt, answer in ((pasted, "Got it."), ("again", "API Error"), ("/compact", "Compacted")):
            pane.submit(prompt)
            pane.wait_for(answer)
        pane.submit("/exit")
        assert wait_until(pane.exited)
    assert [(role, text[:14] if role == "error" else text) for role, text in said()] == [
        ("user", pasted),
        ("claude", "Got it."),
        ("user", "again"),
        ("error", "API Error: 529"),
        ("user", "/compact"),
    ]
