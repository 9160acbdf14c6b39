"""The autonomy preset's decisions, through the bundle. tests/e2e/test_autonomy.py shows their effects."""

import json

import pytest

from tests.harness.plugin import recorded

BUSY = {"background_tasks": recorded("Stop-shell")["background_tasks"]}
NO_TMUX = "no keys were sent"


@pytest.fixture
def session(plugin):
    return plugin.rules('include = ["hookkit:autonomy"]')


def stop(session, reply, **fields):
    """What the preset does at a Stop: "asks", "exits" or "waits"."""
    result = session.fire("Stop", last_assistant_message=reply, **fields)
    if result.context:
        assert NO_TMUX not in result.told
        return "asks"
    # Outside tmux, the rule that would have ended the session names itself.
    assert result.told.count(NO_TMUX) == 1, result
    return "waits" if "autonomy/wait" in result.told else "exits"


def test_its_examples_hold(session):
    result = session.run("test", str(session.root / "rules.toml"))
    assert result.status == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("setting", "instruction", "decision"),
    [(None, "is unattended", "deny"), ("0", "is unattended", "deny"), ("1", "only if it is essential", None)],
)
def test_questions_follow_the_setting(session, setting, instruction, decision):
    env = {"CLAUDE_AUTO_QUESTIONS_OK": setting}
    context = session.fire("SessionStart", env=env).context
    assert instruction in context and context.count("This session") == 1
    assert session.fire("PreToolUse-AskUserQuestion", env=env).decision == decision
    assert session.fire("PermissionRequest", env=env).decision == decision
    assert session.fire("PreToolUse", env=env).silent


def test_nothing_in_flight_exits_at_once(session):
    assert stop(session, "Waiting for your reply.") == "exits"


@pytest.mark.parametrize("recording", ["Stop-shell", "Stop-cron", "Stop-subagent", "Stop-teammate"])
def test_anything_in_flight_is_asked_about(session, recording):
    assert "one word" in session.fire(recording, last_assistant_message="Done.").context


@pytest.mark.parametrize(
    ("reply", "then"),
    [
        *((reply, "exits") for reply in ("done", "Done.", "**DONE**", '"done"', "I'm done.", "All done!")),
        ("Done. The build is still running, so I'll wait for it.", "asks"),
        ("Done - once the tests finish", "asks"),
        ("Steps so far:\n\ndone\n", "asks"),
        ("Done?", "asks"),
        ("❌ done", "asks"),
        *((reply, "waits") for reply in ("waiting", "Waiting.", "`waiting`", "I am still waiting for it.")),
        ("The build needs a minute.\nwaiting", "waits"),
        ("Not done.", "asks"),
        ("Done with the first half", "asks"),
        ("Done, but waiting for the build.", "asks"),
        ("", "asks"),
    ],
)
def test_answers(session, reply, then):
    assert stop(session, "Started.", **BUSY) == "asks"
    assert stop(session, reply, **BUSY) == then


def test_no_answer_is_asked_for_three_times_in_each_turn(session):
    for _ in range(2):
        assert [stop(session, "Hmm.", **BUSY) for _ in range(5)] == ["asks"] * 3 + ["waits"] * 2
        session.fire("UserPromptSubmit-task-notification")


def test_an_answer_holds_for_one_stop(session):
    assert [stop(session, reply, **BUSY) for reply in ("Hi.", "done", "More.")] == ["asks", "exits", "asks"]
    session.fire("UserPromptSubmit")
    assert stop(session, "Done.", **BUSY) == "asks"


def test_a_queued_result_is_waited_for_without_a_question(session):
    transcript = session.home / "transcript.jsonl"
    queued = {"type": "queue-operation", "operation": "enqueue", "content": "<task-notification>"}
    transcript.write_text(json.dumps(queued, separators=(",", ":")) + "\n")
    assert stop(session, "Started.", transcript_path=str(transcript)) == "waits"


def test_a_subagents_error_is_left_to_its_parent(session):
    for recording in ("StopFailure-401", "StopFailure-529"):
        assert session.fire(recording, agent_id="a1", agent_type="general-purpose").silent
    assert NO_TMUX not in session.fire("UserPromptSubmit").told
