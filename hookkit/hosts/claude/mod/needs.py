"""Which rules have a use for the mod."""

from __future__ import annotations

from collections.abc import Iterable

from hookkit.compiler.walk import action_names
from hookkit.model.plan import Rule

# The `session.*` names that only the mod can give.
FACTS = ("context_used", "context_window", "cache_seconds", "cost", "output_style", "next_output_style")
_ACTIONS = ("type", "exit", "notify", "show")


def is_of_use(rules: Iterable[Rule]) -> bool:
    return any(not action_names(rule["block"]).isdisjoint(_ACTIONS) or reads_figures(rule) for rule in rules)


def reads_figures(compiled: object) -> bool:
    """Whether any condition or template in it names one of `FACTS`."""
    if isinstance(compiled, dict):
        if compiled.get("subject") == "session" and isinstance(compiled.get("keys"), tuple):
            return compiled["keys"][0] in FACTS
        compiled = list(compiled.values())
    return isinstance(compiled, (list, tuple)) and any(map(reads_figures, compiled))
