"""zsh's operators, simple commands and words."""

from __future__ import annotations

from hookkit.inspect.bash import dollars
from hookkit.inspect.bash.syntax import BashParser
from hookkit.inspect.bash.tree import Node, Script, Unreadable, Word, WordPart, deeper
from hookkit.inspect.bash.zsh import compounds, parameters

_CLOBBERING = tuple(operator + mark for operator in (">>&", "&>>", ">>", ">&", "&>", ">") for mark in "!|")
_SYNONYMS = {"&": ("&!", "&|"), ";&": (";|",)}
_WORD_ENDS = " \t\n;&|)"


class ZshParser(BashParser):
    operators = (*_CLOBBERING, ">>&", *BashParser.operators)
    closers = (*BashParser.closers, "end")

    def take(self, token: str) -> bool:
        if token == ";" and self.text.startswith(";|", self.at):
            return False
        return any(map(super().take, (*_SYNONYMS.get(token, ()), token)))

    def script(self, script: Script) -> Script:
        """A command may be empty, as in `do; a; done`."""
        super().script(script)
        while not self.text.startswith((";;", ";&"), self.at) and self.take(";"):
            super().script(script)
        return script

    def command(self) -> Node:
        start = self.at
        node = compounds.read(self) or super().command()
        node.span = (self.text, start, self.at)
        return node

    def simple(self) -> Node:
        node = Node("", [], [])
        while self.peek():
            if self.redirection(node):
                continue
            if compounds.at_end_of_words(self):
                break
            if node.words and compounds.at_empty_brackets(self):
                return compounds.function(self, node.words)
            if node.redirections and not (node.words or node.assignments) and compounds.starts(self):
                return compounds.redirected(self, node)
            is_assignment = not node.words and self.at_assignment()
            (node.assignments if is_assignment else node.words).append(self.word())
        if not (node.words or node.assignments or node.redirections):
            raise Unreadable
        return node

    def redirection(self, node: Node) -> bool:
        return not self._number_range() and super().redirection(node)

    def _number_range(self) -> int:
        """The length of the `<1-9>` or `<->` that ends the plain text here, or 0."""
        start = self.bare_stops.find(1, self.at)
        if not self.text.startswith("<", start):
            return 0
        inside, closer, _ = self.text[start + 1 : start + 40].partition(">")
        return len(inside) + 2 if closer and inside.strip("0123456789") == "-" else 0

    def word(self) -> Word:
        start = self.at
        if self.take("=("):
            return [WordPart("<", script=dollars.substitution(self))]
        parts = self._parts([])
        bare = "".join([part.text for part in parts if part.is_bare])
        if bare.count("}") > bare.count("{") and parts[-1].text.endswith("}") and not parts[-1].quoted:
            self.at -= 1  # `{echo a}`
            parts[-1] = WordPart("text", parts[-1].text[:-1], False)
        if self.at == start:
            raise Unreadable
        if self.text[start] == "=" and self.text[start : self.at].strip("=~"):
            return [WordPart("path", parts=[WordPart("text", parts[0].text[1:], False), *parts[1:]])]
        return parts

    def _parts(self, parts: list[WordPart]) -> list[WordPart]:
        while True:
            end = self.bare_stops.find(1, self.at)
            if end > self.at:
                parts.append(WordPart("text", self.text[self.at : end], False))
            self.at = end
            if self.text[end : end + 1] in _WORD_ENDS or not self.special(parts):
                return parts

    def special(self, parts: list[WordPart]) -> bool:
        if length := self._number_range():
            self.at += length
            parts.append(WordPart("text", "[0-9]*", False))
        elif self.text[self.at] != "(" or _is_array_name(parts):
            return super().special(parts)
        elif compounds.at_empty_brackets(self):
            return False
        else:
            parts.append(WordPart("group", "", False, words=self._alternatives()))
        return True

    def _alternatives(self) -> list[list[WordPart]]:
        self.at += 1
        self.depth = deeper(self.depth)
        found = [self._parts([])]
        while not self.take(")"):
            if self.take("|"):
                found.append([])
            elif self.take(" "):
                found[-1].append(WordPart("text", " "))
            else:
                raise Unreadable
            self._parts(found[-1])
        self.depth -= 1
        return found

    def parameter(self, quoted: bool) -> WordPart | None:
        return parameters.read(self, quoted)


def _is_array_name(parts: list[WordPart]) -> bool:
    name = parts[0].text if len(parts) == 1 and not parts[0].quoted else ""
    return name.endswith("=") and name[:-1].partition("[")[0].rstrip("+").isidentifier()
