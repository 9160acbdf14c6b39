"""What reaches a pane, byte for byte. tests/e2e/test_keystrokes.py has what the real host makes of it."""

import json
import os
import shutil
import signal
import sys
import time

import pytest

from hookkit.errors import HookkitError
from hookkit.hosts.claude import keystrokes, process, terminal
from tests.harness.host import wait_until
from tests.harness.plugin import DATA
from tests.harness.stand_in import EMPTY_BOX, stand_in

EVERY_STEP = [("type", "hello"), ("keys", "Enter"), ("exit", "")]


@pytest.fixture
def pane(need, monkeypatch):
    need(shutil.which("tmux"), "tmux")
    for name, seconds in {
        "_PATIENCE": 0.5,
        "_SETTLE": 0.05,
        "_SETTLE_DRAFT": 0.05,
        "_NO_EFFECT": 0.1,
    }.items():
        monkeypatch.setattr(keystrokes, name, seconds)
    with stand_in() as program:

        def show(screen):
            for name, value in program.start(screen).items():
                monkeypatch.setenv(name, value)
            return program

        yield show


def deliver(*steps, payload=None, polls=10_000, submitted=None):
    """The steps are cancelled after `polls` looks at the host."""
    left = iter(range(polls, 0, -1))
    record = (lambda *told: submitted.append(told)) if submitted is not None else lambda *_: None
    return keystrokes.deliver(list(steps), payload or {}, lambda: next(left, 0) > 0, record)


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("TMUX", "", "not inside tmux"),
        ("CLAUDE_CODE_SESSION_ATTENDED", "0", "no terminal UI"),
        ("CLAUDE_CODE_ENTRYPOINT", "sdk-cli", "no terminal UI"),
        ("CLAUDE_PID", "", "CLAUDE_PID is not set"),
        ("CLAUDE_PID", str(os.getpid()), "belongs to another process"),
        ("PATH", "/nonexistent", "tmux is not on PATH"),
    ],
    ids=range(6),
)
def test_why_keys_cannot_be_sent(pane, monkeypatch, name, value, reason):
    pane(EMPTY_BOX)
    assert keystrokes.unavailable() is None
    with monkeypatch.context() as changed:
        changed.setenv(name, value)
        assert reason in keystrokes.unavailable()
        assert not process.is_plainly_in_its_pane()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows how a process was started")
def test_a_hook_can_tell_its_own_pane_from_another_without_asking_tmux(pane, monkeypatch):
    program = pane(EMPTY_BOX)
    assert process.is_plainly_in_its_pane()
    other = program.start(EMPTY_BOX, "other", ("new-window",))
    changes = [(name, other[name]) for name in ("TMUX_PANE", "CLAUDE_PID")]
    changes += [("TMUX", f"{program.socket},1,0"), ("TMUX", "/nonexistent" + other["TMUX"])]
    for name, value in changes:
        with monkeypatch.context() as changed:
            changed.setenv(name, value)
            assert not process.is_plainly_in_its_pane()


def test_the_pane_is_found_through_ps_where_there_is_no_proc(pane, monkeypatch, need):
    need(shutil.which("ps"), "ps")
    program = pane(EMPTY_BOX)
    monkeypatch.setattr(process.process, "_linux_status", lambda _: [])
    assert process.terminal() == (program.tmux("display-message", "-p", "#{pane_tty}"), True)


def test_keys_arrive_in_order_and_as_keys(pane):
    program = pane(EMPTY_BOX)
    signs = ";-'\"\\#$~{%é"
    assert deliver(*(("keys", key) for key in ("Up", *signs, "M-;", "Enter")))
    assert wait_until(lambda: program.received() == f"\x1b[A{signs}\x1b;\r".encode()), program.received()


def test_a_dialog_that_opens_after_the_last_look_gets_no_key(pane, monkeypatch):
    program = pane(EMPTY_BOX)

    def open_dialog(_):
        with open(program.tmux("display-message", "-p", "#{pane_tty}"), "w") as screen:
            screen.write("\x1b[H\x1b[2J esc to cancel\r\n ❯ 1. Yes\x1b[2;2H")
        return wait_until(lambda: program.tmux("display-message", "-p", "#{cursor_x}") == "1")

    monkeypatch.setattr(terminal.Session, "is_in_front", open_dialog)  # It is asked after that look.
    assert deliver(("keys", "Enter"), polls=25) is False
    assert program.received() == b""


def test_keys_pass_copy_mode_and_spare_synchronized_panes(pane):
    program = pane(EMPTY_BOX)
    program.start("", name="neighbour", how=("split-window", "-d"))
    program.tmux("set-option", "-w", "synchronize-panes", "on", ";", "copy-mode")
    assert deliver(("keys", "x"))
    program.tmux("send-keys", "y")
    assert wait_until(lambda: (program.received(), program.received("neighbour")) == (b"xy", b"y"))


def test_text_that_does_not_show_is_not_submitted(pane):
    program, submitted = pane(EMPTY_BOX), []
    with pytest.raises(HookkitError, match="not submitted"):
        deliver(("type", "one\x1b[201~\ntwo\\"), submitted=submitted)
    assert wait_until(lambda: program.received() == b"\x1b[200~one[201~\rtwo\\ \x1b[201~")
    assert submitted == []


@pytest.mark.parametrize("step", EVERY_STEP)
def test_a_draft_that_will_not_move_stops_everything(pane, step):
    program = pane("────\r\n❯\xa0mine\r\n────\x1b[2;7H")
    with pytest.raises(HookkitError, match="draft in the prompt box could not be"):
        deliver(step)
    assert wait_until(lambda: program.received() == (b"\x1b" * 4 if step[0] == "exit" else b"\x13"))


@pytest.mark.parametrize("step", EVERY_STEP)
def test_an_unknown_screen_gets_nothing(pane, step):
    program = pane("user@box:~$ ")
    with pytest.raises(HookkitError, match="prompt box was not found"):
        deliver(step)
    assert program.received() == b""


@pytest.mark.parametrize("name", ["permission", "exit-dialog"])
def test_a_dialog_gets_nothing_whatever_the_status_says(pane, name):
    program = pane((DATA / "screens" / f"{name}.txt").read_text().rstrip("\n").replace("\n", "\r\n"))
    assert deliver(("exit", ""), polls=25) is False
    assert program.received() == b""


ENDED = {"type": "system", "subtype": "turn_duration"}


@pytest.mark.parametrize(
    ("last_rows", "over"),
    [
        ([{"type": "assistant"}, ENDED], True),
        ([ENDED, {"type": "user", "isMeta": True}], True),
        ([ENDED, {"type": "user", "message": {"content": "<command-name>/clear"}}], True),
        ([{"type": "assistant"}, {"type": "system", "subtype": "stop_hook_summary"}], False),
        ([ENDED, {"type": "user", "message": {"content": "go on"}}], False),
        ([ENDED, {"type": "queue-operation", "operation": "dequeue"}], False),
    ],
)
def test_when_the_status_is_busy_the_transcript_decides(pane, last_rows, over):
    program = pane(EMPTY_BOX)
    program.status("busy")
    transcript = program.root / "s1.jsonl"
    transcript.write_text("".join(json.dumps(row) + "\n" for row in last_rows))
    payload = {"session_id": "s1", "transcript_path": str(transcript)}
    assert deliver(("keys", "x"), payload=payload, polls=15) is over


def test_waiting_ends_when_the_host_is_gone(pane):
    program = pane(EMPTY_BOX)
    program.status("waiting")
    killed = []

    def wanted():
        if not killed:
            killed.append(os.kill(int(program.pid), signal.SIGKILL))
        time.sleep(0.01)
        return True

    assert keystrokes.deliver([("exit", "")], {}, wanted, print) is False
