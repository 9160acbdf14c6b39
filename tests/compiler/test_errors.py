import pytest

from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.vocabulary import VOCABULARY

PRE = '[[rule]]\non = "PreToolUse"\n'
DENY = PRE + 'deny = "no"\n'
STOP = '[[rule]]\non = "Stop"\n'


@pytest.fixture
def errors(tmp_path):
    def found(text):
        (tmp_path / "rules.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return [str(error) for error in Ruleset(str(tmp_path / "rules.toml"), VOCABULARY).errors]

    return found


# The fault is on the last line.
CASES = [
    (PRE + 'denny = "no"', "unknown key `denny`; did you mean `deny`?"),
    (PRE + 'Deny = "no"', "did you mean `deny`?"),
    (DENY + 'command = "rm"', "did you mean `if.command`?"),
    (DENY + 'include = ["x"]', "belongs at the top of the file"),
    ('on = "Stop"', "put a `[[rule]]` line above it"),
    ("[[rules]]", "did you mean `rule`?"),
    ("[rule]", "in double brackets"),
    ('[[rule]]\ndeny = "no"\non = "pretooluse"', "did you mean `PreToolUse`?"),
    ('include = ["hookkit:gaurd"]', "did you mean `hookkit:guard`?"),
    ('include = ["rule.toml"]', "did you mean `rules.toml`?"),
    ('include = ["rules.toml"]', "includes itself"),
    ('include = ["hookkit:autonomy"]\noff = ["nothing-like-it"]', "unknown rule id `nothing-like-it`"),
    (DENY + 'if.comand = "rm"', "did you mean `command`?"),
    (DENY + 'if.file_path = "x"', "did you mean `tool_input.file_path`?"),
    (DENY + 'if.prompt = "x"', "PreToolUse has no `prompt`; these have: UserPromptSubmit"),
    (DENY + 'if.effort.levl = "x"', "did you mean `effort.level`?"),
    (DENY + "if.session.idel = true", "did you mean `session.idle`?"),
    (DENY + "if.env = true", "needs a name"),
    (DENY + 'if.cwd = { regx = "x" }', "unknown test `regx`; did you mean `regex`?"),
    (DENY + 'if.tool_input.url = { matches = "x" }', "unknown test `matches`"),
    (DENY + 'if.tool_input.any = { contain = "x" }', "did you mean `contains`?"),
    (DENY + 'if.cwd = { regex = "x", ignorecase = true }', "did you mean `ignore_case`?"),
    (DENY + "if.cwd = { ignore_case = true }", "needs a test"),
    (DENY + "if.cwd = { regex = '(' }", "bad regex `(`: missing )"),
    (DENY + 'if.cwd = { regex = "\\bfoo" }', "backspace"),
    (DENY + 'if.cwd = { regex = "\\d" }', "write a regex in single quotes"),
    (DENY + "if.cwd = { regex = '[[:space:]]' }", "no `[:space:]`"),
    (DENY + "if.cwd = []", "empty list"),
    (DENY + 'if.cwd = { above = "1" }', "`above` takes a number, not text"),
    (DENY + "if.cwd = 2027-01-02", "not a date"),
    (DENY + "if.'$.a[' = 1", "bad JSONPath `$.a[`"),
    (DENY + "if.'tool_input.edits[*].text' = 1", "write `'$.tool_input.edits[*].text'`"),
    (DENY + "if.tool_input.edits.0.text = 1", "write `'$.tool_input.edits[0].text'`"),
    (PRE + 'deny = "{{ tool_input.edits[0] }}"', "only a JSONPath takes an index"),
    (PRE + 'deny = "{{ state.files[0] }}"', "takes no index"),
    (PRE + 'set.n = "{{ state.n + 1 }}"', "no expression"),
    (PRE + 'log = { file = "/dev/stdout", line = "x" }', "ignore the reply"),
    (STOP + 'run = ["{{ env.SHELL }}", "-c", "echo {{ cwd }}"]', "would be run as code"),
    (STOP + 'run = ["node", "-r", "x.js", "-e", "{{ cwd }}"]', "would be run as code"),
    (STOP + 'run = ["sh", "x.sh", "bash", "-c", "{{ cwd }}"]', "would be run as code"),
    (DENY + 'if.output = "x"', "write `failed.if.output`"),
    (DENY + 'if = "x"', "`if` takes keys of its own"),
    (DENY + 'if.command = "git \'push"', "bad pattern"),
    (PRE + "allow = true\nif.command = { regex = 'ls' }", "`allow` needs a command pattern"),
    (PRE + "allow = false", "does nothing"),
    (PRE + "deny = true", "`deny` takes text"),
    (PRE + 'deny = { file = "gone.md" }', "there is no file"),
    (PRE + 'deny = "{{ comand }}"', "did you mean `command`?"),
    (PRE + 'deny = "{{ command | tial 2 }}"', "did you mean `tail`?"),
    (PRE + 'deny = "{{ command | tail }}"', "takes a number"),
    (PRE + 'deny = "{{ command "', "not closed"),
    (PRE + 'deny = "{{.Id}}"', "for literal braces"),
    (PRE + 'deny = "{{ match.1 }}"', "regex has that group"),
    (PRE + 'deny = "{{ output }}"', "only after `run`"),
    (PRE + 'reply.permissionDecision = "allow"', "unknown PreToolUse reply field"),
    (PRE + 'rewrite.command = "cat <<E\\n{{ cwd }}\\nE"', "cannot be quoted safely"),
    (PRE + 'log.file = "x"', "both `log.file` and `log.line`"),
    (STOP + 'ask = "x"', "Stop cannot carry out `ask`"),
    (STOP + 'retry = "x"', "these can: StopFailure"),
    ('[[rule]]\non = "*"\ndeny = "x"', "cannot carry out `deny`"),
    ('[[rule]]\non = "SessionEnd"\nexit = true', "the session is ending"),
    (STOP + 'run = "pytest -q"', "a list of words"),
    (STOP + 'run = ["bash", "-lc", "echo {{ cwd }}"]', "would be run as code"),
    (STOP + 'run = ["env", "/bin/sh", "-c", "-e", "{{ cwd }}"]', "would be run as code"),
    (STOP + 'run = ["python3", "-c", "print({{ cwd }})"]', "would be run as code"),
    (STOP + 'run = ["x"]\ntimeout = "soon"', "not a length of time"),
    (STOP + 'run = ["x"]\nfailed.denny = "x"', "did you mean `deny`?"),
    (STOP + 'run = ["x"]\nbackground = true\nfailed.deny = "x"', "cannot follow a background run"),
    (STOP + 'tell = "x"\nfailed.deny = "x"', "needs `run`"),
    (STOP + 'tell = "x"\nwait = "1s"', "`wait` delays only"),
    (STOP + 'tell = "x"\nmax = 0', "1 or more"),
    (STOP + 'tell = "x"\nreset = "prompt"', "needs `max`"),
    (STOP + 'tell = "x"\nmax = 1\nreset = "promt"', "did you mean `prompt`?"),
    (STOP + 'keys = ["Entr"]', "did you mean `Enter`?"),
    (STOP + "tell = “hello”", "curly quotes"),
    (STOP + 'tell\u00a0= "x"', "U+00A0"),
    (STOP + "tell = hello", "text needs quotes"),
    (STOP + 'tell = "a"\ntell = "b"', "appears twice"),
]


@pytest.mark.parametrize(("text", "expected"), CASES, ids=[expected for _, expected in CASES])
def test_an_error_names_its_line_and_its_cause(errors, text, expected):
    (error,) = errors(text)
    assert error.startswith(f"rules.toml:{len(text.splitlines())}: ")
    assert expected in error


@pytest.mark.parametrize("start", ['"python3", "-m", "pytest"', '"bash", "{{ plugin }}/check.sh"'])
def test_an_option_of_the_script_is_not_taken_for_the_interpreters(errors, start):
    assert errors(STOP + f'run = [{start}, "-c", "{{{{ project }}}}/x.ini"]') == []


def test_a_rule_needs_an_event_and_an_action(errors):
    found = errors('\n[[rule]]\nid = "x"')
    assert [error[:33] for error in found] == [
        "rules.toml:2: the rule has no act",
        "rules.toml:2: the rule needs an e",
    ]


def test_all_errors_come_in_one_run_with_lines_that_strings_do_not_confuse(errors, tmp_path):
    (tmp_path / "more.toml").write_text(STOP + 'tel = "x"')
    found = errors('''include = ["more.toml"]
[[rule]]  # [[rule]] it's
on = "Stopp"
deny = """
[[rule]]
denny = "\\"""
"""
fires = [
  "a = [",  # ]
]
if.nope = 1

[[ "rule" ]]
on = 'Stop'
tell = '{{ nope }}'
[rule.unless]
"cwd" = { regex = '(' }
''')
    places = ["rules.toml:3", "rules.toml:11", "rules.toml:15", "rules.toml:17", "more.toml:3"]
    assert sorted(error.partition(": ")[0] for error in found) == sorted(places)


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_is_named(errors, encoding):
    (error,) = errors((STOP + 'tell = "é"').encode(encoding))
    assert "save the file as UTF-8" in error


def test_a_file_as_editors_save_it_gives_the_same_result(plugin):
    text = '[[rule]]\n\ton\t= "PreToolUse"\n\tif.command = "git push"\n\tdeny = """\nné\nplus"""\n'
    plugin.rules(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert plugin.bash("git push").reason == "né\nplus"
