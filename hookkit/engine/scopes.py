"""Splits a call into its commands, paths and statements, each of which a rule judges on its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hookkit.engine import command_tests, path_tests
from hookkit.inspect.activity import Access, Owner
from hookkit.model.view import View


def split(view: View) -> Iterable[View]:
    scopes = _by_command_and_path(view)
    return _by_statement(scopes) if view.rule["per_statement"] else scopes


def _by_statement(scopes: Iterable[View]) -> Iterator[View]:
    for scope in scopes:
        statements = scope.request.activity().statements(scope.command) if scope.command else []
        yield from [scope.at_statement(statement) for statement in statements] or [scope]


def _by_command_and_path(view: View) -> Iterator[View]:
    activity, rule = view.request.activity(), view.rule
    owners = activity.owners()
    if rule["programs"]:
        groups = activity.by_program()  # A cmdlet is in several.
        owners = list({command: 0 for name in (*rule["programs"], None) for command in groups.get(name, ())})
    for owner in owners:
        if owner and not owner.place.is_local and not rule["sees_elsewhere"]:
            continue
        # The paths of an unreadable line are guesses, which only a guard acts on.
        has_paths = rule["per_path"] and (owner is None or owner.readable or rule["guards"])
        files = judged_files(view, owner) if has_paths else []
        for path, written in files:
            yield view.at(owner, path, written)
        if not files:
            yield view.at(owner)


def judged_files(view: View, owner: Owner) -> list[Access]:
    """The files that are named, and those that the rule's tests pick among the unnamed."""
    activity = view.request.activity()
    found = dict(activity.files(owner))
    groups = activity.unnamed_files(owner)
    if not groups or not _fits_the_command(view.at(owner)):
        return list(found.items())
    for condition in view.rule["scoped"]:
        # What a guard excuses needs no search.
        if condition["kind"] != "path" or (view.rule["guards"] and not condition["required"]):
            continue
        for group in groups:
            if group.writes if condition["subject"] == "writes" else group.is_named:
                for test in condition["tests"]:
                    for path in path_tests.picked(test, group, view):
                        found[path] = group.writes or found.get(path, False)
    return list(found.items())


def _fits_the_command(view: View) -> bool:
    return view.rule["allows"] or all(
        command_tests.holds(condition, view) == condition["required"]
        for condition in view.rule["scoped"]
        if condition["subject"] == "command"
    )
