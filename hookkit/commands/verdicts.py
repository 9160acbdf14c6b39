"""Says which of a rule's conditions held in a rehearsal, and on what value."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from hookkit.commands.wording import brief
from hookkit.compiler.conditions import Clause
from hookkit.compiler.rules import Rule
from hookkit.engine import scopes, subjects
from hookkit.engine.call import Call, View
from hookkit.engine.rehearsal import Rehearsal
from hookkit.errors import HookkitError
from hookkit.lean.terminal import paint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.shell.command import Command

Data = dict[str, Any]

_MOST_SHOWN = 5


def label(clause: Clause) -> str:
    return f"{'if' if clause.required else 'unless'}.{clause.name}"


def verdicts(rule: Rule, rehearsal: Rehearsal) -> list[Data]:
    """Each condition with each value that it was put to. `held` is None if it was not judged."""
    judged = rehearsal.judged.get(rule.key, [])
    found: list[Data] = []
    stopped = False
    for clause in sorted(rule.clauses, key=lambda clause: clause.scoped):
        entry = {"condition": label(clause), "test": clause.value}
        own = [step for step in judged if step[0][:2] == (clause.required, clause.name)]
        results = [(verdict, _value(clause.subject, clause.key, view)) for _, view, verdict in own]
        if not own and not stopped and clause.required and clause.about("command"):
            # The line runs none of the rule's programs.
            texts = [command.text for command in commands(rehearsal.call)[: _MOST_SHOWN + 1]]
            results = [(False, text) for text in texts] or [(False, None)]
        stopped = stopped or all(held is (not clause.required) for held, _ in results)
        found += [{**entry, "reached": True, "held": held, "value": value} for held, value in results]
        if not results:
            found.append({**entry, "reached": False, "held": None, "value": None})
    return found


def commands(call: Call) -> Sequence[Command]:
    try:
        return scopes.commands(call)
    except HookkitError:
        return []  # Each rule that needed them says why.


def why_not_allowed(views: Sequence[View]) -> str:
    """What is missing, when `allow` rules matched these views and yet do not cover the call."""
    matched = {view.command for view in views}
    if matched == {None}:
        return "no `allow` rule matches every path of the call"
    for command in commands(views[0].call):
        if command.needs_allow and matched.isdisjoint(_with_wrappers(command)):
            return f"no `allow` rule matches {brief(command.text)}"
    return (
        "`allow` is strict: an `if.command` pattern must name each option before the subcommand, and each "
        "that writes, runs a program or points at other configuration or another server; flags alone admit "
        "no subcommand or script; and the line may have no other wrapper or path, assignment, write or word "
        "known only at run time"
    )


def _with_wrappers(command: Command) -> list[Command]:
    return [command, *(_with_wrappers(command.wrapper[0]) if command.wrapper else [])]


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
    if required:
        verdict = "held" if entry["held"] else "failed"
    else:
        verdict = "cancels the match" if entry["held"] else "does not apply"
    shown = list(dict.fromkeys(brief(value) for value in values if value is not None))
    if shown:
        verdict += f" on {', '.join(shown[:_MOST_SHOWN])}{', …' * (len(shown) > _MOST_SHOWN)}"
    elif not entry["condition"].endswith(".exists"):
        verdict += " (no value)"
    return f"{mark} {written}: {verdict}"
