"""Shell text to a tree: lists, pipelines, simple commands and quoting. Rarer syntax loads on sight."""

from __future__ import annotations

from hookkit.inspect.bash import compounds, dollars, heredocs
from hookkit.inspect.bash.tree import (
    OPENERS,
    Node,
    Parser,
    Redirection,
    Script,
    Unreadable,
    Word,
    WordPart,
    deeper,
    marking,
)

_EXPANDING = frozenset("*?[{")


_BARE_STOPS = marking(b" \t\n;&|()<>'\"\\$`")
_QUOTED_STOPS = marking(b'"\\$`')


class BashParser:
    """Reads bash. `zsh.syntax` changes it to read zsh."""

    operators: tuple[str, ...] = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
    closers: tuple[str, ...] = ("}", "then", "elif", "else", "fi", "do", "done", "esac")

    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.heredocs: list[tuple[Redirection, bool]] = []
        self.substitutions = 0
        self.not_arithmetic: set[int] = set()
        # One byte for each character, set where a run of plain text ends, so that `find` can leap there.
        narrow = text.encode("ascii", "replace") + b'"'
        self.bare_stops = narrow.translate(_BARE_STOPS)
        self.quoted_stops = narrow.translate(_QUOTED_STOPS)

    def of(self, text: str, depth: int) -> Parser:
        """A parser of the same shell, for another text."""
        return type(self)(text, depth)

    def peek(self) -> str:
        """Skip blanks and a comment. Returns the next character, or "" at the end."""
        text, at = self.text, self.at
        while (character := text[at : at + 1]) in (" ", "\t") or (
            character == "\\" and text.startswith("\n", at + 1)
        ):
            at += 2 if character == "\\" else 1
        if character == "#":
            at = text.find("\n", at)
            at, character = (len(text), "") if at < 0 else (at, "\n")
        self.at = at
        return character

    def skip_lines(self) -> str:
        while (character := self.peek()) == "\n":
            self.at += 1
            if self.heredocs:
                heredocs.read_bodies(self)
        return character

    def take(self, token: str) -> bool:
        found = self.text.startswith(token, self.at)
        if found:
            self.at += len(token)
        return found

    def keyword(self) -> str:
        """The next word, if it is plain and unquoted."""
        end = self.bare_stops.find(1, self.at)
        return self.text[self.at : end] if self.text[end : end + 1] in " \t\n;&|()<>" else ""

    def script(self, script: Script) -> Script:
        """Add pipelines to `script`, up to the end of the text or a token that closes something."""
        start, after_or = len(script), False
        while self.skip_lines() not in ";)" and self.keyword() not in self.closers:
            script.append((self.pipeline(), after_or))
            after_or = self.take("||")
            if after_or or self.take("&&"):
                if self.skip_lines() in ";)":
                    raise Unreadable
                continue
            if self.take("&"):
                script[start:] = [([Node("(", [], [script[start:]])], False)]
            elif self.text.startswith((";;", ";&"), self.at) or not (self.take(";") or self.peek() == "\n"):
                break
            start = len(script)
        return script

    def nested(self) -> Script:
        self.depth = deeper(self.depth)
        script = self.script([])
        self.depth -= 1
        return script

    def whole(self, script: Script) -> Script:
        self.script(script)
        if self.peek():
            raise Unreadable
        return script

    def pipeline(self) -> list[Node]:
        stages = [self.command()]
        while self.peek() == "|" and not self.text.startswith("||", self.at):
            self.at += 2 if self.text.startswith("|&", self.at) else 1
            self.skip_lines()
            stages.append(self.command())
        return stages

    def command(self) -> Node:
        start = self.at
        if self.text.startswith("(", start) or self.keyword() in OPENERS:
            node = compounds.read(self)
        else:
            node = self.simple()
        node.span = (self.text, start, self.at)
        return node

    def simple(self) -> Node:
        node = Node("", [], [])
        while character := self.peek():
            if character in "<>&{0123456789" and self.redirection(node):
                continue
            if character in "\n;&|)":
                break
            if character == "(":
                return compounds.function_after_name(self, node)
            is_assignment = not node.words and self.at_assignment()
            (node.assignments if is_assignment else node.words).append(self.word())
        if not (node.words or node.assignments or node.redirections):
            raise Unreadable
        return node

    def at_assignment(self) -> bool:
        name, equals, _ = self.text[self.at : self.bare_stops.find(1, self.at)].partition("=")
        if "[" in name and not equals:  # A subscript that is quoted or expands: `seen[$name]=1`.
            equals = "=" if "]=" in self.text[self.at : self.at + 200].partition(" ")[0] else ""
        return bool(equals) and name.partition("[")[0].rstrip("+").isidentifier()

    def redirection(self, node: Node) -> bool:
        text, at = self.text, self.at
        is_named = False
        if text[at] in "{0123456789":  # A descriptor, or the `{name}` of a variable to hold one.
            at = self.bare_stops.find(1, at)
            before = text[self.at : at]
            is_named = before[0] + before[-1] == "{}" and before[1:-1].isidentifier()
            if not (before.isdigit() or is_named) or text.startswith("&", at):
                return False
        if not text.startswith(self.operators, at) or text.startswith(("<(", ">("), at):
            return False
        operator = next(filter(text[at : at + 4].startswith, self.operators))
        if is_named:  # It sets that variable, which may be PATH.
            node.redirections.append(Redirection("<&", [WordPart("doubt")]))
        self.at = at + len(operator)
        self.peek()
        start = self.at
        node.redirections.append(redirection := Redirection(operator, self.word()))
        if operator in ("<<", "<<-"):
            heredocs.announce(self, redirection, text[start : self.at])
        return True

    def word(self) -> Word:
        text, start = self.text, self.at
        parts: list[WordPart] = []
        expands = text.startswith("~", start)
        while True:
            end = self.bare_stops.find(1, self.at)
            run, self.at = text[self.at : end], end
            is_last = text[end : end + 1] in " \t\n;&|)"
            if run:
                expands = expands or not _EXPANDING.isdisjoint(run) or "=~" in run
                if is_last and not (parts or expands):
                    return run  # As most words are.
                parts.append(WordPart("text", run, False))
            if is_last or not self.special(parts):
                break
        if self.at == start:
            raise Unreadable
        texts = [part.text for part in parts if part.kind == "text"]
        return parts if expands or len(texts) < len(parts) else "".join(texts)

    def special(self, parts: list[WordPart]) -> bool:
        """Read the quote, escape or expansion that starts here. False if the word ends instead."""
        text, at = self.text, self.at
        character = text[at]
        if character == "'":
            self.at = text.find("'", at + 1) + 1
            if not self.at:
                raise Unreadable
            parts.append(WordPart("text", text[at + 1 : self.at - 1]))
        elif character == '"':
            self.at += 1
            self.quoted(parts, '"')
        elif character == "\\":
            self.at = min(at + 2, len(text))
            if not text.startswith("\n", at + 1):
                parts.append(WordPart("text", text[at + 1 : at + 2] or "\\"))
        elif character in "<>" and not text.startswith("(", at + 1):
            return False
        else:
            return dollars.read(self, parts, quoted=False)
        return True

    def parameter(self, quoted: bool) -> WordPart | None:
        """What follows a `$`, if this shell has its own syntax for it."""
        return None

    def quoted(self, parts: list[WordPart], closer: str, stops: bytes = b"") -> None:
        """Read to the closing double quote, or with no `closer` to the end, as in a heredoc."""
        text, runs, stops = self.text, [], stops or self.quoted_stops
        while True:
            end = stops.find(1, self.at)
            runs.append(text[self.at : end])
            character, self.at = text[end : end + 1], end + 1
            if character == closer:
                break
            if not character:
                raise Unreadable
            if character == '"':
                runs.append(character)
            elif character == "\\":
                escaped = text[end + 1 : end + 2]
                self.at += len(escaped)
                if escaped != "\n":
                    runs.append(escaped if escaped and escaped in "$`\\" + closer else "\\" + escaped)
            else:
                parts.append(WordPart("text", "".join(runs)))
                runs, self.at = [], end
                dollars.read(self, parts, quoted=True)
        parts.append(WordPart("text", "".join(runs)))
