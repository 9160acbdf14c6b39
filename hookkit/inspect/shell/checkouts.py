"""The branch that a command finds, when an earlier one on the line has switched to it."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.inspect.shell import places
from hookkit.inspect.shell.command import UNKNOWN
from hookkit.inspect.workspace import branch
from hookkit.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.shell.line import Line

# These fail if the branch exists, so even an unknown name is not that of a protected branch.
_CREATING = ("-b", "-c", "--create", "--orphan")
_RESETTING = ("-B", "-C", "--force-create")
_UNNAMED = "…"


def switched_to(command: Command) -> str | None:
    """None if nothing before `command` switches its working tree. Raises if the branch cannot be told."""
    line = command.line
    if "switches" not in line.memo:
        line.memo["switches"] = _switches(line)
    found: str | None = line.memo["switches"].get(command)
    if found and UNKNOWN in found:
        raise HookkitError("the line switches to a branch that is known only at run time")
    return found


def _switches(line: Line) -> dict[Command, str]:
    found = {}
    latest: dict[str, str] = {}
    trees: dict[str, str] = {}
    for command in line.commands:
        target = _target(command) if command.name in ("git", "gh") else None
        if (target or latest) and (folder := command.folder):
            if folder not in trees:
                trees[folder] = branch.top_level(folder) or folder
            if trees[folder] in latest:
                found[command] = latest[trees[folder]]
            if target:
                latest[trees[folder]] = target
    return found


def _target(command: Command) -> str | None:
    arguments = command.arguments
    if command.name == "gh":
        return _UNNAMED if arguments.operands[:2] == ["pr", "checkout"] else None
    if arguments.key not in ("git checkout", "git switch"):
        return None
    for name, value, _, at in arguments.flags:
        if name in _CREATING + _RESETTING and value and at > arguments.subcommand_at:
            return value.replace(UNKNOWN, _UNNAMED) if name in _CREATING else value
    if len(arguments.operands) != 2 or not arguments.names.isdisjoint(("--", "--detach")):
        return None
    word = arguments.operands[1]
    if word == "-" or UNKNOWN in word:
        return UNKNOWN
    return word if branch.exists(command.base, word) else None


def is_path(command: Command, word: str) -> bool:
    """Whether `git checkout WORD` restores files. Git prefers a branch of that name."""
    if word.startswith((".", "/")) or "*" in word:  # No branch can have such a name.
        return True
    return files.exists(places.moved(command.base, word)) and not branch.exists(command.base, word)
