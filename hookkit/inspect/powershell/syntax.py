"""PowerShell text to a tree. It finds every command, and keeps of an expression only what may be a word.

pipeline    its stages; the text is the `&&` or `||` before it
command     its words; the text is `&` or `.` if one calls it
expression  operands and `operator`s in a row
assignment  the target and the statement; the text is the operator
control     the conditions and blocks of the keyword in its text
each        `foreach`: the list and the block; the text is the variable
function    its parameters and its block; the text is its name
group       the statements of `(...)`, `$(...)` or `@(...)`
block       the statements of `{...}`
table       `@{...}`: keys and values in turn
member      its owner; a `call` has the arguments too; the text is the name
parameter   `-Name`, with its value if a colon gives one
text, variable, splat, type, joined (a string's pieces), list, unknown (only its parts matter)
"""

from __future__ import annotations

from hookkit.inspect.bash.tree import Unreadable, deeper
from hookkit.inspect.powershell.tokens import WORD_ENDS, Node, Tokens

_SEQUELS = {"if": ("elseif", "else"), "try": ("catch", "finally"), "do": ("while", "until")}
_BLOCKS = ("while", "for", "switch", "trap", "data", "begin", "process", "end", "clean", "dynamicparam")
_DEFINITIONS = ("function", "filter", "class", "enum")
_JUMPS = ("return", "throw", "exit")
_OTHERS = ("foreach", "param", "using", "break", "continue")
_KEYWORDS = frozenset({*_SEQUELS, *_BLOCKS, *_DEFINITIONS, *_JUMPS, *_OTHERS})
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "??=")
_OPERANDS = ("(", "$(", "@(", "@{", "{", "'", '"', "@'", '@"')
_UNARY = ("not", "bnot", "join", "split", "csplit", "isplit")
_ENDS = "\n;|&)}"


def _as_text(argument: Node) -> list[Node]:
    if argument.kind != "parameter":
        return [argument]
    return [Node("text", argument.text + ":" * len(argument.parts)), *argument.parts]


class Parser(Tokens):
    def statements(self, found: list[Node], closer: str = "") -> list[Node]:
        """They are added to `found` one by one, so those before an error are kept."""
        self.skip("\n;")
        while self.peek() != closer:
            chain = self.take("&&", "||")
            self.skip("\n")
            found.append(self._statement())
            found[-1].text = chain
            self.skip()
            if not self.sees("&&") and found[-1].parts[-1].kind not in ("control", "each", "function"):
                self.take("&")
            self.skip("\n;")
        self.at += len(closer)
        return found

    def group(self) -> Node:
        start = self.at
        opener = self.take("(", "$(", "@(", "{")
        kind, closer = ("block", "}") if opener == "{" else ("group", ")")
        if not opener:
            raise Unreadable
        return self._spanning(Node(kind, opener, self.statements([], closer)), start)

    def _spanning(self, node: Node, start: int) -> Node:
        node.span = (self.source, start, self.at)
        return node

    def _statement(self) -> Node:
        self.depth = deeper(self.depth)
        start = self.at
        if self.take(":"):  # A loop's label.
            self.name()
        if not (keyword := self._keyword(_KEYWORDS)):
            self.at = start
        stages = [self._spanning(self._control(keyword), start) if keyword else self._stage()]
        while not keyword and self._takes_pipe():
            stages.append(self._stage())
        self.depth -= 1
        return Node("pipeline", "", stages)

    def _takes_pipe(self) -> bool:
        start = self.at
        self.skip("\n")
        if self.sees("||") or not self.take("|"):
            self.at = start
            return False
        self.skip("\n")
        return True

    def _keyword(self, wanted: frozenset[str] | tuple[str, ...]) -> str:
        start = self.at
        self.skip("\n")
        word = self.name().lower()
        if word in wanted and (self.peek() in WORD_ENDS or (word == "catch" and self.sees("["))):
            return word
        self.at = start
        return ""

    def _control(self, keyword: str) -> Node:
        self.skip()
        if keyword in (*_JUMPS, "break", "continue"):
            if keyword not in _JUMPS:
                self.name()
            is_alone = self.peek() in _ENDS.replace("&", "")
            return Node("control", keyword, [] if is_alone else [self._statement()])
        if keyword == "using":
            self.until("\n;")
            return Node("control", keyword)
        self.skip("\n")
        if keyword == "param":
            self.expect("(")
            return Node("control", keyword, self._declarations(")"))
        if keyword == "foreach":
            return self._each()
        if keyword in ("function", "filter"):
            name = self.until(WORD_ENDS).rpartition(":")[2].lower()
            declared = self._declarations("{")
            self.at -= 1
            return Node("function", name, [*declared, self.group()])
        parts, clause = [], keyword
        while clause:
            parts += self._declarations("{", has_conditions=keyword not in _DEFINITIONS)
            if keyword in ("switch", "class", "enum"):
                parts += self._declarations("}")
            else:
                self.at -= 1
                parts.append(self.group())
            clause = self._keyword(_SEQUELS.get(keyword, ()))
            if clause and keyword == "do":
                self.skip("\n")
                return Node("control", keyword, [*parts, self.group()])
        return Node("control", keyword, parts)

    def _each(self) -> Node:
        self.expect("(")
        self.skip("\n")
        name = self.variable().text
        if not self._keyword(("in",)):
            raise Unreadable
        items = Node("group", "(", self.statements([], ")"))
        self.skip("\n")
        return Node("each", name, [items, self.group()])

    def _declarations(self, closer: str, has_conditions: bool = False) -> list[Node]:
        """The operands in a stretch where a bare word is no command: parameters, types, cases, members."""
        self.depth = deeper(self.depth)
        found: list[Node] = []
        follows_name, mark = not has_conditions, ""
        self.skip("\n")
        while not self.take(closer):
            is_default, mark = mark == "=", self.peek()
            if self.peek() in ")}":
                raise Unreadable
            if follows_name and not has_conditions and self.take("("):
                found += self._declarations(")")
            elif self.sees(*_OPERANDS) or self.sees_variable():
                found.append(Node("unknown", "", [self._operand()]) if is_default else self._operand())
                follows_name = False
            elif closer != "}" and self.take("["):
                found += self._declarations("]")
            elif not (follows_name := bool(self.name())):
                self.at += 2 if self.sees("`") else 1
            self.skip("\n")
        self.depth -= 1
        return found

    def _stage(self) -> Node:
        start = self.at
        if self._sees_expression():
            node = self._expression()
        else:
            is_dot = self.peek() == "." and self.peek(1) in " $('\"{"
            node = Node("command", self.take("." if is_dot else "&"))
            self.skip()
            node.parts.append(self._single() if node.text else self.word())
        redirections, has_parameters = [], True
        self.skip()
        while self.peek() not in _ENDS:
            if self._sees_redirection():
                redirections += self._redirection()
            elif node.kind != "command":
                if node.kind == "assignment" or node.parts[-1].kind == "type":
                    break  # A block or an attribute needs no separator after it.
                raise Unreadable
            elif self.take("--% "):
                node.parts += [Node("text", word.strip('"')) for word in self.until("\n|").split()]
            else:
                node.parts += [self._argument()] if has_parameters else _as_text(self._argument())
                has_parameters &= node.parts[-1].text != "--"
            self.skip()
        node.redirections = tuple(redirections)
        return self._spanning(node, start)

    def _sees_expression(self) -> bool:
        start = self.at
        if self.take("-"):
            word, self.at = self.name().lower(), start
            if word[:1].isalpha() and word not in _UNARY:
                raise Unreadable
            return True
        if self.sees(*_OPERANDS, "[", "!", "+", ",") or self.sees_variable():
            return True
        word = self.name("._").lower().partition("..")[0]
        is_whole = self.peek() in WORD_ENDS + "+-*/%=<>!#]"
        self.at = start
        word = word[:-2] if word.endswith(("kb", "mb", "gb", "tb", "pb")) else word
        digits = word.rstrip("dlu").replace(".", "", 1).replace("e", "", 1)
        is_number = word.startswith(("0x", "0b")) or (digits.isdecimal() and "e" not in (word[0], word[-1]))
        return is_number and (is_whole or self.text.startswith("..", start + len(word)))

    def _sees_redirection(self) -> bool:
        return self.sees("<", ">") or (self.peek(1) == ">" and self.peek() in "123456*")

    def _redirection(self) -> list[Node]:
        self.take(*"123456*")
        self.expect(">")
        if self.take("&1", "&2"):
            return []
        self.take(">")
        self.skip()
        return [self._single()]

    def _argument(self) -> Node:
        start = self.at
        if self.take("-") and self.peek().isalpha():
            name = "-" + self.until(WORD_ENDS + ".[:'\"$")
            if self.take(":"):
                self.skip()
                return Node("parameter", name, [] if self.peek() in _ENDS else [self._list()])
            if self.peek() in WORD_ENDS.replace(",", ".["):
                return Node("parameter", name)
        self.at = start
        return self._list()

    def _list(self) -> Node:
        items, separator = [] if self.sees(",") else [self._single()], ","
        self.skip()
        while self.take(","):
            separator = "" if self.peek() in " \n" else separator
            self.skip("\n")
            items.append(self._single())
            self.skip()
        return items[0] if len(items) == 1 else Node("list", separator, items)

    def _single(self) -> Node:
        start = self.at
        if self.sees(*_OPERANDS):
            return self._operand()
        if self.take("@") and (name := self.name("_:")) and self.peek() in WORD_ENDS:
            return Node("splat", name)
        self.at = start
        if self.sees_variable():
            self.variable()
            is_whole = self.peek() in WORD_ENDS + "[>" or self._sees_member()
            self.at = start
            if is_whole:
                return self._operand()
        return self.word()

    def _expression(self) -> Node:
        items: list[Node] = []
        wants_operand = True
        while True:
            self.skip("\n" if wants_operand else "")
            if not wants_operand and (operator := self.take(*_ASSIGNMENTS)):
                self.skip("\n")
                return Node("assignment", operator, [items[-1], self._statement(), *items[:-1]])
            if self.peek() in _ENDS + "]" or self._sees_redirection():
                if wants_operand:
                    raise Unreadable
                break
            if operator := self.take("++", "--", "..", "??", *"+-*/%!,?:"):
                items.append(Node("operator", operator + (self.name() if self._is_named(operator) else "")))
                wants_operand = wants_operand or operator not in ("++", "--")
            elif wants_operand or items[-1].kind == "type":
                if not wants_operand and self.peek().isalpha():
                    break
                items.append(self._operand())
                wants_operand = False
            else:
                raise Unreadable
        return Node("expression", "", items)

    def _is_named(self, operator: str) -> bool:
        return operator == "-" and self.peek().isalpha()

    def _sees_member(self) -> bool:
        after = self.peek(1)
        return self.sees("::", "?.") or (self.peek() == "." and (after.isalpha() or after in tuple("_$'\"(")))

    def _operand(self) -> Node:
        start, depth = self.at, self.depth
        node = self._primary()
        while True:
            if self._sees_member():
                self.take("::", "?.", ".")
                name = Node("text", word) if (word := self.name()) else self._primary()
                node = Node("member", word, [node if word else Node("unknown", "", [node, name])])
                if self.sees("(", "{"):
                    node.kind = "call"
                    node.parts += self._enclosed(")") if self.take("(") else [self.group()]
            elif node.kind != "type" and self.take("[", "?["):
                node = Node("unknown", "", [node, *self._enclosed("]")])
            else:
                self.depth = depth
                return node
            self._spanning(node, start)
            self.depth = deeper(self.depth)

    def _enclosed(self, closer: str) -> list[Node]:
        self.depth = deeper(self.depth)
        found = []
        self.skip("\n")
        while not self.take(closer):
            found.append(self._expression())
            self.skip("\n")
        self.depth -= 1
        return found

    def _primary(self) -> Node:
        start = self.at
        if self.take("@{"):
            return self._table()
        if self.sees("'", '"', "@'", '@"'):
            return self.string()
        if self.sees(*_OPERANDS):
            return self.group()
        if self.sees_variable():
            return self.variable()
        if self.take("["):
            parts = self._declarations("]")
            return Node("type", "" if parts else self.text[start + 1 : self.at - 1].lower(), parts)
        self.take(".")
        if not self.peek().isdecimal():
            raise Unreadable
        self.name()
        if self.peek(1).isdecimal() and self.take("."):
            self.name()
        return Node("text", self.text[start : self.at])

    def _table(self) -> Node:
        self.depth = deeper(self.depth)
        parts = []
        self.skip("\n;")
        while not self.take("}"):
            parts.append(Node("text", key) if (key := self.name("_.-")) else self._operand())
            self.skip()
            self.expect("=")
            self.skip("\n")
            parts.append(self._statement())
            self.skip("\n;")
        self.depth -= 1
        return Node("table", "", parts)
