"""A patch means to the rules what the same edits mean in Claude Code."""

import json
import random

import pytest

from hookkit.inspect.patch import Patch
from tests.harness.agents import patch
from tests.harness.callers import answer, refusal

in_both = pytest.mark.parametrize("name", ["codex", "copilot"])
MANY = (
    *("*** Add File: new.py", "+one", "+two"),
    *("*** Update File: src/old.py", "@@ def f():", " kept", "-three", "+four"),
    "*** Delete File: gone.py",
    *("*** Update File: from.py", "*** Move to: to.py", "@@", "-five", "+six"),
)


def changes(text):
    return [(change.kind, change.path, change.new_text()) for change in Patch(text).changes]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_file_has_its_own_new_text(ending):
    assert changes(patch(*MANY).replace("\n", ending)) == [
        ("add", "new.py", "one\ntwo\n"),
        ("update", "src/old.py", "four"),
        ("delete", "gone.py", ""),
        ("delete", "from.py", ""),
        ("update", "to.py", "six"),
    ]


def test_an_indented_header_counts_unless_it_is_an_unchanged_line():
    text = patch(
        "  *** Delete File: a: é ", "*** Update File: b", "@@", " *** Delete File: c", "+*** Add File: d"
    )
    assert changes(text) == [("delete", "a: é", ""), ("update", "b", "*** Add File: d")]


def test_any_text_is_read_and_comes_back_unchanged():
    chance, pieces = random.Random(15), [*MANY, "", " ", "***", "*** Move to:", "+", "\r", "\u2028"]
    for _ in range(500):
        text = "\n".join(chance.choices(pieces, k=chance.randrange(9)))
        assert Patch(text).text() == text


@in_both
def test_the_rules_see_a_call_for_each_file(caller, plugin):
    plugin.rules(
        '[[rule]]\non = ["PreToolUse", "PostToolUse"]\nif.writes = "*.py"\n'
        'log = { file = "log", line = "{{ tool }} {{ path | name }} {{ content | default \'-\' | head 1 }}" }'
    )
    caller.patch(*MANY)
    caller.patch("*** Delete File: gone.py", event="PostToolUse")
    assert (plugin.project / "log").read_text().splitlines() == [
        *("Write new.py one", "Edit old.py four", "Edit gone.py -", "Edit from.py -", "Edit to.py six"),
        "Delete gone.py -",
    ]


@in_both
def test_a_path_and_a_content_must_hold_for_the_same_file(caller, plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nif.writes = "src/**"\nif.content = "*four*"\ndeny = "No."')
    assert refusal(caller.patch(*MANY)) == "No."
    assert caller.patch("*** Add File: src/a", "+x", "*** Add File: b", "+four").silent


@pytest.mark.parametrize("name", ["copilot"])
def test_an_edit_is_seen_in_a_table_and_in_json_text(caller, plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nif.writes = "gone.py"\ndeny = "No."')
    for tool_input in ({"input": patch(*MANY)}, {"path": "gone.py"}):
        assert refusal(caller.tool("Edit", tool_input)) == "No."
        assert refusal(caller.tool("Edit", json.dumps(tool_input))) == "No."


@pytest.mark.parametrize("name", ["copilot"])
def test_allow_must_hold_for_every_file(caller, plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nif.writes = "src/**"\nallow = true')
    inside, outside = ("*** Add File: src/a", "+x"), ("*** Add File: src/../b", "+x")
    assert caller.patch(*inside, "*** Delete File: src/b").decision == "allow"
    for lines in ((*inside, *outside), (*outside, *inside), ("*** Update File: src/a", "*** Move to: b"), ()):
        assert caller.patch(*lines).decision is None


@in_both
def test_a_rewrite_changes_only_its_own_files(caller, plugin):
    plugin.rules(
        '[[rule]]\non = "PreToolUse"\nif.tool = "Write"\nrewrite.content = "zero\\n{{ content }}"\n'
        '[[rule]]\non = "PreToolUse"\nif.writes = "to.py"\nrewrite = { file_path = "b.py", new_string = "6" }'
    )
    found = answer(caller.patch(*MANY))["hookSpecificOutput"]["updatedInput"]
    wanted = patch(*MANY).replace("+one", "+zero\n+one").replace("to.py", "b.py").replace("+six", "+6")
    assert found == ({"command": wanted} if caller.name == "codex" else wanted)


@in_both
@pytest.mark.parametrize("field", ['new_string = "1\\n2\\n3"', 'file_path = "a\\n*** Delete File: b"'])
def test_a_rewrite_that_a_patch_cannot_say_is_a_denial(caller, plugin, field):
    plugin.rules(f'[[rule]]\non = "PreToolUse"\nif.tool = "Edit"\nrewrite.{field}\nallow = true')
    assert "A rule changes this call" in refusal(caller.patch("*** Update File: a", "@@", "+1", " x", "+2"))


@in_both
def test_a_program_gets_the_payload_of_its_own_file(caller, plugin):
    plugin.rules(
        '[[rule]]\non = "PostToolUse"\nif.tool = "Write"\nrun = ["sh", "-c", "cat >>got; echo >>got"]'
    )
    caller.patch("*** Add File: a", "+1", "*** Add File: b", "+2", event="PostToolUse")
    payloads = [json.loads(line) for line in (plugin.project / "got").read_text().splitlines() if line]
    assert [(one["host"], one["tool_input"]["file_path"]) for one in payloads] == [
        (caller.name, str(plugin.project / name)) for name in "ab"
    ]


@in_both
def test_the_last_of_a_thousand_files_is_guarded(caller, plugin):
    plugin.rules('include = ["hookkit:guard"]')
    lines = [line for number in range(1000) for line in (f"*** Add File: src/{number}.py", "+x")]
    assert caller.patch(*lines).silent
    assert ".env" in refusal(caller.patch(*lines, "*** Add File: .env", "+x"))
