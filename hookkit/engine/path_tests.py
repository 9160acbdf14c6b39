"""Judges a condition on one path of a call, and finds the paths that are reached without being named."""

from __future__ import annotations

from collections.abc import Iterable

from hookkit.engine import patterns
from hookkit.inspect.workspace import patterns as path_patterns
from hookkit.inspect.workspace.contents import Group
from hookkit.model.plan import Condition, Rule, Test
from hookkit.model.view import View
from hookkit.words import tests


def holds(condition: Condition, view: View) -> bool:
    if not view.path or (condition["subject"] == "writes" and not view.written):
        return any(
            test[0] not in patterns.KINDS and tests.passes(test, [], view) for test in condition["tests"]
        )
    spellings = view.request.activity().spellings(view.path)
    is_strict = patterns.is_strict(condition, view)
    if is_strict:  # A link must not win an exemption or an approval for the file that it points to.
        spellings = spellings[-1:]
    starts = [
        (spelling, project) for spelling in spellings for project in _projects(spelling, view, is_strict)
    ]
    return any(_fits(test, *start, condition, view) for test in condition["tests"] for start in starts)


def picks_changed(condition: Condition, view: View) -> bool:
    """Whether a changed file passes. Those that pass an `if` are the rule's `{{ changed }}`."""
    changed = view.context.changed_files()
    if not changed:
        return holds(condition, view.at(None))
    passing = [path for path in changed if holds(condition, view.at(None, path))]
    if condition["required"]:
        view.changed = passing
    return bool(passing)


def _fits(test: Test, spelling: str, project: str, condition: Condition, view: View) -> bool:
    if test[0] not in patterns.KINDS:
        return tests.passes(test, _as_texts(spelling, project), view)
    if (pattern := patterns.path(test, view if test[0] == "path" else view.in_project(project))) is None:
        return False
    workspace = view.request.workspace
    own, starts = workspace.own_project, (project, workspace.home, workspace.resolved)
    leads_here = project != own and path_patterns.names_the_way(pattern, project, own, workspace.resolved)
    if leads_here and _fits(test, spelling, own, condition, view):
        return True
    if not patterns.is_strict(condition, view):
        variants = _with_link(pattern, project, view)
        return any(path_patterns.matches_on_disk(variant, spelling, *starts) for variant in variants)
    matches = path_patterns.matches if condition["required"] else path_patterns.matches_on_disk
    return matches(pattern, spelling, *starts)


def picked(test: Test, group: Group, view: View) -> list[str]:
    """The files of `group` that pass."""
    workspace = view.request.workspace
    if test[0] == "flag":
        return []
    if test[0] not in patterns.KINDS:
        aside = view.at(view.command)  # Its regex groups are not the rule's.
        return [
            path for path in group.names() if tests.passes(test, _as_texts(path, workspace.project), aside)
        ]

    project = workspace.project_for(group.target)
    pattern = patterns.path(test, view.in_project(project))
    variants = _with_link(pattern, project, view) if pattern else []
    return [path for variant in variants for path in group.matching(variant, workspace)]


def _with_link(
    pattern: path_patterns.PathPattern, project: str, view: View
) -> list[path_patterns.PathPattern]:
    places = view.request.workspace.places()
    linked = view.context.memo.once(
        ("link", pattern, project), path_patterns.through_link, pattern, project, places
    )
    return [pattern, linked] if linked else [pattern]


def _projects(path: str, view: View, is_strict: bool) -> Iterable[str]:
    """Where relative patterns start for `path`. No approval spreads to a checkout that is not in use."""
    workspace = view.request.workspace
    in_use = dict.fromkeys((workspace.project, workspace.own_project))
    project = workspace.project_of(path)
    if project is None:
        return in_use
    if is_strict and project not in in_use and not _guards_by_place(view.rule):
        return (workspace.own_project,)
    return (project,)


def _guards_by_place(rule: Rule) -> bool:
    """Whether it reaches another checkout only through relative patterns. Its exceptions then go along."""
    return not rule["allows"] and any(
        all(test[0] == "path" and test[1][0].startswith(".") for test in condition["tests"])
        for condition in rule["scoped"]
        if condition["required"] and condition["kind"] == "path"
    )


def _as_texts(path: str, project: str) -> list[str]:
    """What a regex or the like is put to."""
    inside = project.rstrip("/") + "/"
    return [path[len(inside) :], path] if path.startswith(inside) else [path]
