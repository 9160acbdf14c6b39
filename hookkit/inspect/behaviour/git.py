"""What git does beyond its rows: switches of branch, aliases, and the files that it names or picks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.errors import HookkitError
from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import escapes
from hookkit.inspect.commands.command import Command, Found, Line, Named
from hookkit.inspect.commands.place import SOMEWHERE, UNKNOWN
from hookkit.inspect.workspace import branch, contents, git_files
from hookkit.inspect.workspace.contents import Folder
from hookkit.system import files

# These fail if the branch exists, so even an unknown name is not that of a protected branch.
_CREATING = ("-b", "-c", "--create", "--orphan")
_LISTING = {"-z", "-c", "--cached", "-o", "--others", "-i", "--ignored", "--exclude-standard"}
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
    for command in (command for command in line.commands if command.place.is_local):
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


def alias(wrapping: Wrapping) -> None:
    """One that the command itself defines runs what it stands for."""
    command, rest = wrapping.command, wrapping.rest
    meaning = _settings(wrapping).get(f"alias.{rest[0].lower()}") if rest else None
    if not meaning:
        return
    if meaning.startswith("!"):
        wrapping.read(" ".join([meaning[1:], *map(escapes.quoted, rest[1:])]))
        return
    before, after = (map(escapes.quoted, words) for words in (command.words[: wrapping.start], rest[1:]))
    wrapping.shell.assign("PWD", [command.place.folder])  # Its `-C` is among the words again.
    wrapping.read(" ".join([*before, meaning, *after]))


def _settings(wrapping: Wrapping) -> dict[str, str]:
    """From the environment and the options. A later one wins."""
    assigned = wrapping.command.assigned()
    given = [
        f"{key}={assigned.get(name.replace('_KEY_', '_VALUE_'), UNKNOWN)}"
        for name, key in assigned.items()
        if name.startswith("GIT_CONFIG_KEY_")
    ]
    quoted = assigned.get("GIT_CONFIG_PARAMETERS", "").replace("'='", "=").replace("'\\!'", "!")
    given += quoted.strip("' ").split("' '")
    for key, _, name in (text.rpartition("=") for text in wrapping.own("--config-env")):
        given.append(f"{key}={assigned.get(name, UNKNOWN)}")
    pairs = (text.partition("=") for text in given + wrapping.own("-c"))
    return {key.lower(): value for key, _, value in pairs}


def added_worktrees(commands: Sequence[Command]) -> Iterator[tuple[str, str]]:
    """Each folder in which `git worktree add` runs, and the one that it makes."""
    for command in commands:
        if command.name == "git" and command.place.is_local:
            operands = command.arguments.operands
            if operands[:2] == ["worktree", "add"] and operands[2:]:
                yield command.base.folder, command.base.path(operands[2])


def clean(command: Command, operands: list[str], writes: bool) -> Named:
    return [(word, True) for word in operands or [f"./{UNKNOWN}"]]


def cleaned(command: Command) -> list[Found]:
    arguments = command.arguments
    flags = ["--others", *(f"--exclude={one}" for one in arguments.given("-e", "--exclude"))]
    if not arguments.has("-x"):
        flags.append("--exclude-standard")
    if arguments.has("-X"):
        flags.append("--ignored")
    if not arguments.has("-d") and not arguments.operands[1:]:
        flags.append("--directory")
    return _as_git_lists(command, flags, [""])


def ls_files(command: Command) -> list[Found]:
    """Not with a flag that has git look at contents, for which it may run the repository's filters."""
    arguments = command.arguments
    flags = [name for name, _, _, at in arguments.flags if at > arguments.subcommand_at and name != "--"]
    if not _LISTING.issuperset(flags):
        return []
    roots = [word.rstrip("/") for word in arguments.operands[1:] or ["."]]
    # A pathspec's star also matches a slash.
    stand_ins = [f"./{UNKNOWN}/{root}" if "*" in root else f"{root}/{UNKNOWN}" for root in roots]
    named = [
        root if files.kind(command.base.path(root)) == "f" else one for root, one in zip(roots, stand_ins)
    ]
    return _as_git_lists(command, flags, named) if command.place.is_local else []


def _as_git_lists(command: Command, flags: list[str], stand_ins: list[str]) -> list[Found]:
    def folders(whole: bool) -> Iterator[Folder]:
        folder, pathspecs = command.base.folder, command.arguments.operands[1:]
        if UNKNOWN not in folder + "".join(flags + pathspecs) and (top := branch.top_level(folder)):
            names = command.line.once(("listed", command), git_files.listed, folder, flags, pathspecs)
            yield contents.Folder(top, selects=names.__contains__)

    return [(stand_in, folders) for stand_in in stand_ins]
