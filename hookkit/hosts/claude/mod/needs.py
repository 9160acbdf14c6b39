"""Which rules read figures that only the mod can give."""

from __future__ import annotations

# The `session.*` names that only the mod can give.
FACTS = ("context_used", "context_window", "cache_seconds", "cost", "output_style", "next_output_style")


def reads_figures(compiled: object) -> bool:
    """Whether any condition or template in it names one of `FACTS`."""
    if isinstance(compiled, dict):
        if compiled.get("subject") == "session" and isinstance(compiled.get("keys"), tuple):
            return compiled["keys"][0] in FACTS
        compiled = list(compiled.values())
    return isinstance(compiled, (list, tuple)) and any(map(reads_figures, compiled))
