"""Wrappers that run a command for each of their inputs."""

from __future__ import annotations

from hookkit.inspect.shell import output
from hookkit.inspect.shell.command import UNKNOWN, Command
from hookkit.inspect.shell.wrappers import quote
from hookkit.system import files as disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.wrappers import Wrapping

_MOST_INPUTS = 32
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_FD_ACTIONS = ("-x", "-X", "--exec", "--exec-batch")


def find_roots(words: list[str]) -> list[str]:
    roots: list[str] = []
    for word in words[1:]:
        if word in ("-H", "-L", "-P", "-E", "-x", "-s") and not roots:
            continue
        if word.startswith("-") or word in ("(", "!"):
            break
        roots.append(word)
    return roots or ["."]


def found_by(command: Command) -> list[str]:
    """Stand-ins for what `find` finds: something below each root, with its name if one is asked for."""
    names = command.arguments.given("-name", "-iname")
    is_sure = len(names) == 1 and {"!", "-not", "-o", "-or", "-prune"}.isdisjoint(command.words)
    below = f"{UNKNOWN}/{names[0]}" if is_sure else UNKNOWN
    return [f"{root.rstrip('/')}/{below}" for root in find_roots(command.words)[:_MOST_INPUTS]]


def _searched_by(command: Command) -> list[str]:
    """Stand-ins for the files that `grep -l` lists."""
    from hookkit.inspect.shell.operands import files

    searched = [path for path, writes in files(command) if not writes] or [command.cwd]
    return [f"{path}/{UNKNOWN}" if disk.is_folder(path) else path for path in searched[:_MOST_INPUTS]]


def _inputs(wrapping: Wrapping, by_line: bool) -> list[str]:
    source = wrapping.command.stdin
    if not wrapping.flags.isdisjoint(("-a", "--arg-file", "-d", "--delimiter")):
        return [UNKNOWN]
    if isinstance(source, Command) and source.name == "find":
        return found_by(source)
    if isinstance(source, Command) and source.name in ("grep", "rg") and "-l" in source.arguments.names:
        return _searched_by(source)
    text = output.of(source)
    if not wrapping.shell.spend(len(text)) or "'" in text or '"' in text:
        return [UNKNOWN]
    inputs = [line.strip() for line in text.splitlines() if line.strip()] if by_line else text.split()
    return inputs or [UNKNOWN]


def _affordable(wrapping: Wrapping, words: list[str], mark: str, inputs: list[str]) -> list[str]:
    """`inputs`, or one unknown if putting each in place of `mark` would be too much work."""
    text = " ".join(words)
    size = len(inputs) * len(text) + (text.count(mark) + 1) * sum(map(len, inputs))
    return inputs if len(inputs) <= _MOST_INPUTS and wrapping.shell.spend(size) else [UNKNOWN]


def _run_each(wrapping: Wrapping, words: list[str], mark: str, inputs: list[str]) -> None:
    for value in _affordable(wrapping, words, mark, inputs if mark in " ".join(words) else inputs[:1]):
        wrapping.run([word.replace(mark, value) if mark in word else word for word in words])


def _with_inputs(wrapping: Wrapping) -> None:
    """From here on, commands have words that only the run decides, and stdin is taken."""
    wrapping.command.plain = False
    wrapping.shell.stdin = None


def _xargs(wrapping: Wrapping) -> None:
    words = wrapping.command.words[wrapping.start :]
    marks = wrapping.own("-I", "-J", "-i", "--replace") or ["{}"] * bool(wrapping.flags & {"-i", "--replace"})
    _with_inputs(wrapping)
    if marks:
        _run_each(wrapping, words, marks[-1], _inputs(wrapping, by_line=True))
    elif words:
        wrapping.run(words + _inputs(wrapping, by_line=False))


def _parallel(wrapping: Wrapping) -> None:
    words = wrapping.command.words[wrapping.start :]
    end = next((at for at, word in enumerate(words) if word.startswith(":::")), len(words))
    listed = [word for word in words[end:] if word != ":::"] if "::::" not in words else [UNKNOWN]
    inputs = listed or _inputs(wrapping, by_line=True)
    _with_inputs(wrapping)
    if not end:
        for line in inputs:
            wrapping.read(line)
        return
    mark = (wrapping.own("-I") or ["{}"])[-1]
    words = words[:end] if mark in " ".join(words[:end]) else [*words[:end], mark]
    if len(words) > 2 and "-c" in words:  # The script is meant as one word, whether or not `-q` says so.
        _run_each(wrapping, words, mark, inputs)
        return
    for value in _affordable(wrapping, words, mark, inputs):
        wrapping.read(" ".join(words).replace(mark, quote(value)))


def _find(wrapping: Wrapping) -> None:
    words, start = wrapping.command.words, 0
    found = found_by(wrapping.command) if not set(_FIND_ACTIONS).isdisjoint(words) else []
    for at, word in enumerate([*words, ";"]):
        if not start and word in _FIND_ACTIONS:
            start = at + 1
        elif start and (word == ";" or (word == "+" and words[at - 1] == "{}")):
            _with_inputs(wrapping)
            mark = len(wrapping.shell.changes)
            if words[start - 1].endswith("dir"):
                wrapping.shell.assign("PWD", [UNKNOWN])
            _run_each(wrapping, words[start:at], "{}", found)
            wrapping.shell.undo(mark)
            start = 0


def _fd(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    start = next((at + 1 for at, word in enumerate(words) if word in _FD_ACTIONS), len(words))
    if inner := words[start:]:
        _with_inputs(wrapping)
        _run_each(wrapping, inner if "{}" in " ".join(inner) else [*inner, "{}"], "{}", [UNKNOWN])


FOLLOWERS = {"xargs": _xargs, "parallel": _parallel, "find": _find, "fd": _fd}
