"""Whether a set of rules calls for the mod."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.compiler.rules import Definition
from hookkit.compiler.walk import action_names
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.mod import needs

MISSING = "the mod is not wired"
_ACTIONS = ("type", "exit", "notify", "show")


def is_of_use(rules: Sequence[Definition]) -> bool:
    blocks = (compiled["block"] for rule in rules for compiled in rule.by_event.values())
    return is_needed(rules) or any(not action_names(block).isdisjoint(_ACTIONS) for block in blocks)


def is_needed(rules: Sequence[Definition]) -> bool:
    """Whether some rule can do nothing without it."""
    return any(
        EVENTS[event].has("mod") or ("session" in rule.subjects_used and needs.reads_figures(compiled))
        for rule in rules
        for event, compiled in rule.by_event.items()
    )
