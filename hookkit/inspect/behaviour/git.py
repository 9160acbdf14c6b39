"""The branch that git finds after a switch on the same line, and the files that its notations name."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.inspect.commands.command import Command, Line, Named
from hookkit.inspect.commands.place import SOMEWHERE, UNKNOWN
from hookkit.inspect.workspace import branch
from hookkit.system import files

# These fail if the branch exists, so even an unknown name is not that of a protected branch.
_CREATING = ("-b", "-c", "--create", "--orphan")
_RESETTING = ("-B", "-C", "--force-create")


def switched_to(command: Command) -> str | None:
    """None if nothing before `command` switches its working tree. Raises if the branch cannot be told."""
    line = command.line
    found = line.once("switches", _switches, line).get(command)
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
        return SOMEWHERE if arguments.operands[:2] == ["pr", "checkout"] else None
    if arguments.key not in ("git checkout", "git switch"):
        return None
    for name, value, _, at in arguments.flags:
        if name in _CREATING + _RESETTING and value and at > arguments.subcommand_at:
            return value.replace(UNKNOWN, SOMEWHERE) if name in _CREATING else value
    if len(arguments.operands) != 2 or arguments.has("--", "--detach"):
        return None
    word = arguments.operands[1]
    if word == "-" or UNKNOWN in word:
        return UNKNOWN
    return word if branch.exists(command.base.folder, word) else None


def _is_path(command: Command, word: str) -> bool:
    """Whether `git checkout WORD` restores files. Git prefers a branch of that name."""
    if word.startswith((".", "/")) or "*" in word:  # No branch can have such a name.
        return True
    return files.exists(command.base.path(word)) and not branch.exists(command.base.folder, word)


def revisions(command: Command, operands: list[str], writes: bool) -> Named:
    words = operands + command.arguments.given("-L")
    return [(_path_in_revision(word), False) for word in words]


def checkout(command: Command, operands: list[str], writes: bool) -> Named:
    if "--" in command.words:
        return [(word, True) for word in command.words[command.words.index("--") + 1 :]]
    return [(word, True) for word in operands if _is_path(command, word)]


def restore(command: Command, operands: list[str], writes: bool) -> Named:
    writes = not command.arguments.has("-S", "--staged") or command.arguments.has("-W", "--worktree")
    return [(word, writes) for word in operands]


def path_of(word: str) -> str:
    """A pathspec without its magic. Empty if it leaves files out, as `:!*.pem` does."""
    if word.startswith(":("):
        magic, _, path = word[2:].partition(")")
        return "" if "exclude" in magic.split(",") else path or "."
    if not word.startswith(":"):
        return word
    path = word[1:].lstrip("/!^")
    magic = word[: len(word) - len(path)]
    return "" if "!" in magic or "^" in magic else path.removeprefix(":") or "."


def _path_in_revision(word: str) -> str:
    """`HEAD:.env` and the staged `:0:.env` name `.env`, and so does `git log -L 1,5:.env`."""
    is_pathspec = word.startswith(":") and word[1:2] not in "0123"
    return word if is_pathspec else word.rpartition(":")[2] or word
