import shlex

import pytest

from hookkit.inspect.commands import pattern, pattern_text
from tests.inspect.lines import HOME, PROJECT, allows, denies


@pytest.mark.parametrize(
    ("text", "matching", "other"),
    [
        ("git push", "git -C api push origin", "git log push"),
        ("git push ** main", "git push -u origin main", "git push origin maintenance"),
        ("git push * main", "git push -o x origin main", "git push main"),
        ("git push", "git $OPTIONS push", "git -C push status"),
        ("rm -rf", "rm x -f -r", "rm -r -- -f"),
        ("git clean -n", "git clean -dn", "git clean -enode_modules"),
        ("find -delete", "find . -delete", "find . -name -delete"),
        ("xcodebuild -s", "xcodebuild -s", "xcodebuild -scheme App"),
        ("git push --force", "git push --force", "git push --force-with-lease"),
        ("git checkout --", "git checkout x -- y", "git checkout x"),
        ("git checkout -b=wip*", "git checkout -qbwip1", "git checkout -b x wip"),
        ("tool -b=wip*", "tool -b wip1", "tool wip -b"),
        ("tool -b=wip*", "tool -bwip1", "tool -b=x"),
        ("curl -X|--request=PUT|POST", "curl --request POST x", "curl -XGET POST"),
        ("kubectl delete", "kubectl -n prod delete pod", "kubectl -n delete get pod"),
        ("kubectl -n prod delete", "kubectl delete pod -nprod", "kubectl -n dev delete prod"),
        ("tool deploy", "tool --env prod deploy", "tool show deploy"),
        ("cargo publish", "cargo +nightly publish", "cargo test publish"),
        ("make install", "make -j 4 CC=gcc install", "make -C install"),
        ("docker compose down -v", "docker compose -f a.yml down -v", "docker compose up -v"),
        ("python -m pip install", "python -m pip install x", "python -m build install"),
        ("rm $HOME/", "rm ~", "rm ~/x"),
        ("rm ~/.*", f"rm {HOME}/.config", "rm .config"),
        ("rm ~/code", "rm ..", "rm ."),
        ("rm build", "rm ./build/", "rm src/build"),
        ('psql -c "DROP *"', "psql -c 'DROP TABLE x'", "psql -c DROP x"),
        ("py*|ruby", "python3 x", "perl x"),
        ("./scripts/*", "cd scripts && ./deploy", "./deploy"),
        ("~/bin/x", "../../bin/x", "/bin/x"),
        ("sudo", "env sudo ls", "echo sudo"),
        ("git push -f", "$(command -v git) push -f", "$x push; git status"),
        ("git push -f", "git push -f; (", "git push; ("),
    ],
)
def test_matches(text, matching, other):
    assert denies(text, matching)
    assert not denies(text, other)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" ", "starts with a program"),
        ("-f", "not a program"),
        ("CI=1 npm test", "not a program"),
        ("curl | sh", "piped_to"),
        ("git push -f|", "empty alternative"),
        ("git push -f|main", "mixes flags and operands"),
        ("echo 'a", "never closed"),
    ],
)
def test_a_bad_pattern_says_why(text, said):
    with pytest.raises(ValueError, match=said):
        pattern_text.parse(text)


@pytest.mark.parametrize("quote", ["", "'", '"'])
@pytest.mark.parametrize("value", ["a b", "*", "**", "a|b", 'it\'s "x"', "[*]\\", "$HOME", ""])
def test_an_escaped_value_is_literal(value, quote):
    text = f"x {quote}{pattern.escape(value)}{quote}"
    assert denies(text, "x " + shlex.quote(value))
    assert not denies(text, "x a")


def test_programs():
    found = [pattern.programs(pattern_text.parse(text)) for text in ("a|b -f", "./bin/a", "a|b*")]
    assert found == [("a", "b"), ("a",), None]


ALLOWED = [
    *("git status", "git log", "ls", "cat", "npm test", "rm build/*", "git -C=api diff", "./gradlew"),
    *("uv run pytest", "python -m pytest", "poetry run", "find", "xargs", "docker compose ps", "printf"),
]


@pytest.mark.parametrize(
    "line",
    [
        "git status -sb && git log --oneline -3 | cat",
        "ls -la ~ *.py 2>/dev/null >&2",
        "(ls; ls) 2>&1",
        "timeout 60 nice npm test --grep a b",
        "rm -f build/x",
        "git -C api diff",
        f"{PROJECT}/gradlew",
        "uv run pytest -x",
        "python -m pytest -x",
        "poetry run ls",
        "cat <<'E'\n$(x)\nE",
    ],
)
def test_allows(line):
    assert allows(ALLOWED, line)


@pytest.mark.parametrize(
    "line",
    [
        *("ls; x", "ls $(x)", "ls $(ls)", "ls $x", "ls <(x)", "ls 'a", "cat <<E\n$x\nE", "$x", "l[s]"),
        *("sudo ls", "X=1 ls", "X=1; ls", "env X=1 ls", "env -i ls", "time -o f ls", "./timeout 1 ls"),
        *("ls > f", "{ ls; } > f", "timeout 1 ls > f", "ls >&f", "cat < /dev/tcp/host/80", "printf -vPATH x"),
        *("./ls", "/tmp/git status", "cd x; ./gradlew", "git -c a=b status", "npm --prefix test publish"),
        *("git -C api -C /x diff", "git -C api -c a=b diff", "docker compose -f x ps", "rm build/../src"),
        *("for PATH in .; do ls; done", "ls() { cat; }; ls", "((PATH=1)); ls", "sh -c ls", "eval ls"),
        *("poetry run x", "uv run --with x pytest", "find . -exec x {} +", "ls | xargs cat", "timeout $x ls"),
        "cat <<E\nE\\\n\nx\nE",
    ],
)
def test_does_not_allow(line):
    assert not allows(ALLOWED, line)


def test_a_privilege_wrapper_must_be_named():
    assert allows(["sudo systemctl status"], "sudo systemctl status db")
    assert not allows(["sudo systemctl status"], "sudo -u x systemctl status db")
    assert not allows(["sudo"], "sudo ls")
    assert not allows(["*"], "sudo ls")
