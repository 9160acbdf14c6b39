"""`if.command.usage` admits the words that it lists, and no others."""

import random

import pytest

from hookkit.errors import HookkitError
from tests.presets.approvals import Approver


def allowing(folder, usage, more=""):
    return Approver(
        folder, f"[[rule]]\non = 'PreToolUse'\nif.command.usage = {usage!r}\n{more}\nallow = true"
    )


# A usage, the lines that it admits, and those that it does not. `;` parts them.
@pytest.mark.parametrize(
    ("usage", "admitted", "others"),
    [
        ("t|u show|list-*", "t show; u list-a; /usr/bin/t show", "t; t show a; t show -v; ./t show; v show"),
        ("t -V|--version", "t -V; t --version", "t; t -v"),
        ("t Show", "t Show", "t show"),
        ("t [a] <number>...", "t; t a; t a 1 2; t 1", "t 1 a; t b"),
        ("t [-a -b --all]", "t -ab; t -b --all -a", "t -ac; t --al; t --all=1; t -- a; t '-a -b'; t -a-"),
        ("t [-a -b -name]", "t -a -name", "t -ab"),
        ("t -l|--list <text>...", "t -l a; t --list", "t a; t a -l"),
        ("t -l <text>... [-v]", "t a -lv; t -l a", "t a -v"),
        ("t [-n|--max=<number>]", "t -n1; t -n 1; t --max=1; t --max 1", "t -n; t -na; t -n=1; t --max"),
        ("t [-e= -v]", "t -ve a; t -e-a; t -e -1", "t -e -v; t -e --out"),
        ("t [-X=GET|HEAD]", "t -XGET; t -X HEAD", "t -X GET -X PUT"),
        ("t [--color? --arg==]", "t --color; t --color=a; t --arg a b", "t --color a; t --arg a; t --arg=a"),
        ("t [-<number> --no-* --] <text>...", "t -5 --no-a; t -- -x", "t -5x; t --no-a=b; t -x --"),
        ("t [-C=] show <text>... [-v]", "t -C a show b -v c", "t -v show; t show -C a"),
        ("t [<number>] <text>...", "t; t 1 a", "t a"),
        ("t <any>... [-v]", "t $(t) -v; t a$(t)", "t -x; t -x$(t); t $SECRET; t $(u)"),
        ("t <text>...", "x=a && t $x; LC_ALL=C t; t <(t)", "t $(t); x=-a && t $x; t > a; A=b t; t $x"),
    ],
)
def test_a_usage_admits_what_it_lists(tmp_path, usage, admitted, others):
    rules = allowing(tmp_path, usage)
    assert [line for line in admitted.split("; ") if not rules.approves(line)] == []
    assert [line for line in others.split("; ") if rules.approves(line)] == []


def test_no_unlisted_flag_is_admitted_wherever_it_stands(tmp_path):
    rules = allowing(tmp_path, "t [-a -n=<number>] show <text>... [-a -b -e= --all]")
    chance = random.Random(1)
    for _ in range(300):
        words = ["show", *chance.choices(["a", "-a", "-ab", "-e x", "-ex", "--all"], k=4)]
        assert rules.approves("t " + " ".join(words))
        words = " ".join(words).split()
        words.insert(chance.randrange(len(words) + 1), chance.choice(["-o", "-ao", "--out=x", "--al", "--"]))
        line = "t " + " ".join(words)
        assert not rules.approves(line), line


def test_own_kinds_and_secrets(tmp_path):
    more = "if.command.where.id = '[A-Z]+'\nif.command.secret = ['*.key', './private', '!test.key']"
    rules = allowing(tmp_path, "t <id> <tree>... [-C=<folder>]", more)
    for name in ("keys/a.key", "tests/test.key", "private/a"):
        (rules.project / name).parent.mkdir()
        (rules.project / name).touch()
    for line in ("t A tests", "t A .env", "t A -C tests"):
        assert rules.approves(line), line
    for line in ("t Ab tests", "t A", "t A keys", "t A B.KEY", "t A a -C private", "t A tests < b.key"):
        assert not rules.approves(line), line


def test_a_usage_can_excuse_a_command_from_a_refusal(tmp_path):
    conditions = "if.command = 't'\nunless.command.usage = 't show [-v]'"
    rules = Approver(tmp_path, f"[[rule]]\nid = 'no'\non = 'PreToolUse'\n{conditions}\ndeny = 'x'")
    assert [rules.fired(line) for line in ("t show -v", "t show -x", "t")] == [[], ["no"], ["no"]]


@pytest.mark.parametrize(
    ("usage", "more", "cause"),
    [
        ("t <flie>", "", "`<flie>` is none of <text>"),
        ("t [a b]", "", "brackets hold one operand or some flags"),
        ("t [-a b]", "", "`b` stands among flags"),
        ("t a<text>", "", "mixes a kind of word with other text"),
        ("t* a", "", "starts with its program's name"),
        ("t {{ project }}", "", "takes lists, and no other template"),
        ("t", "if.command.secrets = 'a'", "did you mean `secret`"),
        ("t", "if.command.where.file = 'a'", "has a meaning of its own"),
        ("t", "if.command.where.a = '('", "bad regex"),
        ("t", "if.command.secret = '*.{a,b}'", "braces do not expand"),
    ],
)
def test_a_mistake_is_a_load_error(tmp_path, usage, more, cause):
    with pytest.raises(HookkitError) as error:
        allowing(tmp_path, usage, more)
    assert cause in str(error.value)
