"""Reads the text of a command pattern."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands.pattern import CommandPattern, Flag, Operand, ProgramPattern
from hookkit.inspect.programs import cmdlets, table
from hookkit.inspect.wildcard import Wildcard

_SPECIAL = frozenset("\\'\"$")
_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<")


def parse(text: str) -> CommandPattern:
    """Raises ValueError with a message for the rule's author."""
    words = _words(text)
    if not words:
        raise ValueError('a command pattern starts with a program, as in "git push"')
    programs = tuple(map(_program, words[0]))
    flags: list[tuple[Flag, ...]] = []
    operands: list[Operand] = []
    key, pending = table.family(words[0][0].rpartition("/")[2]), words[:0:-1]
    has_options, leading = True, 0
    while pending:
        choices = pending.pop()
        if has_options and _is_flag(choices[0]):
            has_next_value = pending and not _is_flag(pending[-1][0]) and pending[-1] != ["**"]
            if has_next_value and _takes_value(key, choices):
                first, *others = pending.pop()
                choices = [*choices[:-1], f"{choices[-1]}={first}", *others]
            flags.append(_flags(choices))
            leading += not operands
            has_options = choices != ["--"]
        elif choices != ["**"]:
            if has_options and any(map(_is_flag, choices)):
                raise _mixed(choices)
            operands.append(tuple(map(_operand, choices)))
            key = f"{key} {choices[0]}" if table.program(f"{key} {choices[0]}").has_options() else key
        elif operands[-1:] != [None]:
            operands.append(None)
    if len(operands) > 1 and operands[-1] is None:  # Alone, it tells `allow` that operands are meant.
        operands.pop()
    return programs, tuple(flags), tuple(operands), leading


def _words(text: str) -> list[list[str]]:
    """Each word's alternatives, as wildcard text."""
    words: list[list[str]] = []
    at = 0
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        start = at
        choices, at = _word(text, at)
        if text[start:at] in _OPERATORS:
            raise ValueError(
                f"`{text[start:at]}` has no place in a pattern, which is one command; use `piped_to` for a "
                "pipe, `writes` for a redirection, `a|b` for either word, or a list for several commands"
            )
        if len(choices) > 1 and "" in choices:
            raise ValueError(f"`{text[start:at]}` has an empty alternative; write `a|b` with no spaces")
        words.append(choices)
    return words


def _word(text: str, at: int) -> tuple[list[str], int]:
    plain = text[at:].split(None, 1)[0]
    if _SPECIAL.isdisjoint(plain):
        return plain.split("|"), at + len(plain)
    choices: list[list[str]] = [[]]
    quote = ""
    while at < len(text) and (quote or not text[at].isspace()):
        character = text[at]
        if character == "\\" and at + 1 < len(text):
            at += 1
            choices[-1].append(wildcard.escape(text[at]).replace("\0", ""))
        elif character == quote or (not quote and character in "'\""):
            quote = "" if quote else character
        elif character == "|":
            choices.append([])
        elif not choices[-1] and (home := _home_at(text, at)):
            choices[-1].append("~")
            at += len(home) - 1
        else:
            choices[-1].append(character)
        at += 1
    if quote:
        raise ValueError(f"the quote {quote} is never closed")
    return ["".join(choice) for choice in choices], at


def _home_at(text: str, at: int) -> str:
    if text.startswith("$HOME", at) and not text[at + 5 : at + 6].replace("_", "a").isalnum():
        return "$HOME"
    return "${HOME}" if text.startswith("${HOME}", at) else ""


def _program(text: str) -> ProgramPattern:
    name = text.rpartition("/")[2]
    if not name or _is_flag(text) or ("=" in text and text.partition("=")[0].isidentifier()):
        raise ValueError(f"`{text}` is not a program; a command pattern starts with one, or with `*` for any")
    if "/" not in text:
        return wildcard.parse(name), None
    path = text if text.startswith(("/", "~/", "./", "*")) else "./" + text
    return wildcard.parse(name), wildcard.parse(path)


def _is_flag(text: str) -> bool:
    return text.startswith("-") and text != "-"


def _takes_value(key: str, choices: list[str]) -> bool:
    rules = table.program(key).flags
    return all(
        rules.get(choice) in ("=", "<", ">", "@") or cmdlets.takes_value(key, choice) for choice in choices
    )


def _flags(choices: list[str]) -> tuple[Flag, ...]:
    """In `-X|--request=PUT|POST`, both names take both values."""
    groups: list[tuple[list[str], list[str]]] = []
    for choice in choices:
        if _is_flag(choice):
            if not groups or groups[-1][1]:
                groups.append(([], []))
            name, equals, value = choice.partition("=")
            groups[-1][0].append(name)
            groups[-1][1].extend([value] if equals else [])
        elif groups[-1][1]:
            groups[-1][1].append(choice)
        else:
            raise _mixed(choices)
    for names, _ in groups:
        if names[-1].endswith("!"):  # As in `-v|--volume!=./*`.
            names[:] = [name.removesuffix("!") + "!" for name in names]
    return tuple(
        (wildcard.parse(name), tuple(map(wildcard.parse, values)))
        for names, values in groups
        for name in names
    )


def _mixed(choices: list[str]) -> ValueError:
    return ValueError(f"`{'|'.join(choices)}` mixes flags and operands; write a list of two patterns")


def _operand(text: str) -> Wildcard:
    return wildcard.parse(text.rstrip("/") or text[:1])
