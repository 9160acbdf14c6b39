"""The smallest pieces of PowerShell text: blanks, comments, words, strings and variables."""

from __future__ import annotations

from hookkit.inspect.bash.tree import Unreadable

# PowerShell takes typographic quotes and dashes for plain ones.
_PLAIN = str.maketrans("‘’‚‛“”„–—―\t\f\v\x85\xa0\ufeff", "''''\"\"\"---      ")
_SPACES = dict.fromkeys([0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000], " ")
_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v"))
WORD_ENDS = " \n;|&(){},"


class Node:
    """A piece of the tree. `syntax` lists the kinds."""

    span = ("", 0, 0)
    redirections: tuple[Node, ...] = ()

    def __init__(self, kind: str, text: str = "", parts: list[Node] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.parts = parts or []


class Tokens:
    def __init__(self, text: str, depth: int) -> None:
        self.source = text.replace("\r\n", "\n").replace("\r", "\n")
        # Syntax is looked for here, and values are taken from the same places in `source`.
        self.text = self.source.translate({**_PLAIN, **_SPACES})
        self.at = 0
        self.depth = depth

    def group(self) -> Node:
        raise NotImplementedError

    def peek(self, ahead: int = 0) -> str:
        """At the end it is "", which is `in` every text."""
        return self.text[self.at + ahead : self.at + ahead + 1]

    def sees(self, *marks: str) -> bool:
        return self.text.startswith(marks, self.at)

    def take(self, *marks: str) -> str:
        for mark in marks:
            if self.text.startswith(mark, self.at):
                self.at += len(mark)
                return mark
        return ""

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise Unreadable

    def through(self, mark: str) -> str:
        end = self.text.find(mark, self.at)
        if end < 0:
            raise Unreadable
        start, self.at = self.at, end + len(mark)
        return self.source[start:end]

    def until(self, stops: str) -> str:
        start = self.at
        while self.peek() not in stops:
            self.at += 1
        return self.source[start : self.at]

    def name(self, also: str = "_") -> str:
        start = self.at
        while (character := self.peek()) and (character.isalnum() or character in also):
            self.at += 1
        return self.text[start : self.at]

    def skip(self, also: str = "") -> None:
        """Pass blanks and comments."""
        while character := self.peek():
            if character == " " or character in also:
                self.at += 1
            elif character == "#":
                self.until("\n")
            elif character not in "<`":
                return
            elif self.take("<#"):
                self.through("#>")
            elif not self.take("`\n", "` "):
                return

    def word(self) -> Node:
        """An unquoted argument, which may hold quoted stretches."""
        parts: list[Node] = []
        if self.peek() in WORD_ENDS + "<>]" or self.sees("@$"):
            raise Unreadable
        while self.peek() not in WORD_ENDS:
            if self.sees("'", '"'):
                parts.append(self.string())
            else:
                parts.append(self._piece(WORD_ENDS + "'\"`$"))
        return parts[0] if len(parts) == 1 else Node("joined", "", parts)

    def string(self) -> Node:
        quote = self.take("'", '"', "@'", '@"')
        closer, parts = quote, []
        if quote[0] == "@":
            closer = f"\n{quote[1]}@"
            if self.until("\n").strip():
                raise Unreadable
            self.at += not self.sees(closer)
        while True:
            if len(quote) == 1 and self.take(quote * 2):
                parts.append(Node("text", quote))
            elif self.take(closer):
                return Node("joined", "", parts)
            elif not self.peek():
                raise Unreadable
            elif "'" in quote:
                self.at += 1
                parts.append(Node("text", self.source[self.at - 1] + self.until(closer[0])))
            else:
                parts.append(self._piece(closer[0] + "`$"))

    def _piece(self, stops: str) -> Node:
        if self.sees("$("):
            return self.group()
        if self.sees_variable():
            return self.variable()
        self.at += 1
        if self.text[self.at - 1] != "`":
            return Node("text", self.source[self.at - 1] + self.until(stops))
        if self.take("u{"):
            try:
                return Node("text", chr(int(self.through("}"), 16)))
            except (ValueError, OverflowError):
                raise Unreadable from None
        escaped = self.source[self.at : self.at + 1]
        self.at += len(escaped)
        return Node("text", _ESCAPES.get(escaped, escaped))

    def sees_variable(self) -> bool:
        return self.peek() == "$" and (
            self.peek(1).isalnum() or self.sees("$_", "${", "$:", "$?", "$$", "$^")
        )

    def variable(self) -> Node:
        self.at += 1
        name = self.through("}") if self.take("{") else self.take("?", "$", "^") or self.name("_?")
        if self.peek() == ":" and (self.peek(1).isalnum() or self.peek(1) == "_"):
            name += self.take(":") + self.name()
        return Node("variable", name)
