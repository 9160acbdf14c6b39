"""The fallback for what cannot be read: whether a pattern's words appear in the line."""

from __future__ import annotations

from collections.abc import Iterable

from hookkit.inspect import wildcard
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.pattern import (
    STDIN,
    CommandPattern,
    Flag,
    fits,
    letters,
    other_than,
    spellings,
)
from hookkit.inspect.programs import table
from hookkit.inspect.wildcard import Wildcard

_SEPARATORS = "\"'`;&|()<>{},=\0"


def words_of(text: str) -> list[str]:
    text = text.replace("${HOME}", "~").replace("$HOME", "~").replace("\\\n", "").replace(":-", " ")
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    return text.split()


def appear(pattern: CommandPattern, command: Command) -> bool:
    return command.line.once(("appear", pattern), _appear, pattern, command.line)


def _appear(pattern: CommandPattern, line: Line) -> bool:
    programs, flags, operands, _ = pattern
    names = tuple(name for name, _ in programs)
    counts = line.once("counts", _count_words, line.text)
    if not any(fits(names, name) for name in _program_names(counts)):
        return False
    judged = [command for command in line.commands if command.name and fits(names, command.name)]
    words = _unexplained(line, dict(counts), judged)
    is_shell = any(table.program(name).has("shell") for name in names if isinstance(name, str))
    if is_shell and sum(count for word, count in counts.items() if fits(names, word)) > len(judged):
        words.add("-s")  # One that was not read may be fed its script, and then has this flag.
    if operands == STDIN and any(_may_be_fed(command, names) for command in line.commands):
        words.add("-")
    texts = {text for word in words for text in spellings(word, line.home)}
    return all(any(_has_flag(flag, words) for flag in choices) for choices in flags) and all(
        any(fits(choices, text) for text in texts) for choices in operands if choices
    )


def _may_be_fed(command: Command, names: tuple[Wildcard, ...]) -> bool:
    """Whether it may be an interpreter with no script of its own: `$PYTHON`, `$SUDO python3`."""
    if command.name is not None or not command.readable:
        return False
    if len(command.words) > 1:
        return fits(names, command.words[-1])
    return fits(names, command.text.strip('"${}').lower())


def _count_words(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word in words_of(text):
        counts[word] = counts.get(word, 0) + 1
    return counts


def _program_names(words: Iterable[str]) -> set[str]:
    """Each word as a program's name might be: `/usr/bin/git`, `$GIT`, `C:\\Git\\git.exe`."""
    names = {word.replace("\\", "/").rpartition("/")[2].lstrip("$") for word in words}
    return names | {name.lower().removesuffix(".exe") for name in names}


def _unexplained(line: Line, counts: dict[str, int], judged: list[Command]) -> set[str]:
    """The line's words, less those of the `judged` commands, which were read and are matched exactly."""
    for command in {command.span: command for command in judged}.values():
        for word in words_of(" ".join(command.words[1:])):
            counts[word] = counts.get(word, 0) - 1
    nameless = (" ".join(command.words) for command in line.commands if command.name is None)
    return {word for word, count in counts.items() if count > 0}.union(*map(words_of, nameless))


def _has_flag(flag: Flag, words: set[str]) -> bool:
    name, values = (other_than(flag), ()) if other_than(flag) else flag
    if values and not any(fits(values, text) for word in words for text in (word, word[2:], word + "=")):
        return False
    if any(wildcard.matches(name, word) for word in words):
        return True
    given = {letter for word in words if word.startswith("-") for letter in letters(word[:64])}
    return isinstance(name, str) and given.issuperset(letters(name))
