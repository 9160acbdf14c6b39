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

_MOST_SHOWN = 12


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
    for clause in sorted(rule.clauses, key=lambda clause: clause.subject == "scope"):
        entry = {"condition": f"{'if' if clause.required else 'unless'}.{clause.name}", "test": clause.value}
        own = [step for step in judged if step[0][:2] == (clause.required, clause.name)]
        results = [(verdict, _value(clause.subject, clause.key, view)) for _, view, verdict in own]
        if not own and not stopped and clause.required and clause.about("command"):
            results = [(False, _programs(rehearsal))]  # It runs none of the rule's programs.
        stopped = stopped or all(held is (not clause.required) for held, _ in results)
        found += [{**entry, "reached": True, "held": held, "value": value} for held, value in results]
        found += [] if results else [{**entry, "reached": False, "held": None, "value": None}]
    return found


def _programs(rehearsal: Rehearsal) -> object:
    try:
        texts = [command.text for command in scopes.commands(rehearsal.call)[:_MOST_SHOWN]]
    except HookkitError:
        return None
    return texts[0] if len(texts) == 1 else texts or None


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
    shown = [_line(entry) for entry in entries[:_MOST_SHOWN]]
    more = len(entries) - len(shown)
    return [*shown, f"  …and {more} more"] if more else shown


def _line(entry: Data) -> str:
    written = f"{entry['condition']} = {brief(entry['test'], 70)}"
    if not entry["reached"]:
        return paint(f"· {written}: not reached", "dim", sys.stdout)
    if entry["held"] is None:
        return f"{paint('?', 'yellow', sys.stdout)} {written}: cannot be judged"
    in_favour = entry["held"] == entry["condition"].startswith("if.")
    mark = paint("✓", "green", sys.stdout) if in_favour else paint("✗", "red", sys.stdout)
    value = "" if entry["condition"].endswith(".exists") else ", with no value"
    if entry["value"] is not None:
        value = f" on {brief(entry['value'])}"
    return f"{mark} {written}: {'held' if entry['held'] else 'failed'}{value}"
