import pytest

from tests.inspect.lines import HOME, PROJECT, commands, ran


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1 2>&1 >f 3 <g", ["a 1 3"]),
        ("a 2&>f", ["a 2"]),
        ("time (a) && ! b", ["a", "b"]),
        ("a ${x//[)]/$(b)} $[1+2]", ["b", "a ? ?"]),
        ("a \"${x:-'$(b)'}\" ${x:-'$(c)'}", ["b", "a ? ?"]),
        ("a $((b) | c)", ["b", "c", "a ?"]),
        ("a !(x|y) @(z)", ["a !x !y @", "a !? @?"]),
        ("[[ $x =~ ^(a|b)$ ]] || c", ["[[ ? =~ ^ a b $", "c"]),
        ('a "$(cat <<E\nit\'s\nE)"; b', ["cat", "a it's", "b"]),
        ("a <<A <<'B' | b\n$(c)\nA\n$(d)\nB\ne", ["c", "a", "b", "e"]),
        ("a <<E\n E\nE x\nb\nE\nc", ["a", "c"]),
        ("a <<E\nb", ["a"]),
        ("a\nb 'c", ["a", "?"]),
        ("a `b |` && c", ["?", "a ?", "c"]),
        ("seen[$k]=1 a", ["a"]),
        ("a {01..03} {a,b{c,d}} {x} '{y,z}'", ["a 01 02 03 a bc bd {x} {y,z}"]),
        ("a ~ ~/x '~' x~ of=~/y ~other", [f"a {HOME} {HOME}/x ~ x~ of={HOME}/y /home/?"]),
    ],
)
def test_syntax(line, expected):
    assert ran(line) == expected


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("x=1; x+=2; a $x ${x} ${x:-3} ${x#1}", "a 12 12 12 ?"),
        ("x=1 a; a $x", "a ?"),
        ("x=1; (x=2); x=3 | b; a $x", "a 1"),
        ("x=1; if b; then x=2; fi; a $x", "a ?"),
        ("x=1; b || x=2; a $x", "a ?"),
        ("x=1; read x; a $x", "a ?"),
        ("export x='1 2'; a \"$x\"", "a 1 2"),
        ('x=(1); x+=(2); a "${x[@]}"', "a 1 2"),
        ('f() { shift; a "$@" $1; }; f 1 2', "a 2 2"),
        ("f() { a $1; }", "a ?"),
        ("f() { f; a; }; f", "a"),
    ],
)
def test_values_that_the_line_sets(line, last):
    assert ran(line)[-1] == last


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("sudo -Eu root X=1 a -u", "a -u"),
        ("timeout -s KILL --preserve-status 5 a", "a"),
        ("env -S 'a -x' 'b c'", "a -x b c"),
        ("flock f -c 'a; b'", "b"),
        ("su - me -c 'a'", "a"),
        ("npx -p x --yes @scope/a@1.2 -p", "@scope/a -p"),
        ("uvx --from x a==1 -v", "a -v"),
        ("uv --directory d run --frozen --with x a", "a"),
        ("uv tool run a", "a"),
        ("python3.12 -um pip install x", "pip install x"),
        ("python x.py -m a", "./x.py -m a"),
        ("bash -e bin/x a", "bin/x a"),
        ("coverage run --source=. -m pytest -q", "pytest -q"),
        ("pnpm --filter web exec a", "a"),
        ("yarn jest -u", "jest -u"),
        ("xcrun --sdk iphoneos a", "a"),
        ("mise exec node@20 -- a", "a"),
        ("git -C x bisect run a -b", "a -b"),
        ("b | xargs -0 -n1 a", "a ?"),
        ("echo x | xargs -I{} sh -c 'a {}'", "a x"),
        ("fd -e py -x a", "a ./?/*.py"),
        ("parallel a {}.o ::: x", "a x.o"),
        ("echo -e 'b\\na' | cat | sh", "a"),
        ('sh -c "cd $dir && a"', "a"),
        ("b | sh", "?"),
    ],
)
def test_wrappers(line, last):
    assert ran(line)[-1] == last


@pytest.mark.parametrize(
    "line",
    [
        "xcrun --find a",
        "sudo -l a",
        "pnpm install a",
        "python -c a x.py",
        "bash -n x.sh",
        "sh",
    ],
)
def test_runs_nothing_more(line):
    assert ran(line) == [line]


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("a", PROJECT),
        ("cd x/y && cd .. && a", PROJECT + "/x"),
        ("cd; a", HOME),
        ("cd x; cd -; a", PROJECT),
        ("pushd /x; pushd /y; popd; a", "/x"),
        ("cd x & a", PROJECT),
        ("sh -c 'cd x'; a", PROJECT),
        ("eval cd x; a", PROJECT + "/x"),
        ("cd x || exit; git -C y -C z status", PROJECT + "/x/y/z"),
        ("git commit -C HEAD", PROJECT),
        ("git --git-dir=/x/.git status", "/x/.git"),
        ("env -C /x a", "/x"),
        ("cd $x; a", None),
        ("cd $x; cd /y; a", "/y"),
        ("if b; then cd x; fi; a", None),
    ],
)
def test_folder(line, folder):
    assert commands(line)[-1].folder == folder


@pytest.mark.parametrize(
    ("line", "later"),
    [
        ("a | b | sudo c; d", ["b", "sudo", "c"]),
        ("(sudo a; b) | c", ["c"]),
        ("{ a | b; } | c", ["b", "c"]),
        ("sh -c a | b", ["b"]),
        ("b | a", []),
        ("b $(a) | c", []),
        ("b < <(a) | c", ["b", "c"]),
        ("a > >(b)", ["b"]),
        ('eval "$(a)"', ["eval"]),
    ],
)
def test_downstream(line, later):
    first = next(command for command in commands(line) if command.name == "a")
    assert [command.name for command in first.downstream()] == later
    assert first.feeds("c", lambda command: command.name == "c") == ("c" in later)


def test_names_and_texts():
    found = [(command.name, command.text) for command in commands("x=1; $a b; nice $d/c 'e f' >g")]
    assert found == [("", "x=1"), (None, "$a b"), ("nice", "nice $d/c 'e f' >g"), ("c", "…/c e f")]
