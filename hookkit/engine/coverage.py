"""`allow` holds only if every command of a call, and every path that it asks about, is allowed."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.engine import patterns, scopes
from hookkit.inspect import activity
from hookkit.inspect.commands import approval
from hookkit.inspect.commands.command import Command
from hookkit.inspect.usage import judge
from hookkit.model.plan import Test
from hookkit.model.view import View
from hookkit.system import paths


def is_complete(views: Sequence[View]) -> bool:
    """Whether the views that `allow` rules matched cover the whole call."""
    if any(not view.rule["scoped"] for view in views):
        return True
    matched: dict[activity.Owner, list[View]] = {}
    for view in views:
        if view.rule["per_path"] and view.command and view.command.huge_globs:
            return False  # Not every match was judged.
        matched.setdefault(view.command, []).append(view)
    commands = views[0].request.activity().commands()
    usages = _usages(views)
    if usages and paths.WINDOWS and any(map(_names_a_share, commands)):
        return False
    needing: list[activity.Owner] = [
        command for command in commands if command.needs_allow and not _is_admitted_syntax(command, usages)
    ]
    return all(_is_covered(owner, matched) for owner in needing or [None])


def _usages(views: Sequence[View]) -> list[judge.Usages]:
    rules = {view.rule["key"]: view.rule for view in views}.values()
    conditions = (condition for rule in rules for condition in rule["scoped"] if condition["required"])
    return [test[1] for condition in conditions for test in condition["tests"] if test[0] == "usage"]


def _names_a_share(command: Command) -> bool:
    """Even a look at `//host/share` has Windows send that host the user's credentials."""
    words = [*command.words, *(paths.native(target) for target, _ in command.redirections)]
    return any("//" in word.replace("\\", "/").replace("://", ":") for word in words)


def _is_admitted_syntax(command: Command, usages: list[judge.Usages]) -> bool:
    """The head of a loop, or an assignment, goes with the usages that the line's other commands match."""
    return bool(usages) and not command.words and all(judge.admits(one, command) for one in usages)


def _is_covered(command: activity.Owner, matched: dict[activity.Owner, list[View]]) -> bool:
    own = [view for view in matched.get(command, ()) if _as_written(view, command)]
    if any(not view.rule["per_path"] for view in own):
        return True
    one_for_each_rule = {view.rule["key"]: view for view in own}.values()
    needed = {path for view in one_for_each_rule for path, _ in scopes.judged_files(view, command)}
    if own and {view.path for view in own} >= needed:
        return True
    # A pattern such as "uv run pytest" matches the wrapper, and names the wrapped command too.
    outer = command
    while outer and outer.wrapper:
        outer = outer.wrapper[0]
        if any(not view.rule["per_path"] and _as_written(view, command) for view in matched.get(outer, ())):
            return True
    return False


def _as_written(view: View, command: activity.Owner) -> bool:
    """A shell command needs a `command` pattern, unless the rule tests none of the line's parts."""
    if command is None:
        return True
    for condition in view.rule["scoped"]:
        if condition["required"] and condition["subject"] == "command":
            return any(_approves(test, view, command) for test in condition["tests"])
    by_values = all(condition["kind"] == "value" for condition in view.rule["scoped"])
    return by_values and command.name is not None and command.plain


def _approves(test: Test, view: View, command: Command) -> bool:
    if test[0] == "any":
        return any(_approves(option, view, command) for option in test[1])
    if test[0] == "usage":
        return judge.admits(test[1], command)
    if test[0] == "is":
        return approval.is_exactly(test[1], command)
    pattern = patterns.command(test, view)
    return pattern is not None and approval.allows(pattern, command)
