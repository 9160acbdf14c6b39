"""Sorts a command's words into flags, their values and operands, as its program would."""

from __future__ import annotations

from hookkit.inspect.shell.option_table import OPTIONS
from hookkit.inspect.shell.programs import WRAPPERS, family

_KINDS = "=<>@?"
_GRAMMARS: dict[str, dict[str, str]] = {}


def grammar(key: str) -> dict[str, str]:
    """The row for `key`: each of its words, with the kind of value that it takes or ""."""
    if key not in _GRAMMARS:
        parent = key.rpartition(" ")[0]
        above = grammar(parent) if parent else {}
        found = {word: kind for word, kind in above.items() if word != "sub"} if "sub" in above else {}
        for word in OPTIONS.get(key, "all first" if key in WRAPPERS else "").split():
            name = word.rstrip(_KINDS)
            found[name] = word[len(name) :]
        _GRAMMARS[key] = found
    return _GRAMMARS[key]


def is_known(key: str) -> bool:
    return key in OPTIONS or key in WRAPPERS


class Arguments:
    """Places count from the program's name, which is word 0."""

    def __init__(self, name: str, words: list[str]) -> None:
        # The program and those of its subcommands that the tables know, and how many these are.
        self.key = family(name)
        self.levels = 0
        # Name, value, kind of value and place. The kind is "" where the value is a guess or missing.
        self.flags: list[tuple[str, str | None, str, int]] = []
        self.operands: list[str] = []
        self.places: list[int] = []
        # The places of operands that may instead be the value of the flag before them.
        self.doubtful: set[int] = set()
        # The place of the last operand that is known to be a subcommand.
        self.subcommand_at = 0
        self._is_past_subcommands = False
        self._words = words
        self._grammar = grammar(self.key)
        self._read()
        self.names = {flag[0] for flag in self.flags}
        if "-s" in self.names and WRAPPERS.get(self.key) == "by=shell":
            self._leave_to_script("-s")  # In a pattern it asks whether the shell is fed its script.

    def _leave_to_script(self, name: str) -> None:
        first = min(at for given, _, _, at in self.flags if given == name)
        if any(at < first and word[:1] != "+" for word, at in zip(self.operands, self.places)):
            self.names.remove(name)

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
            elif word[1] == "-" or "long" in self._grammar:
                at += self._long(word, at)
            else:
                at += self._letters(word, at)
            at += 1

    def _operand(self, word: str, at: int) -> None:
        rules = self._grammar
        self.operands.append(word)
        self.places.append(at)
        if self._is_past_subcommands:
            return
        if "all" not in rules and (word.startswith("+") or "=" in word):
            self.doubtful.add(at)  # An option in all but name: `cargo +nightly`, `make CC=gcc`.
        if "sub" in rules or "sub!" in rules:
            self.subcommand_at = at
        if is_known(key := f"{self.key} {word}"):
            self.key, self.levels, self._grammar = key, len(self.operands), grammar(key)
            return
        self._is_past_subcommands = at not in self.doubtful
        if "first" in rules or ("sub!" in rules and self._is_past_subcommands):
            self._grammar = {}

    def _long(self, word: str, at: int) -> int:
        """Returns how many more words it takes."""
        name, equals, value = word.partition("=")
        if name not in self._grammar and "abbr" in self._grammar:
            fitting = [known for known in self._grammar if known.startswith(name)]
            name = fitting[0] if len(fitting) == 1 else name
        if not equals:
            return self._with_next(name, at)
        self.flags.append((name, value, self._grammar.get(name) or "=", at))
        return 0

    def _letters(self, word: str, at: int) -> int:
        rules = self._grammar
        if "all" not in rules and len(word) > 2:  # It may as well be one long flag.
            name, equals, value = word.partition("=")
            self.flags.append((name, value if equals else self._next(at), "", at))
        for end in range(2, min(len(word), 64) + 1):
            name, rest = "-" + word[end - 1], word[end : end + 4096]
            if not rest:
                return self._with_next(name, at)
            kind = rules.get(name)
            if kind or rest[0] == "=":
                self.flags.append((name, word[end:].removeprefix("="), kind or "=", at))
                break
            is_guess = kind is None and "all" not in rules
            self.flags.append((name, rest if is_guess else None, "", at))
            if is_guess and not rest[0].isalnum():
                break
        return 0

    def _next(self, at: int) -> str | None:
        return self._words[at + 1] if at + 1 < len(self._words) else None

    def _with_next(self, name: str, at: int) -> int:
        kind, value = self._grammar.get(name), self._next(at)
        if kind and kind != "?":
            self.flags.append((name, value, kind, at))
            if name in ("-m", "-c") and WRAPPERS.get(self.key) == "by=python":
                self._grammar = {}  # What follows is the module's, or the script's.
            return 1
        is_guess = kind is None and "all" not in self._grammar
        if is_guess:
            self.doubtful.add(at + 1)
        self.flags.append((name, value if is_guess else None, "", at))
        return 0
