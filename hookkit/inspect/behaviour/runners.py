"""Wrappers that need more than their row says."""

from __future__ import annotations

from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import escapes


def env(wrapping: Wrapping) -> None:
    if wrapping.rest[:1] == ["-"]:
        wrapping.start += 1
    if lines := wrapping.own("-S", "--split-string"):
        wrapping.read(" ".join([*lines, *map(escapes.quoted, wrapping.rest)]))
    else:
        wrapping.run_rest()


def each_line(wrapping: Wrapping) -> None:
    for line in wrapping.arguments.operands:
        wrapping.read(line)
