"""Judges a condition on one command of a line, or on what it is piped to."""

from __future__ import annotations

from hookkit.engine import patterns
from hookkit.inspect.commands import guesses, locating, pattern
from hookkit.inspect.commands.command import Command
from hookkit.inspect.usage import judge
from hookkit.model.plan import Condition, Test
from hookkit.model.view import View
from hookkit.words import tests


def holds(condition: Condition, view: View) -> bool:
    if view.command is None:
        return any(test[0] == "flag" and tests.passes(test, [], view) for test in condition["tests"])
    itself = condition["subject"] == "command" or not view.command.readable
    for test in condition["tests"]:
        if test[0] == "usage":
            if judge.admits(test[1], view.command):
                return True
        elif test[0] not in patterns.KINDS:
            if _text_passes(test, view.command, itself, view):
                return True
        elif _pattern_passes(test, view.command, itself, condition, view):
            return True
    return False


def _text_passes(test: Test, command: Command, itself: bool, view: View) -> bool:
    def fits(candidate: Command) -> bool:
        return tests.passes(test, [candidate.plain_text, candidate.text], view)

    if itself:
        return fits(command)
    if command.pipe is None:
        return tests.passes(test, [], view)
    if test[0] == "flag":
        return test[1]
    return command.feeds((view.rule["key"], id(test)), fits)


def _pattern_passes(test: Test, command: Command, itself: bool, condition: Condition, view: View) -> bool:
    if (wanted := patterns.command(test, view)) is None:
        return False
    is_suspicious = condition["required"] and view.rule["guards"]

    def fits(candidate: Command) -> bool:
        if candidate.name is None:
            return is_suspicious and guesses.appear(wanted, candidate)
        return pattern.matches(wanted, candidate)

    if itself and not command.place.is_local:  # The project is not there.
        return not _uses_project(test) and fits(command)
    if not itself:
        return command.feeds((wanted, is_suspicious), fits)
    if fits(command):
        return True
    if patterns.is_strict(condition, view) or not command.name:
        return False
    names_a_path = any(path for _, path in wanted[0])
    return (names_a_path or _uses_project(test)) and _fits_in_another_checkout(test, command, view)


def _uses_project(test: Test) -> bool:
    parts = test[1] if test[0] == "template" else ()
    return any(not isinstance(part, str) and part["subject"] == "project" for part in parts)


def _fits_in_another_checkout(test: Test, command: Command, view: View) -> bool:
    """For `{{ project }}` and `./script`, each checkout that the command touches is the project too."""
    workspace = view.request.workspace
    touched = filter(None, map(workspace.project_of, locating.folders_named(command)))
    for project in {workspace.own_project, *touched} - {workspace.project}:
        wanted = patterns.command(test, view.in_project(project))
        if wanted and pattern.matches(wanted, locating.seen_from(project, command)):
            return True
    return False
