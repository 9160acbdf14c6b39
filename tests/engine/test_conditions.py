import json

import pytest


def fires(plugin, conditions, tool_input, **fields):
    plugin.rules(f'[[rule]]\non = "PreToolUse"\n{conditions}\ndeny = "no"\n')
    result = plugin.tool(fields.pop("name", "mcp__a__b"), tool_input, **fields)
    assert result.silent or (result.reason, result.told) == ("no", ""), result
    return not result.silent


MISSING = object()

# A test, the values that pass it, and values that do not.
TESTS = [
    ('"abc"', ["abc", ["x", "abc"]], ["abcd", "xabc", "ABC", MISSING, None, []]),
    ('"a*c"', ["ac", "a\nb\nc"], ["acd", "c"]),
    ('"a?c"', ["abc", "aéc"], ["ac", "abbc"]),
    ('"a[*]"', ["a*"], ["ab"]),
    ('"*"', ["", 0, False], [MISSING, None]),
    ('["a", { contains = "zz" }, 3]', ["a", "fizz", 3], ["b", 4]),
    ("true", [True, "x", 1, [0], {"a": 1}], [False, "", "0", "false", 0, [], {}, None, MISSING]),
    ("false", [False, "", "0", "false", 0, [], None, MISSING], [True, "no", 2, ["x"]]),
    ("5", [5, 5.0, "5", " 5 ", [1, 5]], [6, "five", "5x", MISSING]),
    ("1", [1], [True]),
    ("{ regex = '\\bfo+\\b' }", ["a foo b"], ["food", "FOO", MISSING]),
    ("{ regex = 'kiss', ignore_case = true }", ["KISS", "Kıſs"], ["kis"]),
    ("{ regex = '(?i)^drop|cut$' }", ["DROP it", "a CUT"], ["a drop"]),
    ("{ regex = ['^a', 'z$'] }", ["ab", "yz"], ["za"]),
    ('{ contains = "É", ignore_case = true }', ["café"], ["cafe"]),
    ('{ contains = "secret" }', [{"deep": ["a secret"]}], [{"deep": "none"}]),
    ('{ is = "a*" }', ["a*"], ["ab"]),
    ('{ is = "Done", ignore_case = true }', ["DONE"], ["done."]),
    ("{ above = 10 }", [11, "10.5", "1e3"], [10, "abc", "inf", "nan", True, MISSING]),
    ("{ above = 1, below = 5 }", [3], [1, 5, [0, 9]]),
]


@pytest.mark.parametrize(("test", "passing", "failing"), TESTS, ids=[row[0] for row in TESTS])
def test_each_test(plugin, test, passing, failing):
    def holds(value):
        return fires(plugin, f"if.tool_input.x = {test}", {} if value is MISSING else {"x": value})

    assert [value for value in passing if not holds(value)] == []
    assert [value for value in failing if holds(value)] == []


def test_every_if_must_hold_and_any_unless_cancels(plugin):
    rule = "if.tool_input.a = 1\nif.tool_input.b = 2\nunless.tool_input.c = 3\nunless.tool_input.d = 4"
    assert fires(plugin, rule, {"a": 1, "b": 2})
    assert not fires(plugin, rule, {"a": 1})
    assert not fires(plugin, rule, {"a": 1, "b": 2, "d": 4})


@pytest.mark.parametrize(
    ("test", "matching", "other"),
    [
        ('"Edit|Write"', "Write", "NotebookEdit"),
        ('"Edit, Write"', "Write", "Read"),
        ('["Read", "mcp__*"]', "mcp__github__push", "Bash"),
        ('"mcp__github__.*"', "mcp__github__push", "mcp__gitlab__push"),
        ('"^Notebook"', "NotebookEdit", "Edit"),
    ],
)
def test_tool(plugin, test, matching, other):
    assert fires(plugin, f"if.tool = {test}", {}, name=matching)
    assert not fires(plugin, f"if.tool = {test}", {}, name=other)


QUESTIONS = {
    "questions": [{"header": "A", "n": 1}, {"header": "B", "n": 2.5}],
    "map": {"k": {"n": 7}},
    "s": "B",
}


@pytest.mark.parametrize(
    ("path", "test", "expected"),
    [
        ("$.tool_input.questions[*].header", '"B"', True),
        ("$.tool_input.questions[0].header", '"B"', False),
        ("$.tool_input.questions[-1].header", '"B"', True),
        ("$.tool_input.questions[-9].header", "true", False),
        ("$.tool_input.questions[1:].header", '"A"', False),
        ("$..header", '"A"', True),
        ("$.tool_input.questions[?(@.n > 2)].header", '"B"', True),
        ("$.tool_input.questions[?(@.n > 2)].header", '"A"', False),
        ('$.tool_input.questions[?(@.header =~ "^A")].n', "1", True),
        ('$.tool_input.questions[?(@.header == "B" & @.n < 2)]', "true", False),
        ("$.tool_input.questions.`len`", "2", True),
        ("$.tool_input.map[?(@.n == 7)].n", "7", True),
        ("$.tool_input.map[0]", "true", False),
        ("$.tool_input.s[0]", '"B"', False),
        ("$.tool_input.absent[*]", "false", True),
        ("$.tool_input.s", '"B"', True),
    ],
)
def test_jsonpath(plugin, path, test, expected):
    assert fires(plugin, f"if.'{path}' = {test}", QUESTIONS) is expected


def test_a_filter_on_an_object_leaves_the_payload_alone(plugin):
    plugin.rules("""[[rule]]
on = "PreToolUse"
if.'$.tool_input.map[?(@.n == 7)]' = true
rewrite.seen = true
""")
    assert plugin.tool("X", QUESTIONS).specific["updatedInput"] == {**QUESTIONS, "seen": True}


def test_a_field_named_like_a_test_is_reached_by_jsonpath(plugin):
    assert fires(plugin, "if.'$.tool_input.regex' = 'a*'", {"regex": "abc"})


def test_a_field_inside_a_list(plugin):
    plugin.rules('[[rule]]\non = "Stop"\nif.background_tasks.type = "shell"\ntell = "busy"')
    assert plugin.fire("Stop-shell").told == "busy"
    assert plugin.fire("Stop-subagent").silent


def test_env(plugin):
    assert fires(plugin, "if.env.STRICT = true", {}, env={"STRICT": "1"})
    assert not fires(plugin, "if.env.STRICT = true", {}, env={"STRICT": "0"})
    assert fires(plugin, "if.env.STRICT = false", {})


def test_exists_starts_at_the_project_and_inserts_values_literally(plugin):
    (plugin.project / "src/deep").mkdir(parents=True)
    (plugin.project / "src/deep/a.py").touch()
    assert fires(plugin, 'if.exists = "src/**/*.py"', {}, cwd=str(plugin.project / "src"))
    assert not fires(plugin, 'if.exists = "*.py"', {})
    assert fires(plugin, 'if.exists = "src/deep/{{ tool_input.x }}"', {"x": "a.py"})
    assert not fires(plugin, 'if.exists = "src/deep/{{ tool_input.x }}"', {"x": "*"})
    assert not fires(plugin, 'if.exists = "src/{{ tool_input.x }}"', {})


@pytest.mark.parametrize(
    ("tool", "field"), [("Write", "content"), ("Edit", "new_string"), ("NotebookEdit", "new_source")]
)
def test_content(plugin, tool, field):
    rule = 'if.content = { contains = "TODO" }'
    assert fires(plugin, rule, {field: "x # TODO"}, name=tool)
    assert not fires(plugin, rule, {field: "x", "old_string": "TODO"}, name=tool)


def test_a_star_hooks_every_harmless_event(plugin):
    plugin.rules('[[rule]]\non = "*"\nlog.file = "events"\nlog.line = "{{ hook_event_name }}"')
    for event in ("SessionStart", "MessageDisplay", "WorktreeCreate", "WorktreeRemove", "Stop"):
        assert plugin.fire(event).silent
    assert (plugin.project / "events").read_text().split() == ["SessionStart", "Stop"]


def test_odd_payloads_give_the_same_decision(plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\nif.command = "git push"\ndeny = "né {{ command }}"')
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push é \ud83d"}))
    for locale in ("C", "POSIX", "en_US.ISO-8859-1"):
        result = plugin.run("PreToolUse", stdin=payload, env={"LC_ALL": locale})
        assert (result.decision, result.reason[:14]) == ("deny", "né git push é ")
        result.reason.encode()  # Half a surrogate pair would make the API refuse the next request.


def test_exists_can_test_the_path_that_matched(plugin):
    (plugin.project / "old.txt").touch()
    rule = 'if.writes = "*.txt"\nif.exists = "{{ path }}"'
    assert fires(plugin, rule, {"command": "touch new.txt old.txt"}, name="Bash")
    assert not fires(plugin, rule, {"command": "cat old.txt > new.txt"}, name="Bash")
    assert not fires(plugin, rule.replace("if.ex", "unless.ex"), {"file_path": "old.txt"}, name="Write")


@pytest.mark.parametrize("line", ["make all", "CC=gcc make all", "/usr/bin/make 'all'", "sudo make all"])
def test_a_regex_on_a_command_sees_it_plainly_too(plugin, line):
    assert fires(plugin, "if.command = { regex = '^make all' }", {"command": line}, name="Bash")


def test_content_is_the_new_text_on_every_event_too(plugin):
    plugin.rules('[[rule]]\non = "*"\nif.content = "*x*"\ntell = "{{ content }}"')
    assert plugin.tool("Write", {"file_path": "/a", "content": "axe"}).told == "axe"


def test_an_id_with_a_space_can_be_switched_off(plugin):
    assert not fires(plugin, 'id = "my rule"', {}, env={"HOOKKIT_OFF": "other, my rule"})


def test_a_guard_on_the_text_of_the_line_follows_it_into_a_skill(plugin):
    plugin.rules("[[rule]]\non = 'PreToolUse'\nif.tool_input.command = { regex = 'push' }\ndeny = 'no'")
    assert plugin.bash("git push", event="PreSkillShellCommand").decision == "deny"
