"""Says which of a rule's conditions held in a rehearsal, and on what value."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TypedDict

from hookkit.authoring.rehearsal import Rehearsal
from hookkit.authoring.wording import brief
from hookkit.compiler.conditions import Clause
from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.inspect.commands.command import Command
from hookkit.model.context import Context
from hookkit.model.view import View
from hookkit.system.terminal import paint
from hookkit.words import templates, values

_MOST_SHOWN = 5


class Verdict(TypedDict):
    """One condition, with one value that it was put to. `held` is None if it was not judged."""

    condition: str
    test: object
    reached: bool
    held: bool | None
    value: object


def label(clause: Clause) -> str:
    return f"{'if' if clause.required else 'unless'}.{clause.name}"


def verdicts(rule: Definition, rehearsal: Rehearsal) -> list[Verdict]:
    judged = rehearsal.judged.get(rule.key, [])
    found: list[Verdict] = []
    stopped = False
    for clause in sorted(rule.clauses, key=lambda clause: (clause.needs_count, clause.scoped)):
        results = [
            (held, _value(clause, view))
            for condition, view, held in judged
            if all(condition[part] == clause.condition[part] for part in ("required", "name", "filters"))
        ]
        if not results and not stopped and clause.required and clause.subject == "command":
            # The line runs none of the rule's programs.
            texts = [command.text for command in commands(rehearsal)[: _MOST_SHOWN + 1]]
            results = [(False, text) for text in texts] or [(False, None)]
        stopped = stopped or all(held is (not clause.required) for held, _ in results)
        for held, value in results or [(None, None)]:
            name, test, reached = label(clause), clause.value, bool(results)
            found.append({"condition": name, "test": test, "reached": reached, "held": held, "value": value})
    return found


def commands(context: Context) -> Sequence[Command]:
    try:
        return context.request.activity().commands()
    except HookkitError:
        return []  # Each rule that needed them says why.


def why_not_allowed(views: Sequence[View]) -> str:
    """What is missing, when `allow` rules matched these views and yet do not cover the call."""
    matched = {view.command for view in views}
    if matched == {None}:
        return "no `allow` rule matches every path of the call"
    # The head of a loop goes with the commands in it, so they are named first.
    for command in sorted(commands(views[0].context), key=lambda command: not command.words):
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


def _value(clause: Clause, view: View) -> object:
    if clause.word.shape == "glob":
        return None
    if clause.word.shape == "paths":
        return list(view.context.changed_files())
    if clause.is_plain("command"):
        return view.command and view.command.text
    try:
        return values.single(templates.values_of(clause.condition, view))
    except (HookkitError, OSError):
        return None


def lines(entries: list[Verdict]) -> list[str]:
    """One line for each condition and verdict, with the values that got that verdict."""
    groups: dict[object, list[Verdict]] = {}
    for entry in entries:
        groups.setdefault((entry["condition"], entry["held"]), []).append(entry)
    return [_line(group[0], [entry["value"] for entry in group]) for group in groups.values()]


def _line(entry: Verdict, seen: list[object]) -> str:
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
    shown = list(dict.fromkeys(brief(value) for value in seen if value is not None))
    if shown:
        verdict += f" on {', '.join(shown[:_MOST_SHOWN])}{', …' * (len(shown) > _MOST_SHOWN)}"
    elif not entry["condition"].endswith(".exists"):
        verdict += " (no value)"
    return f"{mark} {written}: {verdict}"
