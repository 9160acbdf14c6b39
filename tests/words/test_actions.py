import json
import subprocess

import pytest

from hookkit.system.paths import canonical


def rules(*bodies, on="PreToolUse"):
    return "".join(f'[[rule]]\non = "{on}"\n{body}\n' for body in bodies)


def test_deny_beats_ask_beats_allow_and_texts_are_joined(plugin):
    plugin.rules(rules("allow = true", 'ask = "sure?"', 'deny = "one"', 'deny = "two"\ncontext = "c"'))
    result = plugin.bash("ls")
    assert (result.decision, result.reason, result.context) == ("deny", "one\ntwo", "c")
    assert plugin.rules(rules('ask = "sure?"', "allow = true")).bash("ls").decision == "ask"
    assert plugin.rules(rules("allow = true")).bash("ls").decision == "allow"


def test_only_allow_allows(plugin):
    result = plugin.rules(rules('rewrite.timeout = 5\ncontext = "c"\ntell = "t"')).bash("ls")
    assert result.decision is None
    assert result.specific["updatedInput"] == {"command": "ls", "timeout": 5}


def test_rewrites_build_on_each_other(plugin):
    plugin.rules(
        rules('rewrite.command = "nice {{ command | raw }}"', 'rewrite.command = "A=1 {{ command | raw }}"')
    )
    assert plugin.bash("make all").specific["updatedInput"] == {"command": "A=1 nice make all"}


@pytest.mark.parametrize(
    "template",
    [
        "printf %s {{ tool_input.x }}",
        "printf %s {{ tool_input.x | quote }}",
        'printf %s "{{ tool_input.x }}"',
        "printf %s '{{ tool_input.x }}'",
        'printf %s "$(printf %s {{ tool_input.x }})"',
        """: "it's" 'a"b' \\"; printf %s ''"{{ tool_input.x }}" """,
    ],
)
def test_a_value_in_a_rewritten_command_stays_one_word(plugin, template):
    value = """a 'b' "c" $(echo d) `echo e` \\ ; *"""
    plugin.rules(rules(f"rewrite.command = {json.dumps(template)}"))
    command = plugin.tool("Bash", {"command": "", "x": value}).specific["updatedInput"]["command"]
    assert subprocess.run(["sh", "-c", command], capture_output=True, text=True).stdout == value


def test_a_missing_value_skips_a_rewrite_with_a_message(plugin):
    result = plugin.rules(rules('rewrite.command = "rm {{ env.NOPE }}"')).bash("ls")
    assert "updatedInput" not in result.specific
    assert "`{{ env.NOPE }}` has no value" in result.told


def test_a_reason_that_is_empty_or_unreadable_still_denies(plugin):
    assert (
        plugin.rules(rules('deny = "{{ env.NOPE }}"')).bash("ls").reason
        == "Stopped by the rule `rules.toml:1`."
    )
    result = plugin.rules(rules('deny = { file = "{{ tool }}.md" }')).bash("ls")
    assert result.decision == "deny"
    assert "Bash.md" in result.told


def test_a_file_is_inserted_as_it_is_and_starts_at_its_rules(plugin):
    plugin.write("more/say.md", b"\xef\xbb\xbfCaf\xc3\xa9 {{ cwd }}\r\nend\r\n")
    plugin.write("more/rules.toml", rules('context = { file = "say.md" }', on="SessionStart"))
    plugin.rules('include = ["more/rules.toml"]')
    assert plugin.fire("SessionStart").context == "Café {{ cwd }}\nend\n"
    plugin.write("more/say.md", "edited")
    assert plugin.fire("SessionStart").context == "edited"


def test_reply_fields(plugin):
    first = (
        'reply.sessionTitle = "{{ source }}"\nreply.watchPaths = ["/a"]\nreply.terminalSequence = "\\u0007"'
    )
    result = plugin.rules(rules(first, 'reply.watchPaths = ["/a", "/b"]', on="SessionStart")).fire(
        "SessionStart"
    )
    assert result.reply == {
        "terminalSequence": "\a",
        "hookSpecificOutput": {
            "hookEventName": "SessionStart",
            "sessionTitle": "startup",
            "watchPaths": ["/a", "/b"],
        },
    }


VALUES = {
    "text": "one\ntwo\nthree",
    "file": "/a/b/c.test.js",
    "list": ["x y", "z"],
    "zero": 0,
    "again": "{{ cwd }}",
}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ tool_input.text | head 2 }}", "one\ntwo"),
        ("{{tool_input.text|tail 1}}", "three"),
        ("<{{ tool_input.text | tail 0 }}>", "<>"),
        ("{{ tool_input.text | tail 2 | cut 2 }}", "tw"),
        (
            "{{ tool_input.file | name }} {{ tool_input.file | stem }} {{ tool_input.file | dir }}",
            "c.test.js c.test /a/b",
        ),
        ("{{ tool_input.list }}; {{ tool_input.list | quote }}", "x y, z; 'x y' z"),
        ("{{ tool_input.list | json }}", '["x y","z"]'),
        ("<{{ env.NOPE }}>{{ env.NOPE | default 'a | }}' }}", "<>a | }}"),
        ("{{ tool_input.zero | default 'none' }}", "0"),
        ("{{ tool_input.again }}", "{{ cwd }}"),
        ("{{ '{{' }}.Id}}", "{{.Id}}"),
        ("{{ $.tool_input.list[1] }} {{ '$.tool_input.list[*]' | head 1 }}", "z x y"),
        ("{{ match.1 }}-{{ match.rest }}", "c-test.js"),
        ("{{ project | name }} {{ plugin | name }} {{ data | name }} {{ tool }}", "project demo data X"),
    ],
)
def test_templates(plugin, template, expected):
    condition = "if.tool_input.file = { regex = '/(\\w)\\.(?P<rest>.*)' }"
    plugin.rules(rules(f"{condition}\ncontext = {json.dumps(template)}"))
    assert plugin.tool("X", VALUES).context == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("API_TOKEN=abc123 make", "API_TOKEN=[redacted] make"),
        ("login --password hunter2 -v", "login --password [redacted] -v"),
        ("curl -H 'Authorization: Bearer abcdef123' x", "curl -H 'Authorization: Bearer [redacted]' x"),
        ("psql postgres://me:pw@db/x", "psql postgres://me:[redacted]@db/x"),
        ("mysql -u me -pS3cret db; mkdir -p a", "mysql -u me -p[redacted] db; mkdir -p a"),
        ("curl -u me:pw x", "curl -u me:[redacted] x"),
        ("echo ghp_" + "a" * 30, "echo [redacted]"),
        ('{"password": "a b"}', '{"password": [redacted]}'),
        ("git commit -m 'count the tokens'", "git commit -m 'count the tokens'"),
    ],
)
def test_redact(plugin, text, expected):
    assert plugin.rules(rules('context = "{{ command | redact }}"')).bash(text).context == expected


def test_a_log_line_is_one_line_of_text(plugin):
    plugin.rules(rules('log.file = "logs/{{ session_id }}.log"\nlog.line = "> {{ command }}"'))
    assert plugin.bash("a\nb\x1b[2J", session_id="../../out").silent
    log = plugin.project / "logs/__/__/out.log"
    assert log.read_text() == "> a\\nb\\u001b[2J\n"
    assert log.stat().st_mode & 0o077 == 0


def test_a_logged_table_is_json(plugin):
    plugin.rules(
        rules('log = { file = "l", line = { at = "{{ now }}", input = "{{ tool_input }}", n = 1 } }')
    )
    plugin.bash("é\n\u2028\x85")
    entry = json.loads((plugin.project / "l").read_text().splitlines()[0])
    assert (entry["input"], entry["n"], entry["at"][10]) == ({"command": "é\n\u2028\x85"}, 1, "T")


def test_off_in_the_file_and_in_the_environment(plugin):
    plugin.rules(
        'off = ["a"]\n' + rules('id = "a"\ntell = "a"', 'id = "b"\ntell = "b"', 'id = "c"\ntell = "c"')
    )
    assert plugin.bash("ls").told == "b\nc"
    assert plugin.bash("ls", env={"HOOKKIT_OFF": "x, b"}).told == "c"


def test_included_rules_come_first_and_once(plugin):
    plugin.write("a.toml", 'include = "b.toml"\n' + rules('log = { file = "l", line = "a" }'))
    plugin.write("b.toml", rules('log = { file = "l", line = "b" }'))
    plugin.rules('include = ["a.toml", "./b.toml"]\n' + rules('log = { file = "l", line = "main" }')).bash(
        "ls"
    )
    assert (plugin.project / "l").read_text().split() == ["b", "a", "main"]


def test_a_guard_on_commands_follows_them_into_skills(plugin):
    plugin.rules(rules('if.command = "git push"\nask = "sure?"'))
    assert plugin.bash("git push", event="PreSkillShellCommand").decision == "deny"
    assert plugin.bash("git pull", event="PreSkillShellCommand").silent


@pytest.mark.parametrize(
    ("template", "prompt", "typed"),
    [
        ("{{ prompt }}", " /! /exit\x1b[A\r", "exit[A"),
        ("{{ env.E }} {{ prompt }}", "!ls", "ls"),
        ("/rename {{ prompt }}", "/a/b", "/rename /a/b"),
    ],
)
def test_a_value_cannot_type_a_command(plugin, template, prompt, typed):
    plugin.rules(rules(f'type = "{template}"', on="UserPromptSubmit"))
    story = plugin.run("explain", "--json", "--prompt", prompt, env={"E": ""}).reply
    assert story["effects"] == [{"action": "type", "value": typed, "wait": 0}]


@pytest.mark.parametrize("allow", ["allow = true", 'run = ["true"]\npassed.allow = true'])
def test_a_rule_whose_rewrite_is_skipped_does_not_allow_the_original(plugin, allow):
    plugin.rules(rules(f'if.command = "rm"\nrewrite.command = "trash {{{{ env.BIN }}}}"\n{allow}'))
    assert plugin.bash("rm x", env={"BIN": "x"}).decision == "allow"
    result = plugin.bash("rm x")
    assert result.decision is None
    assert "`rewrite` was skipped" in result.told


def test_the_groups_of_every_regex_can_be_inserted(plugin):
    conditions = "if.tool = { regex = '(?P<a>B)(a)' }\nif.tool_input.command = { regex = '(?P<b>l.)' }"
    plugin.rules(rules(conditions + '\ncontext = "{{ match.a }} {{ match.b }} {{ match.2 }}"'))
    assert plugin.bash("ls").context == "B ls a"


@pytest.mark.parametrize("command", ["SECRET", "SECRET\ud800", "SECRET" * 99])
def test_a_file_name_from_the_payload_reaches_the_person_and_not_the_journal(plugin, command):
    told = plugin.rules(rules('context = { file = "{{ command }}.md" }')).bash(command).told
    assert "SECRET" in told
    assert "internal error" not in told
    (journal,) = plugin.home.rglob("journal.jsonl")
    assert "`context` was skipped: " in journal.read_text()
    assert "SECRET" not in journal.read_text()


def test_only_a_value_that_is_a_path_can_make_a_file_absolute(plugin, tmp_path):
    log = 'log = {{ file = "{{{{ {} }}}}.log", line = "x" }}'
    plugin.rules(rules(log.format("session_id"), log.format("cwd")))
    assert plugin.bash("ls", session_id=f"{tmp_path}/out").silent
    assert {path.parent for path in tmp_path.rglob("out.log")} == {
        plugin.project / canonical(str(tmp_path))[1:]
    }
    assert (tmp_path / "project.log").exists()


def test_a_long_list_in_a_reply_takes_no_time(plugin):
    plugin.rules(rules('reply.watchPaths = "{{ $.paths }}"', on="SessionStart"))
    paths = [f"/{number}" for number in range(200_000)]
    assert plugin.fire("SessionStart", paths=paths * 2).specific["watchPaths"] == paths


def test_what_a_subagents_call_tells_comes_with_the_next_text_for_the_person(plugin):
    plugin.rules(rules('tell = "{{ command }}"')).bash("first", agent_id="a")
    assert plugin.bash("second").told == "second\nfirst"
    assert plugin.bash("third").told == "third"
