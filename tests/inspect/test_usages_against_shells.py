"""Seeded random lines that a usage admits are run in real shells, with a stub for the program."""

import os
import random
import shutil
import subprocess

import pytest

from tests.presets.approvals import Approver

RULES = """
include = ["hookkit:read-only/shell"]

[[rule]]
on = "PreToolUse"
if.command.usage = "stub [-k=] <file>... [-v]"
if.command.secret = ".env"
allow = true
"""
VALUES = ["a", "a", "-v", "''", "-k", "-o", "'a -o'", ".env", "'.e*'", ".e*", "*", "$y", '"$y"', "$(echo a)"]
WORDS = [
    *("a", "-v", "-k", "$x", '"$x"', "$y", '"$y"', "${x}a", "$x$y", ".e$x", "{a,$x}", "$x:h", "$x:t"),
    *("$(echo $x)", "$(echo -o)", "$(echo a -o)", '"$(echo a)"', "`echo a`", "*", "<<<$x", "<$x"),
]
SHAPES = [
    *("{0}; {1}", "{0}; {1}", "{0} && {1}", "{0} && {1}", "{0} || {1}", "{0} | {1}", "{0}\n{1}"),
    *("( {0} ); {1}", "{{ {0}; }}; {1}", "if {0}; then {1}; fi", "if false; then {0}; fi; {1}"),
    *("for x in {2} {3}; do {0}; done", "for y in {2}; do {0}; done; {1}", "false && {0}; {1}"),
    *("echo {2} | while read -r x; do {0}; done", "echo {2} | xargs stub", "case a in a) {0};; esac; {1}"),
]


def line(chance, depth):
    if depth:
        inner = [line(chance, chance.randrange(depth)) for _ in range(2)]
        return chance.choice(SHAPES).format(*inner, *chance.choices(VALUES, k=2))
    if chance.random() < 0.4:
        return f"{chance.choice('xy')}={chance.choice(VALUES)}"
    return " ".join(["stub", *chance.choices(WORDS, k=chance.randint(1, 2))])


def is_admitted(words):
    if words[:1] == ["-k"]:
        return is_admitted(words[2:])
    return not any(word.startswith("-o") or word == ".env" for word in words)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_program_gets_only_what_the_usage_lists(tmp_path, need, shell):
    need(shutil.which(shell), shell)
    rules, seen, stub = Approver(tmp_path, RULES), tmp_path / "seen", tmp_path / "bin" / "stub"
    (rules.project / "a").touch()
    stub.parent.mkdir()
    stub.write_text(f'#!/bin/sh\nIFS=,\nprintf "%s\\n" "$*" >> {seen}\n')
    stub.chmod(0o755)
    env = {"PATH": f"{stub.parent}:{os.defpath}", "HOME": str(rules.home), "x": "-o", "y": ".env"}
    chance = random.Random(7)
    lines = {line(chance, 3) for _ in range(1500 * int(os.environ.get("HOOKKIT_FUZZ", 1)))}
    approved = [text for text in sorted(lines) if "$" in text and rules.approves(text)]
    assert len(approved) > 15
    for text in approved:
        seen.write_text("")
        argv = [shutil.which(shell), "-c", text]
        subprocess.run(argv, cwd=rules.project, env=env, stdin=subprocess.DEVNULL, capture_output=True)
        assert all(is_admitted(run.split(",")) for run in seen.read_text().splitlines()), text
