"""A program as Windows starts it, from any shell."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.pattern import (
    CommandPattern,
    Flag,
    Operand,
    Reading,
    Respelt,
    fits,
    in_lower_case,
)
from hookkit.inspect.commands.place import UNKNOWN, Place
from hookkit.inspect.programs import table
from hookkit.inspect.wildcard import Wildcard
from hookkit.system.windows.spelling import PROGRAM_ENDINGS

_MOST_RESPELT = 64


class WindowsProgram(Respelt):
    """Its name is in lower case, and has no `.exe`. Its twin has the words as paths, and `/x` as `-x`."""

    def __init__(self, line: Line, words: list[str], place: Place) -> None:
        as_paths = [windows_paths.path(word, line.home) for word in words]
        super().__init__(line, as_paths[:1] + words[1:], place)
        written = "".join(as_paths[:1]).rpartition("/")[2].lower()
        if UNKNOWN not in written:
            self.name = written[:-4] if written.endswith(PROGRAM_ENDINGS) else written
            self.aliases = (self.name, self.name + ".exe", written) if written else ()
        self._has_switches = table.program(self.name or "").has("windows")
        if self._has_switches:
            as_paths[1:] = [_as_flag(word) or path for word, path in zip(words[1:], as_paths[1:])]
        self.twin = Command(line, as_paths, place)
        self.twin.name = self.name

    @property
    def base(self) -> Place:
        return self.twin.base if self.twin else self.place

    def readings(self, pattern: CommandPattern, is_strict: bool) -> list[Reading]:
        renamed, twin = self._renamed(pattern), self._twin()
        if self._has_switches:
            return [(self._with_switches(renamed, is_strict), twin)]
        # Only as a path is `build\..\src` seen to leave `build`.
        return [(renamed, twin)] if is_strict else [(renamed, self), (renamed, twin)]

    def _twin(self) -> Command:
        """It is told here what the shell has told the command since the two were made."""
        twin = self.twin or self
        twin.plain, twin.wrapper = self.plain, self.wrapper
        twin.stdin, twin.redirections = self.stdin, self.redirections
        if "-s" in self.arguments.names and self.arguments.program.has("shell"):  # It is fed its script.
            twin.arguments.names.add("-s")
        return twin

    def _renamed(self, pattern: CommandPattern) -> CommandPattern:
        programs = tuple((self._own_name(name), path) for name, path in pattern[0])
        return programs, pattern[1], pattern[2], pattern[3]

    def _own_name(self, name: Wildcard) -> Wildcard:
        own = self.name or ""
        if wildcard.matches(name, own):
            return name
        if isinstance(name, str):
            return own if name.lower() in self.aliases else name
        # A wildcard goes by the name as it is written, and not by a cmdlet's aliases.
        texts = (own.lower(), *(alias for alias in self.aliases[-1:] if alias.endswith(PROGRAM_ENDINGS)))
        return own if any(wildcard.matches(in_lower_case(name), text) for text in texts) else name

    def _with_switches(self, pattern: CommandPattern, is_strict: bool) -> CommandPattern:
        """In the pattern too, `/x` is a flag, which may stand anywhere."""
        programs, flags, written, leading = pattern
        flags = tuple(tuple((in_lower_case(name), values) for name, values in one) for one in flags)
        operands: list[Operand] = []
        for choices in written:
            names = [_as_flag(choice) if isinstance(choice, str) else "" for choice in choices or ()]
            if names and all(names):
                flags += (tuple(map(self._flag, names)),)
            elif choices or operands[-1:] != [None]:
                operands.append(choices if is_strict else choices and self._in_any_case(choices))
        if len(operands) > 1 and operands[-1] is None:
            operands.pop()
        return programs, flags, tuple(operands), leading

    def _flag(self, text: str) -> Flag:
        name, equals, value = text.partition("=")
        return name, (value,) if equals else ()

    def _in_any_case(self, choices: tuple[Wildcard, ...]) -> tuple[Wildcard, ...]:
        folded = tuple(map(in_lower_case, choices))
        words = dict.fromkeys([*self.words[1:], *(self.twin or self).words[1:]])
        others = [word for word in words if fits(folded, word.lower()) and not fits(choices, word)]
        return (*choices, *others[:_MOST_RESPELT])


def _as_flag(word: str) -> str:
    """`/MIR`, `-MIR` or Git Bash's `//MIR` as `-mir`, and `/R:3` as `-r=3`. Empty for any other word."""
    name, colon, value = word.lstrip("/-").partition(":")
    if word[:1] not in ("/", "-") or not (name.replace("-", "").isalnum() or name == "?"):
        return ""
    return ("--" if word.startswith("--") else "-") + name.lower() + ("=" + value if colon else "")
