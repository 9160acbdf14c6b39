"""Puts a command's words to one usage. The usage, and no table of programs, says how each is read."""

from __future__ import annotations

import marshal

from hookkit.inspect import wildcard
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.programs import sed_scripts
from hookkit.inspect.wildcard import Wildcard
from hookkit.system import regex

# A line for each flag, with what follows its name: "", "?", "==" or "=CHOICES". Text is quickest to load.
# Then those with a wildcard, and whether letters may be run together.
Flags = tuple[str, tuple[tuple[str, Wildcard, str], ...], bool]
# An operand's choices, "?" or "*" if it may be left out or repeated, and the flags that may come before it.
Step = tuple[str, str, Flags]
# The operands, the flags that may be anywhere after the subcommands, and the flags that are required.
Form = tuple[tuple[Step, ...], Flags, tuple[tuple[str, ...], ...]]

SEARCHES = ("tree", "visible", "tracked", "revision")
_READS = ("file", "glob", "folder", *SEARCHES)
KINDS = ("text", "any", "number", "sed", "command", *_READS)
_NO_FLAGS: Flags = ("", (), False)


class Loose(str):
    """It may turn out to be no word or many, in any order, so it fits only where that moves no other."""


class Found(Loose):
    """Stands for the files that are handed on: those below this folder, of which `names` picks some."""

    kind = "tree"
    names: tuple[str, ...] = ()


class Name(Loose):
    """A word in which a part that is known only at run time, and is sure to be a mere name, is filled in."""


class Reading:
    """`reads` are the words that name files, each with its kind, and `runs` the commands in the words."""

    def __init__(self, form: Form, kinds: dict[str, bytes], words: list[str]) -> None:
        self._steps, self._last_flags, self._required = form
        self._kinds = kinds
        self._pending = words[:0:-1]
        self._step = 0
        self._is_repeating = False
        self._has_flags = True
        self._seen: set[str] = set()
        self._subcommands = 0
        for number, (choices, count, _) in enumerate(self._steps, 1):
            if not count and "<" not in choices:
                self._subcommands = number
        self.reads: list[tuple[str, str]] = []
        self.runs: list[str] = []

    def fits(self) -> bool:
        while self._pending:
            word = self._pending.pop()
            is_flag = self._has_flags and word.startswith("-") and word != "-"
            if not (self._flag(word) if is_flag else self._operand(word)):
                return False
        for choices, count, _ in self._steps[self._step :]:
            if not count:
                return False
            if count == "*" and not self._is_repeating and choices[1:-1] in SEARCHES:
                self.reads.append((choices[1:-1], ""))  # With no operand it searches where it is.
        return all(not self._seen.isdisjoint(names) for names in self._required)

    def _operand(self, word: str) -> bool:
        while self._step < len(self._steps):
            choices, count, _ = self._steps[self._step]
            is_loose = UNKNOWN in word or isinstance(word, Loose)
            if (count == "*" or not is_loose) and self._is_one_of(choices, word):
                self._is_repeating = count == "*"
                self._step += not self._is_repeating
                if choices == "<command>":
                    self._pending.clear()
                return True
            if not count or (count == "?" and "<" in choices):
                break  # The program would take the word for this operand all the same.
            self._step += 1
            self._is_repeating = False
        return False

    def _places(self) -> tuple[Flags, Flags]:
        is_before = self._step < len(self._steps) and not self._is_repeating
        return (
            self._steps[self._step][2] if is_before else _NO_FLAGS,
            self._last_flags if self._step >= self._subcommands else _NO_FLAGS,
        )

    def _listed(self, name: str) -> str | None:
        """What follows the flag in the usage, or None if it may not stand here."""
        for exact, wild, _ in self._places():
            at = exact.find(f"\n{name} ") if name.split() == [name] else -1
            if at >= 0:
                self._seen.add(name)
                return exact[at + len(name) + 2 : exact.index("\n", at + 1)]
            for written, pattern, value in wild:
                if wildcard.matches(pattern, name):
                    self._seen.add(written)
                    return value
        return None

    def _flag(self, word: str) -> bool:
        if UNKNOWN in word:
            return self._listed("-" + UNKNOWN) == "?"  # Only `-*?` admits whatever it may be.
        name, equals, attached = word.partition("=")
        if isinstance(word, Name):
            return len(name) > 2 and self._listed(name) in ("?", "=<text>")
        if (value := self._listed(name)) is not None and (len(name) > 2 or not equals):
            self._has_flags = word != "--"
            return self._value(value, attached if equals else None)
        if word[1:].isdecimal() and self._listed("-<number>") is not None:
            return True
        if word.startswith("--") or not all(flags[2] for flags in self._places() if flags[0]):
            return False
        for end in range(2, len(word) + 1):
            value = self._listed("-" + word[end - 1]) if word[end - 1] != "-" else None
            if value is None:
                return False
            if value:  # Some programs drop the `=` of `-f=a`, and some keep it.
                is_clear = value in ("?", "=<text>") or not word.startswith("=", end)
                return is_clear and self._value(value, word[end:] or None)
        return True

    def _value(self, wanted: str, attached: str | None) -> bool:
        if wanted in ("", "?"):
            return attached is None or bool(wanted)
        if attached is not None:
            return wanted != "==" and self._is_one_of(wanted[1:], attached)
        if wanted == "==":
            return self._value("=<text>", None) and self._value("=<text>", None)
        if not self._pending or isinstance(word := self._pending.pop(), Loose):
            return False
        # Should the program not take it for a value after all, it must not be a flag.
        if wanted == "=<text>" and word.startswith("-") and word[1:2].strip("0123456789"):
            return False
        return self._is_one_of(wanted[1:], word) and (wanted != "=<command>" or self._skip_command(word))

    def _skip_command(self, last: str) -> bool:
        """As `find -exec` ends one."""
        while self._pending:
            word = self._pending.pop()
            if word == ";" or (word, last) == ("+", "{}"):
                return True
            if word == "+" or UNKNOWN in word:
                break
            last = word
        return False

    def _is_one_of(self, choices: str, word: str) -> bool:
        if UNKNOWN in word:
            return choices == "<any>"
        if isinstance(word, Found) and choices not in ("<any>", "<file>", "<tree>", "<visible>"):
            return False
        if isinstance(word, Name) and choices not in ("<any>", "<text>", "<revision>"):
            return False
        for choice in choices.split("|"):
            if choice.startswith("<"):
                if all(self._is_kind(kind, word) for kind in choice[1:-1].split("><")):
                    return True
            elif choice == word or ("*" in choice and wildcard.matches(wildcard.parse(choice), word)):
                return True
        return False

    def _is_kind(self, kind: str, word: str) -> bool:
        if kind in _READS:
            self.reads.append((kind, word))
        elif kind == "command":
            self.runs.append(word)
        elif kind == "number":
            return word.replace(".", "", 1).isdecimal()
        elif kind == "sed":
            return sed_scripts.is_plain(word)
        elif kind in self._kinds:
            return regex.thaw(marshal.loads(self._kinds[kind])).fullmatch(word) is not None
        return True
