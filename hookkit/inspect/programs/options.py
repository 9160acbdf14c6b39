"""Sorts a command's words into flags, their values and operands, as its program would."""

from __future__ import annotations

from hookkit.inspect.programs import table
from hookkit.inspect.programs.program import Program


class ParsedArguments:
    """Positions count from the program's name, which is word 0."""

    def __init__(self, name: str, words: list[str]) -> None:
        # The program and those of its subcommands that the table knows, and how many these are.
        self.key = table.family(name)
        self.program = table.program(self.key)
        self.levels = 0
        # Name, value, kind of value and position. The kind is "" where the value is a guess or missing.
        self.flags: list[tuple[str, str | None, str, int]] = []
        self.operands: list[str] = []
        self.positions: list[int] = []
        # The positions of operands that may instead be the value of the flag before them.
        self.doubtful: set[int] = set()
        # The position of the last operand that is known to be a subcommand.
        self.subcommand_at = 0
        self._is_past_subcommands = False
        self._words = words
        self._grammar = self.program
        self._read()
        self.names = {flag[0] for flag in self.flags}
        if "-s" in self.names and self.program.has("shell"):
            self._leave_to_script("-s")  # In a pattern it asks whether the shell is fed its script.

    def _leave_to_script(self, name: str) -> None:
        first = min(at for given, _, _, at in self.flags if given == name)
        if any(at < first and word[:1] != "+" for word, at in zip(self.operands, self.positions)):
            self.names.remove(name)

    def has(self, *names: str) -> bool:
        return not self.names.isdisjoint(names)

    def file_row(self) -> Program:
        """A subcommand that says nothing of its files has its program's."""
        return self.program if self.program.lists_files() else table.program(self.key.partition(" ")[0])

    def given(self, *names: str) -> list[str]:
        """The values of these flags."""
        return [value for name, value, _, _ in self.flags if name in names and value is not None]

    def values(self, wanted: str) -> list[str]:
        return [value for _, value, kind, _ in self.flags if kind == wanted and value is not None]

    def _read(self) -> None:
        words, at, has_options = self._words, 1, True
        while at < len(words):
            word = words[at]
            if not has_options or word[:1] != "-" or word == "-":
                self._operand(word, at)
            elif word in ("--", "--end-of-options"):
                if word == "--" and at + 1 < len(words):  # As the last word it changes nothing.
                    self.flags.append((word, None, "", at))
                has_options = False
            elif word[1] == "-" or self._grammar.has("long"):
                at += self._long(word, at)
            else:
                at += self._letters(word, at)
            at += 1

    def _operand(self, word: str, at: int) -> None:
        rules = self._grammar
        self.operands.append(word)
        self.positions.append(at)
        if self._is_past_subcommands:
            return
        if not rules.has("all") and (word.startswith("+") or "=" in word):
            self.doubtful.add(at)  # An option in all but name: `cargo +nightly`, `make CC=gcc`.
        if rules.has("sub", "sub!"):
            self.subcommand_at = at
        key = f"{self.key} {word}"
        if (subcommand := table.program(key)).has_options():
            self.key, self.levels = key, len(self.operands)
            self.program = self._grammar = subcommand
            return
        self._is_past_subcommands = at not in self.doubtful
        if rules.has("first") or (rules.has("sub!") and self._is_past_subcommands):
            self._grammar = table.UNLISTED

    def _long(self, word: str, at: int) -> int:
        """Returns how many more words it takes."""
        name, equals, value = word.partition("=")
        if name not in self._grammar.flags and self._grammar.has("abbr"):
            fitting = [known for known in self._grammar.flags if known.startswith(name)]
            name = fitting[0] if len(fitting) == 1 else name
        for undoing, *undone in (group.split(":") for group in self._grammar.listed("undo")):
            if name == undoing:
                self.flags = [flag for flag in self.flags if flag[0] not in undone]
        if not equals:
            return self._with_next(name, at)
        self.flags.append((name, value, self._grammar.flags.get(name) or "=", at))
        return 0

    def _letters(self, word: str, at: int) -> int:
        rules = self._grammar
        if not rules.has("all") and len(word) > 2:  # It may as well be one long flag.
            name, equals, value = word.partition("=")
            self.flags.append((name, value if equals else self._next(at), "", at))
        for end in range(2, min(len(word), 64) + 1):
            name, rest = "-" + word[end - 1], word[end : end + 4096]
            if not rest:
                return self._with_next(name, at)
            kind = rules.flags.get(name)
            if kind or rest[0] == "=":
                self.flags.append((name, word[end:].removeprefix("="), kind or "=", at))
                break
            is_guess = kind is None and not rules.has("all")
            self.flags.append((name, rest if is_guess else None, "", at))
            if is_guess and not rest[0].isalnum():
                break
        return 0

    def _next(self, at: int) -> str | None:
        return self._words[at + 1] if at + 1 < len(self._words) else None

    def _with_next(self, name: str, at: int) -> int:
        kind, value = self._grammar.flags.get(name), self._next(at)
        if kind and kind != "?":
            self.flags.append((name, value, kind, at))
            if name in self.program.listed("ends"):
                self._grammar = table.UNLISTED  # What follows is the module's, or the script's.
            return 1
        is_guess = kind is None and not self._grammar.has("all")
        if is_guess:
            self.doubtful.add(at + 1)
        self.flags.append((name, value if is_guess else None, "", at))
        return 0
