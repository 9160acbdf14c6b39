"""A slip in a row would silently change how a program is read."""

import inspect
import re
from typing import get_args

import pytest

from hookkit.inspect.behaviour import listings, operands, wrappers
from hookkit.inspect.programs import shelving, table
from hookkit.inspect.programs.program import FileSetting, Program, RunSetting, Setting

SETTINGS = {name for group in get_args(Setting) for name in get_args(group)} - {"delegates"}
FLAG = r"--?[\w#][\w.+/-]*"
VALUES = {
    "names": r"[\w%?*-]+",
    "positional": r"[A-Z]\w+",
    "twin": r"[\w:-]+",
    "undo": r"--[\w-]+(:--?[\w-]+)+",
    **dict.fromkeys(("after", "skip", "sql_after"), r"\d"),
    **dict.fromkeys(("from", "idle"), r"[\w-]+"),
    **dict.fromkeys(("ends", "line", "code", "acts_in", "dry", "script", "sets"), FLAG),
    **dict.fromkeys(("write", "whole", "carries", "risky", "sql"), f"({FLAG})?"),
    "runs": r"(\w+\.\w+)?",
    "on": "remote|container|throwaway",
    "language": "python|javascript|ruby|perl|php|awk",
    "when": "[^A-Z]+",
    "lists": r"\w+\.\w+",
    "files": r"\w+\.\w+",
}
FUNCTIONS = {"runs": (wrappers.MODULES, 1), "files": (operands.MODULES, 3), "lists": (listings.MODULES, 1)}
WITHOUT_RUNS = {"code", "stateful", "acts_in", "language", "when"}


def slips(row):
    program = Program(row)
    for word in row.split():
        name, _, values = word.partition("=")
        if word[0] in "-!":
            is_right = re.fullmatch(f"{FLAG}[=<>@?]?|!{FLAG}(=.+)?", word)
        else:
            is_right = name in SETTINGS and all(
                re.fullmatch(VALUES.get(name, ""), v) for v in values.split(",")
            )
        if not is_right:
            yield word
    for setting, (modules, count) in FUNCTIONS.items():
        for named in program.listed(setting):
            module, _, name = named.partition(".")
            function = getattr(modules.get(module), name, None)
            if not inspect.isfunction(function) or len(inspect.signature(function).parameters) != count:
                yield named
    about_running, about_files = (
        program.settings.keys() & get_args(kind) for kind in (RunSetting, FileSetting)
    )
    if not program.has("runs"):
        yield from about_running - WITHOUT_RUNS
    if not program.lists_files() or (program.has("reads", "text", "none") and len(about_files) > 1):
        yield from about_files
    if program.has("runs") and not program.has_options():
        yield "runs"
    yield from (flag for flag in program.listed("line") if not program.flags.get(flag))


def test_no_row_has_a_slip():
    assert {key: found for key, row in shelving.written().items() if (found := list(slips(row)))} == {}


@pytest.mark.parametrize(
    "row",
    ["al", "all=1", "-x=<", "skip", "skip=x", "write=i", "all runs=shells.nope", "files=find.run",
     "all after=1", "runs", "reads write", "whole", "all runs line=-c", "!x"],
)  # fmt: skip
def test_a_slip_is_caught(row):
    assert list(slips(row))


def test_every_row_is_found():
    for key, row in shelving.written().items():
        assert row in table.program(key).row
    assert table.program("no such program") is table.UNLISTED
