"""A cmdlet, which answers to more than one spelling."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.pattern import CommandPattern, Flag, Reading, in_lower_case
from hookkit.inspect.commands.place import Place
from hookkit.inspect.commands.windows_programs import WindowsProgram
from hookkit.inspect.programs.cmdlets import Argument, Signature
from hookkit.inspect.programs.options import ParsedArguments
from hookkit.inspect.programs.program import cmdlet_key


class Cmdlet(WindowsProgram):
    """It has its full name, and its parameters have theirs. What it takes by position is an operand too.

    With `-WhatIf` it `is_dry`: it has no twin, and touches no file.
    """

    def __init__(self, line: Line, signature: Signature, bound: dict[str, list[str]], place: Place) -> None:
        operands = [word for name in (*signature.positional, "") for word in bound.get(name, ())]
        Command.__init__(self, line, [], place)
        self.words = [signature.names[0], *operands]
        self.name = signature.names[0]
        self.is_dry = signature.is_known and "WhatIf" in bound
        self._has_switches = False
        self.signature, self.bound = signature, bound
        self._arguments = arguments = ParsedArguments("", [])
        arguments.key = cmdlet_key(self.name)
        arguments.operands, arguments.positions = operands, list(range(1, len(self.words)))
        for name, values in bound.items():
            if name and name not in signature.positional:
                self.words += ["-" + name, *values]
        for name in filter(None, bound):
            given: list[str | None] = [*bound[name]]
            arguments.flags += [("-" + name, value, "", len(self.words) - 1) for value in given or [None]]
            arguments.names.add("-" + name)
        self.twin = Command(line, self._twin_words(), place)
        self.aliases = tuple(name.lower() for name in signature.names)
        self._bare_words = self.bare_words | self.twin.bare_words

    def _twin_words(self) -> list[str]:
        program, *template = (not self.is_dry and self.signature.twin) or [":"]
        words = [program]
        for item in template:
            name, _, flag = item.partition(":")
            values = self.bound.get(name, [])
            if item[0] == "-" or (name in self.bound and not self.signature.kinds[name]):
                words.append(flag or item)
            elif flag:
                words += [
                    word for value in values for word in (flag, value.upper() if flag == "-X" else value)
                ]
            else:
                is_path = self.signature.kinds[name] != "="
                files = [value for value in values if not is_path or windows_paths.is_file(value)]
                words += ["./" + value if is_path and value[0] == "-" else value for value in files]
        if program == "ls" and "Path" not in self.bound:
            words.append(".")
        if program in self.signature.names:  # Outside Windows `rm -rf` is the program itself.
            words[1:1] = ["-" + name for name in self.bound if name and name not in self.signature.kinds]
        return words

    def other_files(self) -> list[tuple[str, bool]]:
        """Those that its twin does not name."""
        kinds = {} if self.signature.twin or self.is_dry else self.signature.kinds
        named = [(name, kind) for name, kind in kinds.items() if kind in ("<", ">")]
        found = [(word, kind == ">") for name, kind in named for word in self.bound.get(name, ())]
        if not self.signature.is_known:
            words = (windows_paths.path(word, self.line.home) for word in self.words[1:])
            found = [(word, False) for word in words if "." in word or "/" in word]
        return [file for file in found if windows_paths.is_file(file[0])]

    def guess_values(self, arguments: list[Argument]) -> None:
        """The word after an unlisted parameter counts both as its value and as an operand."""
        own = self.arguments
        guessed: set[str] = set()
        for (flag, attached), (following, values) in zip(arguments, arguments[1:]):
            name = self.signature.parameter(flag)
            if flag and attached is None and not following and name not in self.signature.kinds:
                own.flags += [("-" + name, value, "", len(self.words) - 1) for value in values or ()]
                guessed.update(values or ())
        own.doubtful = {at for word, at in zip(own.operands, own.positions) if word in guessed}

    def readings(self, pattern: CommandPattern, is_strict: bool) -> list[Reading]:
        programs, flags, operands, leading = self._renamed(pattern)
        if not any(wildcard.matches(name, self.name or "") for name, _ in programs):
            return [] if is_strict else [(pattern, self._twin())]
        if not any(isinstance(name, str) and name.lower() in self.aliases for name, _ in pattern[0]):
            # With a wildcard for the program, `-n` is no short form of this cmdlet's `-Name`.
            flags = tuple(tuple(flag for flag in choices if not _is_letter(flag)) for choices in flags)
        own = tuple(self._own_flags(choices, is_strict) for choices in flags)
        if is_strict:
            return [((programs, own, operands, leading), self)]
        respelt = tuple(choices and self._in_any_case(choices) for choices in operands)
        return [((programs, own, respelt, leading), self), (pattern, self._twin())]

    def _own_flags(self, choices: tuple[Flag, ...], is_strict: bool) -> tuple[Flag, ...]:
        fitting = [
            (given, values)
            for name, values in choices
            for given in (self.arguments.names if not isinstance(name, str) else ())
            if wildcard.matches(in_lower_case(name), given.lower())
        ]
        return tuple(self._own_flag(flag, is_strict) for flag in (*choices, *fitting))

    def _own_flag(self, flag: Flag, is_strict: bool) -> Flag:
        name, values = flag
        if isinstance(name, str):
            name = "-" + self.signature.parameter(name)
            if not is_strict and name[1:] not in self.signature.kinds and name not in self.arguments.names:
                shortened = (name[:end] for end in range(len(name), 1, -1))
                name = next((short for short in shortened if short in self.arguments.names), name)
        return name, values if is_strict else self._in_any_case(values)


def _is_letter(flag: Flag) -> bool:
    return isinstance(flag[0], str) and len(flag[0]) == 2
