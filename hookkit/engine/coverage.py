"""`allow` holds only if every command of a call, and every path that it asks about, is allowed."""

from __future__ import annotations

from hookkit.engine.scopes import commands, judged_files, parsed
from hookkit.shell import approval
from hookkit.shell import pattern as syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookkit.engine.call import View
    from hookkit.engine.predicates import Test
    from hookkit.shell.command import Command


def is_complete(views: Sequence[View]) -> bool:
    call = views[0].call
    matched: dict[Command | None, list[View]] = {}
    for view in views:
        matched.setdefault(view.command, []).append(view)
    needing: list[Command | None] = [command for command in commands(call) if command.needs_allow]
    return all(_is_covered(command, matched) for command in needing or [None])


def _is_covered(command: Command | None, matched: dict[Command | None, list[View]]) -> bool:
    own = [view for view in matched.get(command, ()) if _as_written(view, command)]
    if any(not view.rule["per_path"] for view in own):
        return True
    one_for_each_rule = {view.rule["key"]: view for view in own}.values()
    needed = {path for view in one_for_each_rule for path, _ in judged_files(view, command)}
    if own and {view.path for view in own} >= needed:
        return True
    # A pattern such as "uv run pytest" matches the wrapper, and names the wrapped command too.
    outer = command
    while outer and outer.wrapper:
        outer = outer.wrapper[0]
        if any(not view.rule["per_path"] and _as_written(view, command) for view in matched.get(outer, ())):
            return True
    return False


def _as_written(view: View, command: Command | None) -> bool:
    """A shell command needs a `command` pattern, unless the rule goes by the branch alone."""
    if command is None:
        return True
    named = [tests for required, _, _, name, tests in view.rule["scoped"] if required and name == "command"]
    if not named:
        by_branch = all(name == "branch" for _, _, _, name, _ in view.rule["scoped"])
        return by_branch and command.name is not None and command.plain
    return any(_approves(test, view, command) for test in named[0])


def _approves(test: Test, view: View, command: Command) -> bool:
    if test[0] == "any":
        return any(_approves(option, view, command) for option in test[1])
    if test[0] == "is":
        return approval.is_exactly(test[1], command)
    pattern = parsed(test, view, syntax)
    return pattern is not None and approval.allows(pattern, command)
