import re
import shlex

import pytest

from hookkit.apps.auto.arguments import Invocation
from hookkit.errors import HookkitError
from hookkit.hosts.claude import launching
from tests.harness.plugin import ROOT


def split(line, has_stdin=False):
    found = Invocation(shlex.split(line))
    found.settle_prompt(has_stdin)
    return " ".join(found.own), " ".join(found.host), found.words


@pytest.mark.parametrize(
    ("line", "own", "host", "words"),
    [
        ("--model opus /pr", "", "--model opus", ["/pr"]),
        ("fix it --model opus", "", "--model opus", ["fix", "it"]),
        ("--allowedTools A B go", "", "--allowedTools A B", ["go"]),
        ("go --allowedTools A B", "", "--allowedTools A B", ["go"]),
        ("--add-dir a b --timeout 2h go", "--timeout=2h", "--add-dir a b", ["go"]),
        ("--add-dir=a go", "", "--add-dir=a", ["go"]),
        ("--resume id go", "", "--resume id", ["go"]),
        ("-rid go", "", "-rid", ["go"]),
        ("--debug go", "", "--debug", ["go"]),
        ("-w name go", "", "-w name", ["go"]),
        ("-pc go", "", "-c", ["go"]),
        ("--future value go", "", "--future value", ["go"]),
        ("--append-system-prompt --log go", "", "--append-system-prompt --log", ["go"]),
        ("--log=-x --raw -- --model y", "--log=-x --raw", "", ["--model", "y"]),
        ("'- a list'", "", "", ["- a list"]),
        ("'--force is risky'", "", "", ["--force is risky"]),
    ],
)
def test_splitting(line, own, host, words):
    assert split(line) == (own, host, words)


@pytest.mark.parametrize("line", ["--resume id", "--tools A", "--disallowedTools A B --", "--model opus"])
def test_with_stdin_a_value_stays_a_value(line):
    assert split(line, has_stdin=True) == ("", line.removesuffix(" --"), [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--disallowedTools A B", "`B` could be the prompt or a value of `--disallowedTools`"),
        ("--max-turns=3 go", "`--max-turns` works only with `claude -p`"),
        ("--bare go", "switches hooks off"),
        ("go --resume --fork-session", "`--resume` needs a value"),
        ("go --log", "`--log` needs a value"),
    ],
)
def test_refusals(line, cause):
    with pytest.raises(HookkitError, match=cause):
        split(line, has_stdin=True)


def test_the_manual_names_each_refused_option():
    named = set(re.findall(r"`(--[\w-]+)", (ROOT / "docs" / "auto.md").read_text()))
    assert launching.REFUSAL.keys() - named == {"--background"}


@pytest.mark.parametrize(
    ("text", "last", "stdin"),
    [
        (b"plain\n", [], b"plain\n"),
        (b"/etc/hosts is odd", [], b"/etc/hosts is odd"),
        (b"/pr 1\n", ["--", "/pr 1\n"], b""),
        (b"/pr 1\nsecret\n", ["--", "/pr 1"], b"secret\n"),
    ],
)
def test_only_a_command_line_becomes_an_argument(text, last, stdin):
    assert launching.split_prompt(text) == (last, stdin)
