"""A forked conversation keeps its state and counts, and a cleared one does not."""

import pytest

from tests.harness.terminal import Terminal

pytestmark = pytest.mark.slow

RULES = """[[rule]]
on = "UserPromptSubmit"
add.prompts = "{{ prompt }}"
log = { file = "seen", line = "{{ count }} {{ prompt }} after {{ state.prompts }}" }
"""
LATE = """[[rule]]
on = "Stop"
if.env.FIRST = true
set.origin = "{{ env.FIRST }}"
[[rule]]
on = "Stop"
unless.env.FIRST = true
log = { file = "seen", line = "{{ state.origin }}" }
"""


@pytest.fixture
def ui(host, api, bundle):
    return Terminal(host, api, bundle)


def say(ui, prompt, *options):
    """Returns the session's id."""
    assert ui.host.run(*ui.plugin_options(), *options, "-p", prompt).returncode == 0
    return ui.host.transcripts()[-1].stem


def seen(ui):
    return (ui.host.project / "seen").read_text().splitlines()


def test_a_fork_goes_on_from_its_parent_and_leaves_it_alone(ui):
    ui.rules(RULES)
    parent = say(ui, "a")
    say(ui, "other")
    say(ui, "b", "--resume", parent, "--fork-session")
    say(ui, "c", "--continue", "--fork-session")
    say(ui, "d", "--resume", parent)
    assert seen(ui)[2:] == ["2 b after a", "3 c after a, b", "2 d after a"]


@pytest.mark.parametrize("early", ["", '[[rule]]\non = "SessionStart"\nset.x = 1'], ids=["late", "early"])
def test_a_parent_chosen_by_name_is_found(ui, host, early):
    ui.rules(LATE + early)
    for name in ("wanted", "other"):
        host.env["FIRST"] = name
        say(ui, "a", "--name", name)
    del host.env["FIRST"]
    say(ui, "b", "--resume", "wanted", "--fork-session")
    assert seen(ui) == ["wanted"]


def test_branch_keeps_the_state_and_clear_drops_it(ui):
    ui.rules(RULES)
    with ui.session("--resume", say(ui, "a"), "--fork-session", prompt="b") as pane:
        ui.until(lambda: ui.host.transcripts()[-1].read_text().count('"role":"assistant"') >= 2)
        ui.until_shown(" for ")
        pane.submit("/branch")
        ui.until_shown("Branched")
        pane.submit("c")
        ui.until(lambda: pane.screen().count("● ok") == 3)
        pane.submit("/clear")
        ui.until(lambda: "● ok" not in pane.screen())
        pane.submit("d")
        ui.until_requests(4)
    assert seen(ui)[1:] == ["2 b after a", "3 c after a, b", "1 d after "]
