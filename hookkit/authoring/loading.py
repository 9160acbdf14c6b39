"""Loads rules for a command, with file names that work from the user's folder."""

from __future__ import annotations

from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.system import disk
from hookkit.system.portable import os
from hookkit.system.terminal import one_line


def shown(name: str, ruleset: Ruleset) -> str:
    """The name that the compiler gives a file, with or without its `:line`."""
    return name if name.startswith("hookkit:") else disk.shown(os.path.join(ruleset.sources.folder, name))


def located(problem: Problem, ruleset: Ruleset) -> Problem:
    return Problem(shown(problem.file, ruleset), problem.line, one_line(problem.text)[:1000])


def load(rules_file: str) -> Ruleset:
    ruleset = Ruleset(rules_file, VOCABULARY)
    return ruleset.checked("the rules do not load\n", lambda error: located(error, ruleset))
