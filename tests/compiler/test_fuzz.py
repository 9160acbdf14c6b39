"""Seeded fuzzing of the compiler and of templates. HOOKKIT_FUZZ multiplies the number of cases."""

import json
import marshal
import os
import random
import subprocess

from hookkit.authoring.lint.rules import warnings
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.compiler.locations import Invalid
from hookkit.compiler.names import Names
from hookkit.compiler.plan import event_plans
from hookkit.compiler.quoting import shell_quoted
from hookkit.compiler.rules import Ruleset
from hookkit.compiler.templates import compile_template
from hookkit.hosts.claude.reply import answer
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.hosts.claude.wiring.entries import gaps, hooks_table
from hookkit.model.view import View
from hookkit.words.templates import render
from tests.harness.plugin import recorded

SCALE = int(os.environ.get("HOOKKIT_FUZZ", "1"))
EVENTS = [
    "PreToolUse",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "StopFailure",
    "SessionStart",
]
SUBJECTS = "tool command piped_to path writes content branch exists env.A state.a cwd tool_input.command"
TESTS = [
    *(
        '"git"',
        '"git push -f"',
        '"*push*"',
        '"Bash"',
        '".env"',
        '"src/**"',
        '"{{ env.A }}"',
        "true",
        "false",
        "1",
    ),
    *(
        '["ls", "git *"]',
        "{ regex = 'gi(t)|ls' }",
        '{ contains = "PUSH", ignore_case = true }',
        "{ above = 0 }",
    ),
]
ACTIONS = [
    *(
        'deny = "x {{ cwd }}"',
        'ask = "x"',
        "allow = true",
        'context = "{{ count }}"',
        'tell = "{{ state.a }}"',
    ),
    *('rewrite.command = "{{ command }}"', 'set.a = "{{ cwd }}"', "add.a = [1]", 'run = ["x", "{{ cwd }}"]'),
    *(
        'failed.deny = "{{ output }}"',
        "passed.set.a = 0",
        "max = 1",
        'exhausted.tell = "x"',
        'wait = ["1s", 2]',
    ),
    *(
        'type = "{{ cwd }}"',
        "exit = true",
        'retry = "x"',
        'log = { file = "x", line = 1 }',
        "background = true",
    ),
]
JUNK = [
    "[]",
    "{}",
    '""',
    "[[]]",
    "-1",
    "inf",
    "nan",
    "1979-05-27",
    "[{}]",
    "{ a = {} }",
    "{ file = 1 }",
    '"\\u0000"',
]
LINES = ["git push -f", "ls .env | git push", "echo > src/a", "$X push", "git 'push", ""]


def some_rule(chance, event, spoil):
    lines = [f'on = "{event}"', *chance.sample(ACTIONS, chance.randint(1, 2))]
    for subject in chance.sample(SUBJECTS.split(), chance.randint(0, 2)):
        lines.append(f"{chance.choice(['if', 'if', 'unless'])}.{subject} = {chance.choice(TESTS)}")
    if spoil:
        at = chance.randrange(len(lines))
        key = chance.choice(
            [lines[at].partition(" =")[0], "id", "fires", "per", "reset", "timeout", "reply", "keys"]
        )
        lines[at] = f"{key} = {chance.choice(JUNK + TESTS)}"
    return "[[rule]]\n" + "\n".join(lines) + "\n"


def reply_to(plan, event, line, rules_file):
    payload = {**recorded(event), "tool_name": "Bash", "tool_input": {"command": line}}
    given = {"env": {"A": "git"}, "branch": "main"}
    rehearsal = Rehearsal(event, payload, rules_file, given, "/home/example/project")
    rehearsal.result = (1, "out")
    outcome = rehearsal.decide(plan)
    assert not any("internal error" in text for _, text in outcome.problems), outcome.problems
    return outcome.decision, answer(outcome)


def test_rules_never_crash_allow_by_accident_or_get_lost_in_the_index(tmp_path):
    chance, path, loaded = random.Random(11), tmp_path / "rules.toml", 0
    for _ in range(1500 * SCALE):
        event = chance.choice(EVENTS)
        text = "".join(some_rule(chance, event, chance.random() < 0.3) for _ in range(chance.randint(1, 2)))
        if chance.random() < 0.05:
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice("'\"[]{}=.\n\\#") + text[at + 1 :]
        path.write_text(text)
        ruleset = Ruleset(str(path), VOCABULARY)
        assert all(1 <= error.line <= text.count("\n") + 1 for error in ruleset.errors), text
        if ruleset.errors:
            continue
        loaded += 1
        warnings(ruleset)
        assert gaps(ruleset.rules, json.loads(json.dumps(hooks_table(ruleset.rules)))) == [], text
        if plan := marshal.loads(marshal.dumps(event_plans(ruleset.rules))).get(event):
            unindexed = {**plan, "always": range(len(plan["rules"])), "index": {}, "programs": {}}
            for line in LINES:
                decision, reply = reply_to(plan, event, line, str(path))
                assert (decision, reply) == reply_to(unindexed, event, line, str(path)), (text, line)
                assert decision != "allow" or "allow = true" in text, text
    assert loaded > 150 * SCALE


def compiled(chance, pieces, most):
    try:
        return compile_template(
            "".join(chance.choices(pieces, k=chance.randint(1, most))),
            Names(VOCABULARY, ["UserPromptSubmit"]),
        )
    except Invalid:
        return None


def view_of(prompt):
    rehearsal = Rehearsal("UserPromptSubmit", {"prompt": prompt}, "/rules.toml", {})
    return View(rehearsal.request, rehearsal)


def test_templates_never_crash_or_expand_a_value_again():
    pieces = [
        "{{",
        "}}",
        "{{ prompt",
        " }}",
        *"{}|'\"$.[] \n",
        "| head 1",
        "| default 'x'",
        "| json",
        "| quote",
        "env.",
    ]
    chance, rendered = random.Random(12), 0
    for _ in range(10_000 * SCALE):
        if template := compiled(chance, pieces, 6):
            rendered += isinstance(template, tuple)
            assert "expanded" not in render(template, view_of("{{ 'exp' }}{{ 'anded' }}"))
    assert rendered > 50


def test_no_value_in_a_rewritten_command_is_ever_run():
    pieces = ["{{ prompt }}", "{{ prompt }}", *"'\"\\ a#()$\n", "$(: ", ")", "${a:-", "}", "$'"]
    value = "$(echo R$((1+1))N >&3) `echo R$((1+1))N >&3`\necho R$((1+1))N >&3\n"
    chance, lines = random.Random(13), []
    for _ in range(700 * SCALE):
        try:
            template = shell_quoted(compiled(chance, pieces, 6) or "")
        except Invalid:
            continue
        if isinstance(template, tuple):
            lines.append(": " + render(template, view_of(chance.choice(["", "'", '"', "'\""]) + value)))
    for line in lines:
        done = subprocess.run(["bash", "-c", f"exec 3>&1 2>&-\n{line}"], capture_output=True, text=True)
        assert "R2N" not in done.stdout, line
    assert len(lines) > 100
