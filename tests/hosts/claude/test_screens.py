"""Recognising the host's screens, on captures of the real ones."""

import re

import pytest

from hookkit.hosts.claude.terminal import Screen
from tests.harness.plugin import DATA


def screen(name, column=2, row=None, colour=True):
    """A capture, with the cursor on the last row that has a prompt unless `row` says otherwise."""
    capture = (DATA / "screens" / f"{name}.txt").read_text()
    plain = re.sub(r"\x1b\[[0-9;]*m", "", capture)
    prompts = [number for number, line in enumerate(plain.split("\n")) if line[:2] in ("❯\xa0", "!\xa0")]
    return Screen(capture if colour else plain, (column, row or max(prompts, default=0)))


@pytest.mark.parametrize("colour", [True, False])
@pytest.mark.parametrize("name", ["idle", "idle-fresh", "idle-background-task", "idle-background-agent"])
def test_an_idle_box_is_empty(name, colour):
    seen = screen(name, colour=colour)
    assert (seen.has_prompt, seen.is_empty, seen.is_working, seen.has_stash) == (True, True, False, False)


@pytest.mark.parametrize("name", ["working", "working-draft", "working-statusline"])
def test_the_spinner_is_seen(name):
    assert screen(name).is_working


@pytest.mark.parametrize(("name", "column"), [("draft", 16), ("draft-cursor-home", 2)])
def test_a_draft_is_read(name, column):
    assert screen(name, column).text == "half a thought"


def test_a_draft_of_spaces_is_not_an_empty_box():
    assert not screen("idle", column=4).is_empty


def test_a_placeholder_is_told_from_a_draft_only_by_its_colour():
    assert screen("placeholder").is_empty
    assert screen("placeholder", colour=False).text == "Send a message to try again"


def test_a_stash_is_seen():
    assert screen("stashed").has_stash


@pytest.mark.parametrize(
    "name",
    [
        *("permission", "ask-user-question", "exit-dialog", "model-picker", "trust-dialog", "api-key-dialog"),
        *("history-search", "transcript-view", "shell-mode", "agent-view", "agents", "worktree-dialog"),
    ],
)
def test_dialogs_and_other_views_take_no_text(name):
    seen = screen(name)
    assert (seen.has_prompt, seen.is_known) == (False, True)
    assert seen.asks_to_exit == (name in ("exit-dialog", "worktree-dialog"))


def test_a_box_without_the_focus_takes_no_text():
    seen = screen("footer", column=0, row=48)
    assert (seen.has_prompt, seen.is_known) == (False, True)


def test_a_shell_is_not_recognised():
    seen = Screen("user@box:~$ ls\nnotes.txt\n❯ \n", (2, 2))
    assert (seen.has_prompt, seen.is_known, seen.startup_dialog) == (False, False, None)


@pytest.mark.parametrize(
    ("name", "dialog", "selected"),
    [("trust-dialog", "trust", "No, exit"), ("api-key-dialog", "api-key", "No")],
)
def test_startup_dialogs_are_named(name, dialog, selected):
    seen = screen(name)
    assert seen.startup_dialog.name == dialog
    assert seen.has_selected(selected)
    assert not seen.has_selected(seen.startup_dialog.accept)


def box(*rows, above="● Trust this folder? is what it asked"):
    return Screen("\n".join([above, "── a title ─", "❯\xa0" + "\n  ".join(rows), "────", ""]), (5, 2))


def test_a_reply_that_quotes_a_dialog_is_no_dialog():
    assert box("").startup_dialog is None


@pytest.mark.parametrize(
    ("rows", "text", "alone"),
    [
        (["/exit"], "/exit", True),
        (["read the", "file"], "read the file", True),
        (["a    b"], "a\tb", True),
        (["[Pasted text #1 +6", "lines]"], "x\n" * 7, True),
        (["half/exit"], "/exit", False),
        (["/exit你好"], "/exit", False),
        (["half[Pasted text #1 +6 lines]"], "x\n" * 7, False),
        ([""], "/exit", False),
    ],
)
def test_pasted_text_must_be_alone_in_the_box(rows, text, alone):
    assert box(*rows).holds_only(text) == alone
