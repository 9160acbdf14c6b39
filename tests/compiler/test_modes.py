"""`[mode]`, `description`, the hints for other tools' keys, and the names in a refusal."""

import json

import pytest

RULES = """
[[rule]]
id = "git/push"
description = "Pushes go through review."
on = "PreToolUse"
if.command = "git push"
deny = "No pushing."
set.pushed = true
log.file = "pushes.log"
log.line = "pushed"

[[rule]]
id = "git/tag"
on = "PreToolUse"
if.command = "git tag"
ask = "Tag it?"

[[rule]]
id = "git/note"
on = "PreToolUse"
if.command = "git notes"
context = "Notes are not pushed."

[[rule]]
id = "seen"
on = "PreToolUse"
if.command = "ls"
if.state.pushed = true
context = "A push was seen."
"""


def journal(plugin):
    return [json.loads(line) for line in plugin.run("log", "--json").stdout.splitlines()]


@pytest.mark.parametrize(
    ("modes", "push", "tag"),
    [
        ("", "deny", "ask"),
        ('"git/push" = "ask"', "ask", "ask"),
        ('"git/tag" = "deny"', "deny", "deny"),
        ('"git/*" = "trial"', None, None),
        ('"git/push" = "deny"\n"git/*" = "trial"', "deny", None),
        ('"git/*" = "ask"\n"*" = "deny"', "ask", "ask"),
    ],
)
def test_a_mode_changes_the_answer(plugin, modes, push, tag):
    plugin.rules(f"[mode]\n{modes}\n{RULES}")
    assert (plugin.bash("git push").decision, plugin.bash("git tag v1").decision) == (push, tag)


def test_a_wildcard_leaves_a_rule_without_a_refusal_alone(plugin):
    plugin.rules(f'[mode]\n"git/*" = "deny"\n{RULES}')
    result = plugin.bash("git notes")
    assert (result.decision, result.context) == (None, "Notes are not pushed.")


def test_a_file_overrides_the_modes_of_those_that_it_includes(plugin):
    plugin.write("team.toml", f'[mode]\n"git/push" = "trial"\n{RULES}')
    plugin.rules('include = ["team.toml"]\n[mode]\n"git/*" = "ask"')
    assert plugin.bash("git push").decision == "ask"


def test_a_rule_on_trial_does_nothing_but_log(plugin):
    plugin.rules(f'[mode]\n"git/push" = "trial"\n{RULES}')
    assert plugin.bash("git push").silent
    assert plugin.bash("ls").silent
    assert not (plugin.project / "pushes.log").exists()
    (entry,) = journal(plugin)
    assert (entry["rule"], entry["actions"], entry["trial"]) == ("git/push", ["set", "deny", "log"], True)


def test_a_rule_on_trial_starts_no_program_and_approves_nothing(plugin):
    plugin.rules("""
        mode."*" = "trial"
        [[rule]]
        id = "touch"
        on = "PreToolUse"
        run = ["touch", "ran"]
        allow = true
    """)
    assert plugin.bash("ls").silent
    assert not (plugin.project / "ran").exists()


def test_examples_still_test_a_rule_on_trial(plugin):
    rule = '[[rule]]\nid = "a"\non = "PreToolUse"\nif.command = "git push"\ndeny = "No."\nfires = ["{}"]'
    assert plugin.rules('mode.a = "trial"\n' + rule.format("git push")).run("test").status == 0
    assert plugin.rules('mode.a = "trial"\n' + rule.format("git pull")).run("test").status == 1


def test_a_mode_reaches_the_result_of_a_run(plugin):
    plugin.rules("""
        mode.check = "ask"
        [[rule]]
        id = "check"
        on = "PreToolUse"
        run = ["false"]
        failed.deny = "It failed."
    """)
    result = plugin.bash("ls")
    assert (result.decision, result.reason) == ("ask", "It failed.")


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        ('"git/psuh" = "ask"', "did you mean `git/push`?"),
        ('"git/push" = "warn"', 'it is "deny", "ask" or "trial"'),
        ('"git/push" = "off"', 'off = ["git/push"]'),
        ('"git/note" = "deny"', "has no `deny` or `ask`"),
        ('git.push = "ask"', "needs quotes"),
    ],
)
def test_a_mode_that_could_change_nothing_is_an_error(plugin, entry, error):
    result = plugin.rules(f"[mode]\n{entry}\n{RULES}").run("check")
    assert result.status == 1
    assert "rules.toml:2" in result.stderr and error in result.stderr


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("enabled = false", 'off = ["mine"]'),
        ('mode = "warn"', "`[mode]`"),
        ('comment = "x"', "`description`"),
    ],
)
def test_another_tools_key_points_to_ours(plugin, line, hint):
    result = plugin.rules(f'[[rule]]\nid = "mine"\non = "Stop"\ntell = "x"\n{line}').run("check")
    assert result.status == 1 and hint in result.stderr


def test_a_denial_and_a_question_name_their_rule_and_plugin(plugin):
    plugin.rules(RULES)
    assert '"No pushing. [hookkit rule git/push, plugin demo]"' in plugin.bash("git push").stdout
    assert '"Tag it? [hookkit rule git/tag, plugin demo]"' in plugin.bash("git tag v1").stdout


def test_the_list_shows_a_description_and_a_mode(plugin):
    listed = plugin.rules(f'mode."git/push" = "trial"\n{RULES}').run("list").stdout
    assert "(mode: trial)\n      Pushes go through review.\n" in listed


def test_a_trial_does_not_use_up_the_rules_max(plugin):
    rule = '[[rule]]\nid = "a"\non = "PreToolUse"\ndeny = "Once."\nmax = 1'
    assert plugin.rules(f'mode.a = "trial"\n{rule}').bash("ls").silent
    assert plugin.rules(rule).bash("ls").decision == "deny"
