"""Random and oversized input: no crash, no hang, and no approval by accident."""

import marshal
import os
import random
import shutil
import subprocess

import pytest

from hookkit.errors import HookkitError
from hookkit.inspect.behaviour import operands
from hookkit.inspect.commands import approval, guesses, pattern, pattern_text
from hookkit.inspect.workspace import patterns
from tests.inspect.lines import HOME, PROJECT, allows, commands, denies

SEEDS = range(int(os.environ.get("HOOKKIT_TEST_SEEDS", 3)))
SYNTAX = [
    *" \n\t;&|()<>{}'\"`\\$#*?[]~=!-,/@%:\0é\ud800²",
    *(
        "$(",
        "${",
        "$((",
        "))",
        "<<",
        "<<-",
        "<<<",
        "<(",
        ">(",
        "&&",
        "||",
        ";;",
        "$'",
        "2>",
        "..",
        "\\\n",
        "x=",
    ),
    *(
        "E",
        "\nE\n",
        "x",
        "1",
        "$x",
        "$@",
        "{}",
        "[[ ",
        " ]]",
        "+=",
        "**",
        "$HOME",
        "{a,b}",
        "-c",
        "%s",
        ":::",
    ),
]
NAMES = (
    "if then else fi for in do done while case esac function time git push checkout -f -c -m -i -I -- sh "
    "eval cd pushd popd env -S xargs find -exec echo printf cat set shift export python npx sed cp tar jq "
    "parallel"
)
TOKENS = SYNTAX + [f" {name} " for name in NAMES.split()]


def noise(chance, tokens, most):
    return "".join(chance.choices(tokens, k=chance.randrange(most)))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_line_is_judged(seed, monkeypatch):
    monkeypatch.setattr("hookkit.inspect.workspace.globs.expand_as_shell", lambda pattern, folder: [])
    chance = random.Random(seed)
    parsed = [pattern_text.parse(text) for text in ("git push -f ** ~", "* -c=x* a|b", "./x")]
    for _ in range(2500):
        for command in commands(noise(chance, TOKENS, 14)):
            assert all(path.startswith("/") and "\0" not in path for path, _ in operands.files(command))
            assert "\0" not in command.text + (command.folder or "")
            for one in parsed:
                assert pattern.matches(one, command) or not approval.allows(one, command)
                assert guesses.appear(one, command) in (True, False)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_pattern_is_plain_data_or_a_message(seed):
    chance = random.Random(seed)
    (command,) = commands("git push -f x")
    for _ in range(2500):
        text = noise(chance, TOKENS, 8)
        for reader, syntax, arguments in (
            (pattern_text, pattern, [command]),
            (patterns, patterns, [PROJECT + "/x", PROJECT, HOME]),
        ):
            try:
                parsed = reader.parse(text)
            except ValueError as error:
                assert type(error) is ValueError
            else:
                assert syntax.matches(marshal.loads(marshal.dumps(parsed)), *arguments) in (True, False)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_allowed_runs_nothing_else_in_bash(seed, tmp_path):
    """With an empty PATH, bash can only name what an approved line would have run."""
    chance = random.Random(seed)
    tokens = [token for token in SYNTAX if token.isascii() and token not in ("\0", "/", "..", "~", "$HOME")]
    tokens += [" good ", " evil ", "good", " ", "'", '"'] * 4
    lines = {"good " + noise(chance, tokens, 9) for _ in range(3000)}
    approved = sorted(
        (line for line in lines if "evil" in line and allows(["good"], line)), key=lambda x: (-len(x), x)
    )
    assert len(approved) > 50
    for line in approved[:150]:
        done = subprocess.run(
            [shutil.which("bash"), "-c", line],
            cwd=tmp_path,
            env={"PATH": str(tmp_path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=30,
        )
        assert done.stderr.count("command not found") == done.stderr.count(" good: command not found"), line
        assert not list(tmp_path.iterdir()), line


NESTINGS = [
    ("$(", ")"),
    ('echo "$(', ')"'),
    ("( ", " )"),
    ("{ ", "; }"),
    ("if ", "; then :; fi"),
    ("cat <(", ")"),
    ("sudo ", ""),
    ("eval ", ""),
    ("! ", ""),
    ("for i in a b; do ", "; done"),
    ("case x in x) ", ";; esac"),
    ("true | { ", "; }"),
]


@pytest.mark.parametrize(("opener", "closer"), NESTINGS)
def test_nesting_has_a_limit(opener, closer):
    assert denies("git push", opener * 99 + "git push" + closer * 99)
    with pytest.raises(HookkitError, match="nests more than 100 levels"):
        commands(opener * 150 + "git push" + closer * 150)


LARGE = {
    "heredoc": lambda n: "cat <<'EOF'\n" + "it's a $(line) of EOF text\n" * n + "EOF\n",
    "expanding heredoc": lambda n: "cat <<EOF\n" + "it costs $price a line\n" * n + "EOF\n",
    "quoted word": lambda n: 'echo "' + "a longer line of wörds\n" * n + '";',
    "commands": lambda n: "cd a; x=1; ls -l;" * (n // 30),
    "pipeline": lambda n: "cat | " * (n // 10) + "cat;",
    "doubling": lambda n: "a=xx;" + "a=$a$a;" * (n // 100),
    "braces": lambda n: "echo " + "{a,b}" * (n // 100) + ";",
    "calls": lambda n: "f0() { :; };" + "".join(f"f{i + 1}() {{ f{i}; f{i}; }};" for i in range(40)) + "f40;",
    "false arithmetic": lambda n: "echo " + "$((a " * 30 + ") )" * 30 + ";",
}


@pytest.mark.parametrize("shape", LARGE)
def test_large_lines_are_read_to_the_end(shape):
    assert commands(LARGE[shape](100_000) + " git push")[-1].words == ["git", "push"]
