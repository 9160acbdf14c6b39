"""The strict match that `allow` needs. Whatever is in doubt does not match."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands import interpreters
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.pattern import (
    CommandPattern,
    Respelt,
    fits,
    has_flag,
    has_program,
    letters,
    spellings,
)
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.programs import risks, sed_scripts, table
from hookkit.inspect.wildcard import Wildcard

# A program that is asked about itself has no use for operands.
_ABOUT = ("--version", "--help", "-version", "-help")


def allows(pattern: CommandPattern, command: Command) -> bool:
    if isinstance(command, Respelt):
        return any(_allows(*reading) for reading in command.readings(pattern, is_strict=True))
    return _allows(pattern, command)


def _allows(pattern: CommandPattern, command: Command) -> bool:
    if not command.name or not command.plain or any(UNKNOWN in word for word in command.words):
        return False
    if not _names_the_risks(pattern, command):
        return False
    if _last_named(pattern, command) is not None:
        return _admits_operands(pattern, command)
    # "uv run pytest" names the command that it wraps, and so allows it. "uv run" does not.
    offset = 0
    while command.wrapper:
        command, start = command.wrapper
        offset += start
        if command.plain and (_last_named(pattern, command, start) or 0) >= offset:
            return True
    return False


def is_exactly(text: str, command: Command) -> bool:
    """Whether `command` is `text` and nothing more, or is what a wrapper that is `text` runs."""
    candidate: Command | None = command
    while candidate:
        if candidate.name and not _is_given_input(candidate) and _is_spelt(text, candidate):
            return True
        candidate = candidate.wrapper[0] if candidate.wrapper else None
    return False


def _is_spelt(text: str, command: Command) -> bool:
    if command.span[0] and command.text == text:
        return True
    has_glob = any(isinstance(word, Glob) for word in command.words)
    return command.plain and not has_glob and command.words == text.split()


def _is_given_input(command: Command) -> bool:
    """Whether it reads a file or a heredoc, or is piped its script."""
    if command.reads_a_file():
        return True
    if isinstance(command.stdin, str) and command.stdin != UNKNOWN:
        return True
    return command.stdin is not None and interpreters.is_fed(command)


def _own_end(command: Command) -> int:
    """Where the command that it wraps starts, which is judged on its own. If there is none, its end."""
    return command.line.once("wrapped at", _wrapped_at, command.line).get(command, len(command.words))


def _wrapped_at(line: Line) -> dict[Command, int]:
    return dict(inner.wrapper for inner in line.commands if inner.wrapper)


def _names_the_risks(pattern: CommandPattern, command: Command) -> bool:
    arguments = command.arguments
    if risks.rated(arguments).has("overrides"):
        named = tuple(choice for choices in pattern[2] for choice in choices or ())
        if not all(fits(named, word) for word in arguments.operands if "=" in word):
            return False
    found = risks.risky_flags(arguments, command.words, _own_end(command))
    return all(_names_flag(pattern, *flag) for flag in found)


def _admits_operands(pattern: CommandPattern, command: Command) -> bool:
    """An interpreter's flags count only before its script. Flags alone admit no subcommand or script."""
    _, flags, operands, leading = pattern
    if not leading:
        return True
    arguments, words = command.arguments, command.words
    values = set()  # The positions of words that a flag of the pattern takes, though no table says so.
    for name, value, kind, at in arguments.flags:
        stands_alone = not kind and words[at] == name
        if stands_alone and _has_value(pattern, name) and _names_flag(pattern, name, value, name):
            values.add(at + 1)
    end = _own_end(command)
    extra = [at for at in arguments.positions if at < end and at not in values]
    code_flags = arguments.program.listed("code")
    if code_flags or arguments.program.has("shell"):
        script_at = extra[0] if extra else end
        own = [(name, value, words[at]) for name, value, _, at in arguments.flags if at < script_at]
        for choices in flags[:leading]:
            if not any(_names_flag((pattern[0], (choices,), (), 0), *flag) for flag in own):
                return False
        code = [flag for flag in own if flag[0] in (code_flags or ("-c",))]
        if code:
            return all(_names_flag(pattern, *flag) for flag in code)
        return bool(operands) or not (extra or _is_given_input(command) or command.stdin)
    if operands:
        return True
    if all(name in _ABOUT for choices in flags for name, _ in choices):
        return not arguments.operands
    if arguments.key in ("sed", "gsed"):
        return sed_scripts.only_prints(arguments)
    return not extra or risks.rated(arguments).has("data")


def _last_named(pattern: CommandPattern, command: Command, wrapped_at: int = 0) -> int | None:
    """The position of the last word that the pattern names, or None if it does not match."""
    if not _is_the_program(pattern, command):
        return None
    arguments = command.arguments
    if not all(any(has_flag(flag, arguments) for flag in choices) for choices in pattern[1]):
        return None
    positions = _operand_positions(pattern, command)
    if positions is None:
        return None
    subcommand_at = max(_subcommand_position(pattern, command, positions), wrapped_at)
    last = last_operand = max(positions, default=0)
    for name, value, kind, at in arguments.flags:
        if arguments.key == "python" and name == "-m" and not kind:
            continue  # The module's own flag.
        verdict = _names_flag(pattern, name, value, command.words[at])
        shifts_operands = at + 1 in arguments.doubtful and at + 1 in arguments.positions and at < last_operand
        if verdict is False or (verdict is None and (at < subcommand_at or shifts_operands)):
            return None
        if verdict and kind and (name, arguments.key) == ("-m", "python") and _has_value(pattern, name):
            last = max(last, at + (command.words[at] == name))
    return last


def _is_the_program(pattern: CommandPattern, command: Command) -> bool:
    word = command.words[0]
    if isinstance(word, Glob) and word != "[":
        return False
    programs = tuple(program for program in pattern[0] if program[1] is not None or "/" not in word)
    if table.program(command.name or "").has("privileged"):
        programs = tuple(program for program in programs if isinstance(program[0], str))
    return has_program((programs, (), (), 0), command)


def _operand_positions(pattern: CommandPattern, command: Command) -> list[int] | None:
    """The positions of the operands that the pattern's own match, taking the earliest after each `**`."""
    arguments, positions = command.arguments, []
    remaining = zip(arguments.operands, arguments.positions)
    may_skip = False
    for choices in pattern[2]:
        if choices is None:
            may_skip = True
            continue
        for word, position in remaining:
            if _is_operand(choices, word, command.line.home):
                positions.append(position)
                break
            if not may_skip:
                return None
        else:
            return None
        may_skip = False
    return positions


def _is_operand(choices: tuple[Wildcard, ...], word: str, home: str) -> bool:
    if "/../" in f"/{word}/":  # `build/*` does not mean `build/../src`.
        choices = tuple(
            choice for choice in choices if choice == word or not wildcard.longest_literal(choice)
        )
    return any(fits(choices, text) for text in spellings(word, home))


def _subcommand_position(pattern: CommandPattern, command: Command, positions: list[int]) -> int:
    """Options before it must be named. In an unknown program, any plain word may be a subcommand."""
    arguments = command.arguments
    if arguments.subcommand_at or arguments.program.has("all"):
        return max([arguments.subcommand_at, *arguments.positions[: arguments.levels]])
    first = pattern[2][0] if pattern[2] else None
    return positions[0] if first and any(isinstance(choice, str) for choice in first) else 0


def _has_value(pattern: CommandPattern, name: str) -> bool:
    return any(wanted == name and values for choices in pattern[1] for wanted, values in choices)


def _names_flag(pattern: CommandPattern, name: str, value: str | None, word: str) -> bool | None:
    """True if the pattern names this flag, False if only with other values, None if not at all."""
    verdict = None
    for choices in pattern[1]:
        for wanted, values in choices:
            if wildcard.matches(wanted, name) or (wanted == word and name in letters(word)):
                if not values or (value is not None and fits(values, value)):
                    return True
                verdict = False
    return verdict
