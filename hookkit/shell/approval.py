"""The strict match that `allow` needs. Whatever is in doubt does not match."""

from __future__ import annotations

from hookkit.lean import wildcard
from hookkit.shell import options
from hookkit.shell.command import UNKNOWN
from hookkit.shell.pattern import fits, has_flag, has_program, letters, spellings
from hookkit.shell.programs import WRAPPERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.lean.wildcard import Wildcard
    from hookkit.shell.command import Command
    from hookkit.shell.pattern import Pattern


def allows(pattern: Pattern, command: Command) -> bool:
    if not command.name or not command.plain or any(UNKNOWN in word for word in command.words):
        return False
    if _reach(pattern, command) is not None:
        return True
    # "uv run pytest" names the command that it wraps, and so allows it. "uv run" does not.
    offset = 0
    while command.wrapper:
        command, start = command.wrapper
        offset += start
        if command.plain and (_reach(pattern, command, start) or 0) >= offset:
            return True
    return False


def _reach(pattern: Pattern, command: Command, wrapped_at: int = 0) -> int | None:
    """The place of the last word that the pattern names, or None if it does not match."""
    if not _is_the_program(pattern, command):
        return None
    arguments = command.arguments
    if not all(any(has_flag(flag, arguments) for flag in choices) for choices in pattern[1]):
        return None
    places = _operand_places(pattern, command)
    if places is None:
        return None
    subcommand_at = max(_subcommand_place(pattern, command, places), wrapped_at)
    reach = max(places, default=0)
    for name, value, kind, at in arguments.flags:
        verdict = _names_flag(pattern, name, value, command.words[at])
        shifts_operands = (
            at + 1 in arguments.doubtful and at + 1 in arguments.places and at < max(places, default=0)
        )
        if verdict is False or (verdict is None and (at < subcommand_at or shifts_operands)):
            return None
        if verdict and kind and (name, arguments.key) == ("-m", "python") and _has_value(pattern, name):
            reach = max(reach, at + (command.words[at] == name))
    return reach


def _is_the_program(pattern: Pattern, command: Command) -> bool:
    word = command.words[0]
    if hasattr(word, "pattern") and word != "[":
        return False
    programs = tuple(program for program in pattern[0] if program[1] is not None or "/" not in word)
    if "privileged" in WRAPPERS.get(command.name or "", ""):
        programs = tuple(program for program in programs if isinstance(program[0], str))
    return has_program((programs, (), ()), command)


def _operand_places(pattern: Pattern, command: Command) -> list[int] | None:
    """The places of the operands that the pattern's own match, taking the earliest after each `**`."""
    arguments, places = command.arguments, []
    remaining = zip(arguments.operands, arguments.places)
    may_skip = False
    for choices in pattern[2]:
        if choices is None:
            may_skip = True
            continue
        for word, place in remaining:
            if _is_operand(choices, word, command.line.home):
                places.append(place)
                break
            if not may_skip:
                return None
        else:
            return None
        may_skip = False
    return places


def _is_operand(choices: tuple[Wildcard, ...], word: str, home: str) -> bool:
    if "/../" in f"/{word}/":  # `build/*` does not mean `build/../src`.
        choices = tuple(
            choice for choice in choices if choice == word or not wildcard.longest_literal(choice)
        )
    return any(fits(choices, text) for text in spellings(word, home))


def _subcommand_place(pattern: Pattern, command: Command, places: list[int]) -> int:
    """Options before this place must be named. In an unknown program, any plain word may be a subcommand."""
    arguments = command.arguments
    if arguments.subcommand_at or "all" in options.grammar(arguments.key):
        return max([arguments.subcommand_at, *arguments.places[: arguments.levels]])
    first = pattern[2][0] if pattern[2] else None
    return places[0] if first and any(isinstance(choice, str) for choice in first) else 0


def _has_value(pattern: Pattern, name: str) -> bool:
    return any(wanted == name and values for choices in pattern[1] for wanted, values in choices)


def _names_flag(pattern: Pattern, name: str, value: str | None, word: str) -> bool | None:
    """True if the pattern names this flag, False if only with other values, None if not at all."""
    verdict = None
    for choices in pattern[1]:
        for wanted, values in choices:
            if wildcard.matches(wanted, name) or (wanted == word and name in letters(word)):
                if not values or (value is not None and fits(values, value)):
                    return True
                verdict = False
    return verdict
