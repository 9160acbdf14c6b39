import json
from concurrent.futures import ThreadPoolExecutor

import pytest

NAG = '[[rule]]\non = "Stop"\nunless.last_assistant_message = "done"\ndeny = "again {{ count }}"\n'


def stops(plugin, times, **fields):
    return [plugin.fire("Stop", **fields).reason for _ in range(times)]


def test_a_rule_sees_earlier_rules_state_and_not_its_own(plugin):
    plugin.rules("""
[[rule]]
on = "UserPromptSubmit"
set.last = "{{ prompt }}"
add.all = "{{ prompt }}"
context = "before: {{ state.last }}"
[[rule]]
on = "UserPromptSubmit"
if.state.last = true
context = "after: {{ state.last }} of {{ state.all }}"
""")
    said = [plugin.fire("UserPromptSubmit", prompt=prompt).context for prompt in "aba"]
    assert said == ["before: \nafter: a of a", "before: a\nafter: b of a, b", "before: b\nafter: a of a, b"]
    assert (
        plugin.fire("UserPromptSubmit", prompt="c", session_id="other").context == "before: \nafter: c of c"
    )


def test_max_per_and_exhausted(plugin):
    plugin.rules("""[[rule]]
on = "PreToolUse"
if.path = "*.py"
max = 1
per = "{{ path }}"
context = "first {{ path | name }}"
exhausted.context = "seen {{ path | name }} {{ count }} times"
""")
    assert plugin.bash("cat a.py").context == "first a.py"
    assert plugin.bash("cat a.py b.py").context == "seen a.py 2 times\nfirst b.py"
    assert plugin.bash("cat c.py d.py").context == "first c.py\nfirst d.py"


def test_a_stop_loop_is_bounded_and_the_person_is_told(plugin):
    assert stops(plugin.rules(NAG), 3) == ["again 1", "again 2", "again 3"]
    last = plugin.fire("Stop")
    assert last.decision is None
    assert "stopped after 3 times" in last.told


def test_only_a_persons_prompt_resets_a_stop_loop(plugin):
    stops(plugin.rules(NAG), 3)
    plugin.fire("UserPromptSubmit-task-notification")
    plugin.fire("UserPromptSubmit", source="schedule_wakeup")
    assert stops(plugin, 1) == [""]
    plugin.fire("UserPromptSubmit")
    assert stops(plugin, 1) == ["again 1"]


def test_a_stop_on_which_the_rule_does_not_apply_resets_it(plugin):
    stops(plugin.rules(NAG), 2)
    stops(plugin, 1, last_assistant_message="done")
    assert stops(plugin, 1) == ["again 1"]


def test_max_and_reset_default_independently(plugin):
    assert stops(plugin.rules(NAG + "max = 1"), 2) == ["again 1", ""]
    plugin.fire("UserPromptSubmit")
    assert stops(plugin, 1) == ["again 1"]
    assert stops(plugin.rules(NAG + 'reset = "PostCompact"'), 4)[2:] == ["again 3", ""]
    plugin.fire("UserPromptSubmit")
    assert stops(plugin, 1) == [""]
    plugin.fire("PostCompact")
    assert stops(plugin, 1) == ["again 1"]


def test_exhausted_cannot_loop_either(plugin):
    assert stops(plugin.rules(NAG + 'max = 1\nexhausted.deny = "more"'), 6) == [
        "again 1",
        *["more"] * 3,
        "",
        "",
    ]


def test_a_failing_check_is_bounded_and_a_passing_one_resets_it(plugin):
    plugin.rules('[[rule]]\non = "Stop"\nrun = ["test", "-e", "ok"]\nfailed.deny = "red"')
    assert stops(plugin, 4) == ["red", "red", "red", ""]
    (plugin.project / "ok").touch()
    assert plugin.fire("Stop").silent
    (plugin.project / "ok").unlink()
    assert stops(plugin, 1) == ["red"]


def test_the_rules_own_max_replaces_the_default_inside_it(plugin):
    plugin.rules('[[rule]]\non = "Stop"\nrun = ["false"]\nfailed.deny = "red"\nmax = 5')
    assert stops(plugin, 6) == [*["red"] * 5, ""]


def test_typing_from_a_tool_event_is_bounded_by_turns(plugin):
    plugin.rules('[[rule]]\non = "PostToolUse"\ntype = "go on"')
    stopped = ["stopped after" in plugin.fire("PostToolUse", prompt_id=turn).told for turn in "aaaaabcd"]
    assert stopped == [*[False] * 7, True]


def test_subagents_are_counted_apart_and_internal_ones_skipped(plugin):
    plugin.rules('[[rule]]\non = "SubagentStop"\ndeny = "again"\nmax = 1')
    reasons = [plugin.fire("SubagentStop", agent_id=agent).reason for agent in "aab"]
    assert reasons == ["again", "", "again"]
    assert plugin.fire("SubagentStop-internal").silent


def test_a_count_survives_edits_to_other_rules(plugin):
    once = '[[rule]]\non = "PreToolUse"\ncontext = "once"\nmax = 1\n'
    assert plugin.rules(once).bash("ls").context == "once"
    assert plugin.rules(NAG + once).bash("ls").silent


def test_a_rule_dropped_by_the_same_reply_stores_and_counts_nothing(plugin):
    leave = '[[rule]]\non = "Stop"\nexit = true\nmax = 1\nset.left = true\n'
    show = '[[rule]]\non = "SessionStart"\ncontext = "left: {{ state.left }}"\n'
    plugin.rules(leave + NAG + show)
    assert plugin.fire("Stop").told == ""
    assert plugin.fire("SessionStart").context == "left: "
    assert "tmux" in plugin.fire("Stop", last_assistant_message="done").told
    assert plugin.fire("SessionStart").context == "left: true"


def test_retry_is_bounded_and_reset_by_a_good_turn(plugin):
    plugin.rules('[[rule]]\non = "StopFailure"\nretry = "go on {{ count }}"')
    results = [plugin.fire("StopFailure") for _ in range(6)]
    assert [(one.status, one.stderr) for one in results[:5]] == [(2, f"go on {n}\n") for n in range(1, 6)]
    assert results[5].status != 2
    plugin.fire("Stop")
    assert plugin.fire("StopFailure").stderr == "go on 1\n"


@pytest.mark.parametrize("canceller", ["UserPromptSubmit", "SessionEnd-clear"])
def test_a_waiting_retry_holds_no_lock_and_is_cancelled(plugin, canceller):
    plugin.rules('[[rule]]\non = "StopFailure"\nretry = "go on"\nwait = "50s"')
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(plugin.fire, "StopFailure")
        while not waiting.done():
            plugin.fire(canceller)
    assert waiting.result().silent


def test_parallel_calls_count_exactly(plugin):
    plugin.rules("""
[[rule]]
on = "PreToolUse"
max = 7
context = "{{ count }}"
[[rule]]
on = "PreToolUse"
unless.state.claimed = true
set.claimed = true
tell = "first"
[[rule]]
on = "PreToolUse"
add.seen = "{{ command }}"
[[rule]]
on = "Stop"
tell = "{{ state.seen | json }}"
""")
    with ThreadPoolExecutor(32) as pool:
        results = list(pool.map(plugin.bash, map(str, range(200))))
    assert sorted(result.context for result in results if result.context) == list("1234567")
    assert [result.told for result in results if result.told] == ["first"]
    assert sorted(json.loads(plugin.fire("Stop").told), key=int) == list(map(str, range(200)))


def test_long_values_of_per_that_start_alike_are_counted_apart(plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nper = "{{ command }}"\ncontext = "{{ count }}"')
    assert [plugin.bash("x" * 2000 + end).context for end in "aba"] == ["1", "1", "2"]


def test_every_count_of_a_call_is_stored(plugin):
    rule = '[[rule]]\non = "PreToolUse"\ncontext = "{}{{{{ count }}}}"\n'
    plugin.rules("".join(map(rule.format, "abc")))
    assert [plugin.bash("ls").context.split() for _ in range(2)] == [["a1", "b1", "c1"], ["a2", "b2", "c2"]]


def test_a_budget_needs_no_action_of_its_own(plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nmax = 2\nexhausted.deny = "spent"')
    assert [plugin.bash("ls").reason for _ in range(3)] == ["", "", "spent"]
