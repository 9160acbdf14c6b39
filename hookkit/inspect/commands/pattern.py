"""Matches command patterns. `pattern_text` reads them, `approval` and `guesses` have the rarer meanings."""

from __future__ import annotations

from typing import Optional

from hookkit.inspect import wildcard
from hookkit.inspect.commands import interpreters, locating
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.programs.options import ParsedArguments
from hookkit.inspect.wildcard import Wildcard

# A base name, and the whole path if one is given.
ProgramPattern = tuple[Wildcard, Optional[Wildcard]]
# A name, and the values of which it must have one, if any.
Flag = tuple[Wildcard, tuple[Wildcard, ...]]
# None for `**`.
Operand = Optional[tuple[Wildcard, ...]]
# The programs, the flags, the operands, and how many of the flags are written before any operand.
# Each word is a tuple of its alternatives.
CommandPattern = tuple[tuple[ProgramPattern, ...], tuple[tuple[Flag, ...], ...], tuple[Operand, ...], int]

# The operands of `python -`.
STDIN = (("-",),)

Reading = tuple[CommandPattern, Command]


class Respelt(Command):
    """A command that has more than one spelling."""

    def readings(self, pattern: CommandPattern, is_strict: bool) -> list[Reading]:
        """`pattern` holds for it if one of these pairs matches. `is_strict` is for `allow`."""
        raise NotImplementedError


def escape(value: str) -> str:
    """`value` as literal text in a pattern, in quotes or out of them."""
    escaped = [
        character if character.isalnum() or character in "/-._" else "\\" + character for character in value
    ]
    return "".join(escaped) or "\\\0"


def programs(pattern: CommandPattern) -> tuple[str, ...] | None:
    """In lower case."""
    names = tuple(name.lower() for name, _ in pattern[0] if isinstance(name, str))
    return names if len(names) == len(pattern[0]) else None


def matches(pattern: CommandPattern, command: Command) -> bool:
    if isinstance(command, Respelt):
        return any(_matches(*reading) for reading in command.readings(pattern, is_strict=False))
    return _matches(pattern, command)


def _matches(pattern: CommandPattern, command: Command) -> bool:
    if not command.name or not has_program(pattern, command):
        return False
    _, flags, operands, _ = pattern
    if not (flags or operands):
        return True
    # Most patterns fail here, before the command's options have to be read.
    wanted = command.line.once(id(pattern), subcommands, pattern)
    if wanted and command.bare_words.isdisjoint(wanted):
        return False
    arguments = command.arguments
    for choices in flags:
        for flag in choices:
            if has_flag(flag, arguments):
                break
        else:
            return False
    if operands == STDIN and arguments.program.has("code"):
        return interpreters.is_fed(command)
    return operands == (None,) or _has_operands(operands, command)


def subcommands(pattern: CommandPattern) -> tuple[Wildcard, ...]:
    """The plain words of which the first operand must be one. None if it may be anything else."""
    choices = (pattern[2] and pattern[2][0]) or ()
    is_plain = all(isinstance(choice, str) and (choice[:1] + choice[-1:]).isalnum() for choice in choices)
    return choices if is_plain else ()


def has_program(pattern: CommandPattern, command: Command) -> bool:
    for name, path in pattern[0]:
        is_named = wildcard.matches(name, command.name or "")
        if command.aliases and not command.twin:  # It is in a bash line on Windows.
            folded = in_lower_case(name)
            is_named = folded in command.aliases or wildcard.matches(folded, command.name or "")
        if is_named and (path is None or locating.is_program(command, path)):
            return True
    return False


def has_flag(flag: Flag, arguments: ParsedArguments) -> bool:
    name, values = flag
    if isinstance(name, str) and not values:
        return name in arguments.names or arguments.names.issuperset(letters(name))
    if negated := other_than(flag):
        own = (value for given, value, _, _ in arguments.flags if given == negated)
        return any(value is not None and not fits(values, value) for value in own)
    for given, value, _, at in arguments.flags:
        if not wildcard.matches(name, given):
            continue
        if not values or (value is not None and fits(values, value)):
            return True
        # Git ignores case in the names of its settings.
        is_setting = given in ("-c", "--config-env") and at < arguments.subcommand_at
        if value and is_setting and arguments.key.partition(" ")[0] == "git":
            setting, equals, rest = value.partition("=")
            if fits(tuple(map(in_lower_case, values)), setting.lower() + equals + rest):
                return True
    return False


def other_than(flag: Flag) -> str:
    """The name in `--name!=VALUE`, which asks for some other value. Empty for any other flag."""
    name, values = flag
    return name[:-1] if values and isinstance(name, str) and name.endswith("!") else ""


def in_lower_case(choice: Wildcard) -> Wildcard:
    if isinstance(choice, str):
        return choice.lower()
    return tuple((length, tuple((at, text.lower()) for at, text in pieces)) for length, pieces in choice)


def letters(flag: str) -> list[str]:
    """`-rf` as `-r` and `-f`. A long flag stays whole."""
    return [flag] if flag.startswith("--") else ["-" + letter for letter in flag[1:]]


def fits(choices: tuple[Wildcard, ...], text: str) -> bool:
    return any(wildcard.matches(choice, text) for choice in choices)


def spellings(word: str, home: str) -> list[str]:
    """`word`, and `word` without a trailing slash and with `~` for the home folder."""
    found = [word, word.rstrip("/") or word[:1]]
    if (word + "/").startswith(home + "/"):
        found.append("~" + found[1][len(home) :])
    return found


def _is_operand(choices: tuple[Wildcard, ...], word: str, command: Command) -> bool:
    if word in choices and word[:1] != "~":
        return True
    written = spellings(word, command.line.home)
    if word.startswith("./"):
        written.append(word[2:].rstrip("/"))
    for choice in choices:
        if not isinstance(choice, str):
            if any(wildcard.matches(choice, text) for text in written):
                return True
        elif choice.startswith(("/", "~/")) or choice == "~":
            if locating.names_path(command, word, choice):
                return True
        elif choice in written:
            return True
    return False


def _has_operands(wanted: tuple[Operand, ...], command: Command) -> bool:
    """Tracks how many of `wanted` may have been met so far, so it never backtracks."""
    arguments = command.arguments
    counts = {0}
    for word, position in zip(arguments.operands, arguments.positions):
        if not counts or len(wanted) in counts:
            break
        # Before the subcommand, an unknown word may be an option or nothing at all.
        is_optional = position in arguments.doubtful or (word == UNKNOWN and counts == {0})
        reached = set(counts) if is_optional else set()
        for count in counts:
            if wanted[count] is None:
                reached.add(count)
                count += 1
            if _is_operand(wanted[count] or (), word, command):
                reached.add(count + 1)
        counts = reached
    return len(wanted) in counts
