"""Composes harmless lines, runs them in real bash with stub programs, and compares with the scanner."""

import os
import random
import shlex
import shutil
import subprocess

import pytest

from hookkit.inspect.bash.line import walk
from hookkit.inspect.commands.command import Line

STUBS = ("alpha", "beta", "gamma")
# One write for each run, so that the stages of a pipeline do not interleave.
STUB = """#!/bin/sh
row=${0##*/}
for word; do row="$row\x1f$word"; done
printf "%s\x1e" "$PWD\x1f$row" >> "$LOG"
"""
WORDS = [
    *(
        "x",
        "-f",
        "--name=a",
        "a\\ b",
        "'a; beta'",
        '"it\'s"',
        "'say \"hi\"'",
        '"a && gamma"',
        "\\;",
        "a#b",
        "''",
    ),
    *(
        "$'a\\tb'",
        '"\\$(beta)"',
        "'$(gamma)'",
        "'`beta`'",
        "é",
        "{a,b}c",
        "~/x",
        '"$HOME"',
        "if",
        "done",
        "}",
    ),
    *(
        "a'b'\"c\"",
        '"a\nbeta"',
        "x=1",
        "\\\n y",
        "{1..3}",
        "{}",
        '"a\\b"',
        "a\\\nb",
        "'('",
        "\\#",
        '"#"',
        "a$",
    ),
]
DECOYS = [
    "echo alpha >/dev/null",
    ": 'beta; gamma'",
    "command -v alpha >/dev/null",
    "list=(alpha beta)",
    ": $((1 << 2))",
    "[[ alpha < beta && ( -n gamma ) ]]",
    ': "${nothing:-x; alpha}"',
    "cat <<< 'alpha' >/dev/null",
    "{ cat <<'END' >/dev/null\nalpha it's $(beta) (\nEND\n}",
    "{ : # alpha 'x\n}",
    ": \"$(cat <<'END'\n1) beta's \"x\nEND\n)\"",
]
# In each, every part runs, and succeeds.
SHAPES = [
    *("{ A; B; }", "{ A && B; }", "{ A\nB\n}", "{ false || A; }", "{ A | B; }", "( A )", "( cd sub; A )"),
    *("if A; then B; fi", "if false; then :; elif A; then B; fi", "if ! A; then :; else B; fi"),
    *("for i in 1 2; do A; done", "while A; do B; break; done", "until A; do :; done"),
    *("case x in y) ;; (x|z) A;; esac", "{ fN() { A; }; fN; }", "{ function fN { A; }; fN; }"),
    *(': "$( A )"', ": $( A )", "v=$( A )", "cat <( A )", ': "${nothing:-$( A )}"', ": $(( 1 $( A ) ))"),
    *("{ A & wait; }", "{ A; } 2>&1", "{ cat <<ENDN >/dev/null\nit's $( S )\nENDN\n}", ": `alpha 'x y'`"),
    *("bash -c Q", "eval Q", "bash <<< Q", "{ printf '%s\\n' Q | bash; }", "{ bash <<'ENDN'\nA\nENDN\n}"),
    *("env X=1 S", "X='a b' S", "command S", "nice -n 1 S", "2>/dev/null S", "env -u X nice S"),
    *("{ w='p q'; alpha $w \"$w\"; }", "{ p=beta; $p x; }", "{ a=(gamma 'x y'); \"${a[@]}\"; }"),
    *(
        "{ echo a b | xargs alpha; }",
        "{ echo a | xargs -I% beta %.txt; }",
        "bash -c 'alpha \"$@\"' _ a 'b c'",
    ),
]


def simple(chance):
    name = chance.choice(STUBS)
    spelt = chance.choice([name, name, f"'{name}'", f"\\{name}", f'{name[:2]}"{name[2:]}"'])
    return " ".join([spelt, *chance.choices(WORDS, k=chance.randrange(4))])


def compose(chance, depth, shapes=SHAPES):
    if not depth:
        return chance.choice(DECOYS) if chance.random() < 0.3 else simple(chance)
    number = str(chance.randrange(10**6))
    fillers = {
        "A": lambda: compose(chance, depth - 1, shapes),
        "B": lambda: compose(chance, chance.randrange(depth), shapes),
        "Q": lambda: shlex.quote(compose(chance, depth - 1, shapes)),
        "S": lambda: simple(chance),
        "N": lambda: number,
    }
    shape = chance.choice(shapes).replace("END", "end")
    return "".join(fillers[letter]() if letter in fillers else letter for letter in shape)


@pytest.fixture
def stage(tmp_path):
    folder = tmp_path.resolve()
    (folder / "sub/sub/sub/sub").mkdir(parents=True)
    (folder / "bin").mkdir()
    for name in STUBS:
        (folder / "bin" / name).write_text(STUB)
        (folder / "bin" / name).chmod(0o755)
    return folder


def run_in(shell, line, stage, quiet=True):
    log = stage / "log"
    log.write_text("")
    env = {"PATH": f"{stage}/bin:{os.defpath}", "HOME": str(stage), "LOG": str(log)}
    done = subprocess.run(
        [*shell, "-c", line], cwd=stage, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=30
    )
    rows = {tuple(row.split("\x1f")) for row in log.read_text().split("\x1e")[:-1]}
    return None if quiet and done.stderr else rows


@pytest.mark.parametrize("seed", range(int(os.environ.get("HOOKKIT_TEST_SEEDS", 3))))
def test_the_scanner_finds_what_bash_runs(seed, stage, need):
    need(shutil.which("bash"), "bash")
    chance, compared = random.Random(seed), 0
    for _ in range(100):
        line = compose(chance, chance.randrange(1, 4))
        really = run_in(["bash"], line, stage)
        if really is not None:  # Old versions of bash stumble over a few of these shapes.
            found = walk(Line(line, str(stage), str(stage)), str(stage), is_zsh=False).line.commands
            assert all(command.name is not None for command in found), line
            assert {
                (command.folder, *command.words) for command in found if command.name in STUBS
            } == really, line
            compared += 1
    assert compared > 80
