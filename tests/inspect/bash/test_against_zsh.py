"""Runs harmless lines in real zsh with stub programs, and compares with the scanner."""

import os
import random
import shutil

import pytest

from hookkit.inspect.bash.line import scan, walk
from hookkit.inspect.behaviour import operands
from hookkit.inspect.commands.command import Line
from tests.inspect.bash import test_against_bash as bash
from tests.inspect.bash.test_against_bash import STUBS, stage  # noqa: F401

FILES = ("a.py", "b.py", "c.txt", ".hid", "f1", "f22", "sub/d.py")
# In each, every part runs, and succeeds.
SHAPES = [
    *("{ A }", "{S}", "{ A } always { B }", "{ A; } always { B; }", "{ ; A; ; B; }", "{ 2>&1 { A } }"),
    *("for i (1 2) A", "for i (1 2) { A }", "for i in 1 2; A", "for i in 1; { A; }", "for i (1) do; A; done"),
    *("foreach i (1 2)\nA\nend", "foreach i (1) A; end", "for ((i = 0; i < 1; i++)) A"),
    *("repeat 2 A", "repeat 2 do A; done", "repeat 1 { A }", "repeat 1; do A; done"),
    *("if [[ -n x ]] { A }", "if (( 0 )) { : } elif (( 1 )) { A } else { : }", "if [[ -n x ]] S"),
    *("while (( 1 )) { A; break }", "until [[ -z x ]] { A; break }", "if true; then; A; fi"),
    *("case x { x) A;; }", "case x in x) A;| *) B;; esac", "() { A }", "function { A } x"),
    *("{ fN gN () { A }; gN }", "{ function fN gN { A }; fN }", "nocorrect S", "nocorrect X=1 S", "( - S )"),
    *("noglob alpha x", "cat =( A )", "zsh -fc Q", "emulate zsh -c Q", "{ print -r -- Q | zsh -f }"),
]
LINES = [
    *("echo {fd}>out; repeat 1 alpha", "echo x | while read -r l; { alpha; break }", "exec {fd}>out; =alpha"),
    *("=alpha x", "command =beta", "{alpha x}", "{ alpha x &! }; sleep .2", "alpha x &| sleep .2"),
    *("alpha &!beta; sleep .2", "for a b in 1 2 3 4; alpha $b $a", '() { alpha $2 "$@" } x y'),
    *("w='p q'; alpha $w ${=w} $=w", "w='alpha x'; $=w", "w='alpha x'; ${(z)w}", "a=(alpha 'x y' z); $a"),
    *('a=(x y); alpha "$a" "${a[@]}" "${(@)a}"', "a=(x y); alpha $a[1] ${a[-1]} $a[2]z", "e=; alpha $e x"),
    *("x=$'a b\\nc'; alpha ${(f)x}", "x=$'a b\\nc'; alpha \"${(@f)x}\"", "x=a:b; alpha ${(s.:.)x}"),
    *("a=(x y); alpha ${(j:,:)a} p${^a}q", "x=ALPHA; ${(L)x} ${x:l}", "n=v; v=x; alpha ${(P)n}"),
    *("f=sub/d.py; alpha $f:h $f:t ${f:r} $f:e ${f:t:r}", "alpha $HOME:h", "alpha ${$(echo a b)}"),
    *('alpha ${(f)"$(echo a b)"}', "x='$(alpha)'; : ${(e)x}", "g='*.py'; alpha $~g ${~g}", "g='*'; alpha $g"),
    *("set -A a x y; alpha $a", "set -- x y; alpha $argv", "echo | cd sub; alpha", "chdir sub; alpha"),
    *("cd sub/sub; cd sub/sub sub; alpha", "alpha *.py(N)", "alpha *(D)", "alpha *.(py|txt)"),
    *("alpha (a|b).py", "alpha f<->", "alpha f<1-30>", "alpha **/*.py(.)", "alpha ***/d.py", "no(N) alpha x"),
    *("alpha no*(N) x", "alpha sub/d.py(:h)", "alpha *.py(m-1Lk-9on)", "alpha c.txt(P:-f:)"),
    *(": c.txt(e:'alpha $REPLY':)", ": c.txt(e{beta})", ": c.txt(Ne['alpha x'])", ": c.txt(+gamma)"),
    *(": *.py(oe:alpha:)", "alpha c.txt(e:'REPLY=x':)", "for f in *.txt(N); do alpha $f; done"),
    *("sh <<<alpha <<<beta", "echo alpha | sh <<<beta", "echo 'alpha\\nbeta' | sh", "print -l alpha | sh"),
    *("echo alpha | =sh", "echo alpha >/dev/null | sh", "time repeat 1 alpha", "eval 'repeat 1 alpha'"),
    *("autoload zargs; zargs -- a b -- alpha x", "emulate sh -c 'w=\"a b\"; alpha $w'", ": `repeat 1 alpha`"),
]
OPERATORS = [">", ">>", ">&", "&>", ">>&", "&>>", "2>", "2>>"]


@pytest.fixture
def folder(stage, need):  # noqa: F811
    need(shutil.which("zsh"), "zsh")
    for name in FILES:
        (stage / name).touch()
    return stage


def runs(commands):
    """Each run of a stub, with its globs matched."""
    found = set()
    for command in (command for command in commands if command.name in STUBS):
        words = []
        for word in command.words[1:]:
            matches = command.place.matching(word) if hasattr(word, "pattern") else []
            words += [os.path.relpath(path, command.place.folder) for path in matches] or [str(word)]
        found.add((command.folder, command.name, *words))
    return found


@pytest.mark.parametrize("line", LINES)
def test_what_zsh_runs_is_among_the_commands(line, folder):
    really = bash.run_in(["zsh", "-f"], line, folder, quiet=False)
    found = runs(scan(line, *[str(folder)] * 3).commands)
    assert really
    for run in really:
        is_glob = "(D)" in line or "REPLY=" in line  # These may stand for more files, in any order.
        assert any(set(run) <= set(one) for one in found) if is_glob else run in found


@pytest.mark.parametrize("mark", ["", "!", "|"])
def test_each_redirection_writes_what_zsh_writes(mark, folder):
    for number, operator in enumerate(OPERATORS):
        before = set(folder.iterdir()) | {folder / "log"}
        line = f"echo x {operator}{mark} one{number} {operator}{mark}{{two,three}}{number}"
        assert bash.run_in(["zsh", "-f"], line, folder) is not None
        made = {str(path) for path in set(folder.iterdir()) - before}
        commands = scan(line, *[str(folder)] * 3).commands
        assert len(made) == 3
        assert made <= {path for command in commands for path, writes in operands.files(command) if writes}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HOOKKIT_TEST_SEEDS", 3))))
def test_the_scanner_finds_what_zsh_runs(seed, folder):
    chance, compared = random.Random(seed), 0
    shapes = [shape for shape in bash.SHAPES if "bash" not in shape] + SHAPES
    for _ in range(100):
        text = bash.compose(chance, chance.randrange(1, 4), shapes)
        really = bash.run_in(["zsh", "-f"], text, folder)
        if really is not None:
            line = Line(text, str(folder), str(folder))
            walk(line, str(folder), is_zsh=True)
            assert all(command.name is not None for command in line.commands), text
            assert runs(line.commands) == really, text
            assert runs(scan(text, *[str(folder)] * 3).commands) >= really, text
            compared += 1
    assert compared > 60
