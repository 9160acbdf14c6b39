"""Says which of a rule's conditions held in a rehearsal, and on what value."""

from __future__ import annotations

import json
import sys
from typing import Any

from hookkit.compiler.rules import Rule
from hookkit.engine import scopes, subjects
from hookkit.engine.call import View
from hookkit.engine.rehearsal import Rehearsal
from hookkit.errors import HookkitError
from hookkit.lean.terminal import paint, without_controls

Data = dict[str, Any]

_MOST_SHOWN = 5


def brief(value: object, width: int = 100) -> str:
    """Any value on one line, much as TOML writes it."""
    if isinstance(value, dict):
        text = "{ " + ", ".join(f"{key} = {brief(inner, width)}" for key, inner in value.items()) + " }"
    else:
        text = without_controls(json.dumps(value, ensure_ascii=False, default=str))
    return text if len(text) <= width else text[: width - 1] + "…"


def verdicts(rule: Rule, rehearsal: Rehearsal) -> list[Data]:
    """Each condition with each value that it was put to. `held` is None if it was not judged."""
    judged = rehearsal.judged.get(rule.key, [])
    found: list[Data] = []
    stopped = False
    for clause in sorted(rule.clauses, key=lambda clause: clause.scoped):
        entry = {"condition": f"{'if' if clause.required else 'unless'}.{clause.name}", "test": clause.value}
        own = [step for step in judged if step[0][:2] == (clause.required, clause.name)]
        results = [(verdict, _value(clause.subject, clause.key, view)) for _, view, verdict in own]
        if not own and not stopped and clause.required and clause.about("command"):
            # The line runs none of the rule's programs.
            results = [(False, text) for text in _commands(rehearsal)] or [(False, None)]
        stopped = stopped or all(held is (not clause.required) for held, _ in results)
        found += [{**entry, "reached": True, "held": held, "value": value} for held, value in results]
        found += [] if results else [{**entry, "reached": False, "held": None, "value": None}]
    return found


def _commands(rehearsal: Rehearsal) -> list[str]:
    try:
        return [command.text for command in scopes.commands(rehearsal.call)[: _MOST_SHOWN + 1]]
    except HookkitError:
        return []


def _value(subject: str, key: object, view: View) -> object:
    try:
        if subject == "exists":
            return None
        if subject == "scope" and key == "command":
            return view.command and view.command.text
        values = subjects.read(subject, key, view)
    except (HookkitError, OSError):
        return None
    return values[0] if len(values) == 1 else values or None


def lines(entries: list[Data]) -> list[str]:
    """One line for each condition and verdict, with the values that got that verdict."""
    groups: dict[object, list[Data]] = {}
    for entry in entries:
        groups.setdefault((entry["condition"], entry["held"]), []).append(entry)
    return [_line(group[0], [entry["value"] for entry in group]) for group in groups.values()]


def _line(entry: Data, values: list[object]) -> str:
    written = f"{entry['condition']} = {brief(entry['test'], 70)}"
    if not entry["reached"]:
        return paint(f"· {written}: not reached", "dim", sys.stdout)
    if entry["held"] is None:
        return f"{paint('?', 'yellow', sys.stdout)} {written}: cannot be judged"
    required = entry["condition"].startswith("if.")
    mark = paint("✓", "green", sys.stdout) if entry["held"] == required else paint("✗", "red", sys.stdout)
    verdict = (("does not apply", "cancels the match"), ("failed", "held"))[required][entry["held"]]
    shown = list(dict.fromkeys(brief(value) for value in values if value is not None))
    if shown:
        verdict += f" on {', '.join(shown[:_MOST_SHOWN])}{', …' * (len(shown) > _MOST_SHOWN)}"
    elif not entry["condition"].endswith(".exists"):
        verdict += " (no value)"
    return f"{mark} {written}: {verdict}"
