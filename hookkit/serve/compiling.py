"""Compiles the rules for a hook call, which only an edit makes necessary."""

from __future__ import annotations

from hookkit.compiler.plan import event_plans
from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.hosts.claude.wiring.staleness import unwired
from hookkit.model.folders import Input
from hookkit.model.plan import Plan


def compile_plans(rules_file: str) -> tuple[dict[str, Plan], list[Input]]:
    """Each event's plan, and the files that they were made from. Raises HookkitError."""
    ruleset = Ruleset(rules_file, VOCABULARY).checked()
    return event_plans(ruleset.rules, *unwired(ruleset)), ruleset.sources.inputs
