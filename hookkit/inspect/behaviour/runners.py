"""Wrappers that need more than their row says."""

from __future__ import annotations

from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import escapes
from hookkit.inspect.commands.shell import EXPORTS

_PAIRS = ("--setenv", "--symlink", "--chmod", "--file", "--bind-data", "--ro-bind-data")


def env(wrapping: Wrapping) -> None:
    if wrapping.rest[:1] == ["-"]:
        wrapping.start += 1
    if wrapping.command.words[1:2] == ["-"] or wrapping.flags & {"-i", "--ignore-environment"}:
        wrapping.shell.assign(EXPORTS, [])
    wrapping.shell.unexport(*wrapping.own("-u", "--unset"))
    if lines := wrapping.own("-S", "--split-string"):
        wrapping.read(" ".join([*lines, *map(escapes.quoted, wrapping.rest)]))
    else:
        wrapping.run_rest()


def each_line(wrapping: Wrapping) -> None:
    for line in wrapping.arguments.operands:
        wrapping.read(line)


def tmux(wrapping: Wrapping) -> None:
    words = wrapping.rest
    end = words.index(";") if ";" in words else len(words)
    wrapping.run_line_or_words(words[:end])
    if words[end + 1 :]:
        wrapping.run(["tmux", *words[end + 1 :]])


def bwrap(wrapping: Wrapping) -> None:
    """Some of its flags take two values, which the row cannot say."""
    words, at = wrapping.command.words, 1
    while at < len(words) and words[at].startswith("--"):
        flag = words[at]
        if flag in _PAIRS or flag.removesuffix("-try").endswith("bind"):
            at += 3
        else:
            at += 2 if wrapping.program.flags.get(flag) else 1
    wrapping.run(words[at:], at)
