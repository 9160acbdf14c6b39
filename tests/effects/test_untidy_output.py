"""Programs that print more, or less, than they should."""

import pytest

from tests.effects.test_relay import decides, prints, wrap


@pytest.mark.parametrize(
    "script", [r"printf '\357\273\277'; " + decides("deny"), decides("deny") + "\necho done"]
)
def test_a_denial_is_found_after_a_bom_and_before_a_stray_line(plugin, script):
    assert wrap(plugin, script).bash("ls").reason == "Mine."


def test_context_that_quotes_json_stays_context(plugin):
    wrap(plugin, "echo Scripts:; " + prints({"test": "jest"}), "SessionStart")
    assert plugin.fire("SessionStart").context == 'Scripts:\n{\n "test": "jest"\n}'


def test_a_damaged_reply_is_reported(plugin):
    result = wrap(plugin, """echo '{"decision": "block", "reason": "a "quoted" word"}'""").bash("ls")
    assert result.decision is None and "rule `old`: its program's reply is not valid JSON" in result.told


def test_a_bom_is_no_part_of_the_output(plugin):
    plugin.write("say.sh", r"printf '\357\273\2775\r\n'")
    run = 'run = ["sh", "{{ plugin }}/say.sh"]\npassed.if.output = { above = 2 }\npassed.tell = "Many."'
    assert plugin.rules(f'[[rule]]\non = "Stop"\n{run}').fire("Stop").told == "Many."


def said(plugin, script, template):
    plugin.write("say.sh", script)
    rule = f'[[rule]]\non = "Stop"\nrun = ["sh", "{{{{ plugin }}}}/say.sh"]\npassed.tell = "{template}"'
    return plugin.rules(rule).fire("Stop").told


def test_output_that_is_too_long_to_count_is_reported(plugin):
    assert "over 256 KiB" in said(plugin, "yes | head -n 200000", "{{ output | count }}")


def test_a_number_in_a_field_picks_from_a_list(plugin):
    template = "{{ output | parse 1.a }} {{ output | parse 2.a | default 'none' }}"
    assert said(plugin, """echo '[{"a": 1}, {"a": 2}]'""", template) == "2 none"
