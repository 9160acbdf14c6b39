"""The commands that another runs, and the words that `xargs` and `find` give them."""

from __future__ import annotations

from hookkit.inspect.behaviour import find as finding
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.usage.forms import Found

_SHELLS = ("sh", "bash", "zsh", "dash")
_PRINTS_MORE = ("-printf", "-ls", "-exec", "-execdir")
# With one of these, `-name` may not hold of all that is handed on.
_WIDENS = ("-o", "-or", ",", "(")
_ACTIONS = ("-print", "-print0", "-exec")
_LISTS_TRACKED = (["git", "ls-files"], ["git", "ls-files", "-z"])


def is_run(word: str, command: Command) -> bool:
    """Whether `word` was read as a program or a script that `command` runs, and so is judged in its turn."""
    if command.runner and not command.wrapper:
        return False  # Its input could become part of that command.
    runner = None if command.name in _SHELLS else command
    return (runner, word) in command.line.once("started", _started, command.line)


def _started(line: Line) -> set[tuple[Command | None, str]]:
    """Each program with its runner, and each script."""
    return {(one.runner, one.words[0] if one.runner else one.span[0]) for one in line.commands}


def words_of(command: Command, runner: Command) -> list[str]:
    """The scanner's guesses at the input are good enough to refuse by, but not to approve."""
    anything = [*command.words[:1], "-" + UNKNOWN]
    if runner.name not in ("find", "xargs") or any(isinstance(word, Glob) for word in runner.words):
        return anything
    if runner.name == "find":
        stand_ins = finding.stand_ins(runner)
        return _replaced(
            ["{}" if word in stand_ins else word for word in command.words], "{}", _found(runner)
        )
    start, given = runner.arguments.positions[0], _piped(runner)
    flags = [(name, value) for name, value, _, at in runner.arguments.flags if at < start]
    marks = [value or "{}" for name, value in flags if name in ("-I", "-J", "-i", "--replace")]
    if not marks:
        return runner.words[start:] + given
    if len(marks) > 1 or marks[0] in runner.words[start]:
        return anything
    # A later `-n` or `-L` can cancel the mark, and the input is then appended.
    return _replaced(runner.words[start:], marks[0], given) + given


def _replaced(words: list[str], mark: str, given: list[str]) -> list[str]:
    replaced = words[:1]
    for word in words[1:]:
        replaced += given if word == mark and given else [word.replace(mark, UNKNOWN) if given else word]
    return replaced


def _piped(xargs: Command) -> list[str]:
    source = xargs.stdin
    if source is None and not any(command.redirections for command in xargs.line.commands):
        return []
    if not isinstance(source, Command) or source.place.folder != xargs.place.folder or source.redirections:
        return [UNKNOWN]
    cuts_elsewhere = not xargs.arguments.names.isdisjoint(("-d", "--delimiter"))
    if cuts_elsewhere or "&" in source.text or "|&" in xargs.line.text:  # Error messages would be input too.
        return [UNKNOWN]
    if source.name == "find" and set(_PRINTS_MORE).isdisjoint(source.words):
        return _found(source)
    if source.words in _LISTS_TRACKED:
        tracked = Found(".")
        tracked.kind = "tracked"
        return [tracked]
    return [UNKNOWN]


def _found(find: Command) -> list[str]:
    if "-execdir" in find.words or any(UNKNOWN in word or isinstance(word, Glob) for word in find.words):
        return [UNKNOWN]
    found: list[str] = []
    for root in finding.roots_of(find.words):
        found.append(below := Found(root))
        below.names = _names(find.words)
    return found


def _names(words: list[str]) -> tuple[str, ...]:
    """A name that all the files have, if one is sure."""
    if not set(_WIDENS).isdisjoint(words):
        return ()
    for before, word, value in zip(words, words[1:], words[2:]):
        if word in _ACTIONS:
            break
        if word in ("-name", "-iname") and before not in ("!", "-not"):
            return (value,)
    return ()
