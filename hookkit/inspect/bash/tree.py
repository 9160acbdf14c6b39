"""The tree of a line, with what its builders and its walkers may ask of each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Protocol, Union

from hookkit.errors import HookkitError
from hookkit.inspect.commands import interpreters
from hookkit.inspect.commands.command import Command, Pipe
from hookkit.inspect.commands.place import UNKNOWN, Place
from hookkit.inspect.commands.shell import Shell

# fmt: off
PartKind = Literal[
    "text", "~",
    "variable",  # Its parts are those of its default.
    "unknown",  # Its parts may run something.
    "output", "<", ">",  # Substitutions, each with a script.
    "array",
    "doubt",  # It adds no text, and keeps the word from counting as literal.
    "group", "path", "parameter",  # zsh's: a glob's alternatives or qualifiers, `=program` and `${(f)x}`.
]
# fmt: on
Word = Union[str, list["WordPart"]]  # Plain text if nothing in it expands.
Script = list[tuple[list["Node"], bool]]  # Each pipeline, and whether it follows `||`.

MOST_NESTING = 100
OPENERS = ("{", "if", "for", "while", "until", "case", "select", "function", "[[", "!", "time", "coproc")


class Unreadable(Exception):
    """Not shell syntax, or none that is known here."""


def deeper(depth: int) -> int:
    if depth >= MOST_NESTING:
        raise HookkitError(f"the shell line nests more than {MOST_NESTING} levels deep; split it up")
    return depth + 1


def marking(characters: bytes) -> bytes:
    table = bytearray(256)
    for character in characters:
        table[character] = 1
    return bytes(table)


class WordPart:
    def __init__(
        self,
        kind: PartKind,
        text: str = "",
        quoted: bool = True,
        *,
        parts: Sequence[WordPart] = (),
        script: Script | None = None,
        words: Sequence[list[WordPart]] = (),
    ) -> None:
        self.kind, self.text, self.quoted = kind, text, quoted
        self.parts, self.script, self.words = parts, script, words
        self.is_bare = kind == "text" and not quoted

    def has_inner(self) -> bool:
        return bool(self.parts or self.script or self.words) or self.kind == "parameter"


class Redirection:
    def __init__(self, operator: str, word: Word) -> None:
        self.operator = operator
        self.word = word  # Of a heredoc, the delimiter until the body is read.


class Node:
    """A simple command, or a compound one of the `kind` that its keyword names."""

    def __init__(self, kind: str, words: list[Word], bodies: list[Script]) -> None:
        self.kind = kind
        self.words = words
        self.bodies = bodies
        self.assignments: list[Word] = []
        self.redirections: list[Redirection] = []
        self.span = ("", 0, 0)


class Parser(Protocol):
    """`syntax` has the two that there are, and hands them to the readers of rarer syntax."""

    text: str
    at: int
    depth: int
    heredocs: list[tuple[Redirection, bool]]
    substitutions: int
    not_arithmetic: set[int]
    bare_stops: bytes

    def of(self, text: str, depth: int) -> Parser: ...
    def peek(self) -> str: ...
    def skip_lines(self) -> str: ...
    def take(self, token: str) -> bool: ...
    def keyword(self) -> str: ...
    def nested(self) -> Script: ...
    def whole(self, script: Script) -> Script: ...
    def pipeline(self) -> list[Node]: ...
    def command(self) -> Node: ...
    def simple(self) -> Node: ...
    def redirection(self, node: Node) -> bool: ...
    def word(self) -> Word: ...
    def special(self, parts: list[WordPart]) -> bool: ...
    def parameter(self, quoted: bool) -> WordPart | None: ...
    def quoted(self, parts: list[WordPart], closer: str, stops: bytes = b"") -> None: ...


class Walker(Shell):
    """`line` completes it, and hands it to the walkers of rarer syntax."""

    differs = False  # Whether something so far would mean another thing to zsh.
    functions: dict[str, Node]
    uncalled: dict[int, tuple[Node, Place]]
    origins: dict[str, list[Pipe]]  # For each variable, the pipes whose output it holds.
    # Of the command whose words are being expanded.
    plain = True
    sources: list[Pipe]
    sink: Pipe | None = None

    def run(self, script: Script) -> None:
        raise NotImplementedError

    def expand(self, node: Node) -> Command:
        """The command that the words and redirections of `node` make."""
        raise NotImplementedError

    def fields(self, word: Word, split: bool = True) -> list[str]:
        """The arguments that a word becomes. Without `split` it is as if in double quotes, but for `~`."""
        raise NotImplementedError

    def zsh_values(self, part: WordPart) -> list[str]:
        raise NotImplementedError

    def connect(self, command: Command, start: int) -> None:
        """The commands from `start` on read each `<(...)` of `command`, and may run a `$(...)` as code."""
        readers = self.line.commands[start:]
        for source in command.sources:
            if source.is_file:
                source.readers, source.onward = readers + source.readers, command.pipe
            elif command.name in ("echo", "printf"):  # They pass it on as it is.
                source.onward = command.pipe
        for reader in readers:
            if reader.sources and UNKNOWN in reader.words:
                interpreters.feed_substitutions(reader)
