"""The scanner against recorded runs of bash, and against tree-sitter-bash. No line here is ever run."""

import json
from collections import Counter

import tree_sitter
import tree_sitter_bash

from hookkit.inspect.bash.line import Bash
from hookkit.inspect.behaviour import operands
from hookkit.inspect.commands.place import UNKNOWN
from tests.harness.plugin import DATA
from tests.inspect.lines import commands, corpus, denies

CASES = [json.loads(line) for line in (DATA / "shell-cases.jsonl").read_text().splitlines()]
BASH = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
# tree-sitter has nodes of their own for these, or takes them for programs where bash has keywords.
NOT_COMPARED = {"", "[", "[[", "export", "declare", "typeset", "local", "readonly", "unset", "time"}

# Where the two differ, bash is on the scanner's side.
TREE_SITTER_ERRS = (
    "` `",  # It joins neighbouring backquotes,
    "\\`",  # misses nested ones,
    "| \\ ",  # drops an escaped space,
    "“*.[",  # hides a pipe between brackets,
    "1 down vote",  # and does not take a number for a program,
)
PROMPTS = ("$ ", "~ $ ", "yosemite$ ")  # nor a prompt that was pasted with the line.


def test_recorded_lines_have_no_miss_and_no_false_denial():
    wrong = [case for case in CASES if denies("target", case["command"]) != bool(case["runs"])]
    assert [(case["kind"], case["command"][:12]) for case in wrong] == [
        ("dynamic", "${PAGER:-cat"),  # An unknown program, so the word in the line counts.
        ("dynamic", "cat > run.sh"),  # A script file is not looked into.
    ]


def test_recorded_lines_give_the_arguments_that_bash_gave():
    for case in CASES:
        found = [command.words[1:] for command in commands(case["command"]) if command.name == "target"]
        if case["kind"] != "dynamic" and UNKNOWN not in "".join(map("".join, found)):
            assert set(map(tuple, found)) == {tuple(run[1:]) for run in case["runs"]}, case


def test_every_one_liner_is_scanned(tmp_path, monkeypatch):
    monkeypatch.setattr("hookkit.inspect.workspace.globs.expand_as_shell", lambda pattern, folder: [])
    for line in corpus("nl2bash.txt"):
        for command in commands(line, tmp_path):
            assert all(path.startswith("/") for path, _ in operands.files(command)), line


def plain_names(node):
    """The programs that tree-sitter finds, where they are spelt as one plain word."""
    names = Counter()
    if node.type == "command_name" and node.children[0].type == "word" and b"\\" not in node.text:
        names[node.text.decode().rpartition("/")[2].removesuffix(".exe")] += 1
    return sum(map(plain_names, node.children), names)


def disagreements(lines):
    for line in lines:
        tree = BASH.parse(line.encode()).root_node
        if not tree.has_error:
            found = commands(line)
            theirs = set(plain_names(tree)) - NOT_COMPARED
            ours = {command.name for command in found} - NOT_COMPARED
            # A program that is quoted, escaped or held in a variable is ours alone.
            extra = {c.name for c in found if c.name in ours - theirs and c.text.startswith(f"{c.name} ")}
            if theirs - ours or extra or not all(command.readable for command in found):
                yield line, theirs - ours, extra, all(command.readable for command in found)


def test_programs_agree_with_tree_sitter(monkeypatch):
    # tree-sitter knows syntax alone, so wrappers are not followed.
    monkeypatch.setattr(Bash, "start", lambda shell, command: shell.line.commands.append(command))
    differing = [line for line, *_ in disagreements(corpus("nl2bash.txt"))]
    unprompted = [line for line in differing if not line.startswith(PROMPTS)]
    assert [line for line in unprompted if not any(sign in line for sign in TREE_SITTER_ERRS)] == []
    assert len(differing) == 25
