"""The syntax of zsh's short and alternate forms of control flow, and of its functions."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.inspect.bash import compounds
from hookkit.inspect.bash.compounds import accept, body
from hookkit.inspect.bash.tree import OPENERS, Node, Parser, Script, Unreadable, Word, WordPart, deeper


def read(parser: Parser) -> Node | None:
    """None if what starts here has the syntax that it has in bash."""
    start = parser.at
    if (accept(parser, "time") or accept(parser, "nocorrect")) and not starts(parser):
        parser.at = start
    keyword = _keyword(parser)
    if keyword not in _READERS:
        return None
    parser.at += len(keyword)
    parser.depth = deeper(parser.depth)
    node = _READERS[keyword](parser)
    parser.depth -= 1
    while parser.peek() and parser.redirection(node):
        pass
    return node


def _keyword(parser: Parser) -> str:
    if parser.peek() == "{":
        return "{"
    return "()" if parser.text.startswith("()", parser.at) else parser.keyword()


def starts(parser: Parser) -> bool:
    return parser.peek() == "(" or _keyword(parser) in (*_READERS, *OPENERS)


def redirected(parser: Parser, before: Node) -> Node:
    """Redirections may come before a compound command."""
    node = compounds.inner_command(parser)
    node.redirections[:0] = before.redirections
    return node


def at_end_of_words(parser: Parser) -> bool:
    """A closing brace needs no `;` before it."""
    return parser.peek() in "\n;&|)" or parser.keyword() == "}"


def at_empty_brackets(parser: Parser) -> bool:
    start = parser.at
    found = compounds.empty_brackets(parser)
    parser.at = start
    return found


def _braces(parser: Parser) -> Script:
    parser.at += 1
    return body(parser, "}")


def _group(parser: Parser) -> Node:
    script = body(parser, "}")
    if accept(parser, "always"):
        if parser.skip_lines() != "{":
            raise Unreadable
        script += _braces(parser)
    return Node("{", [], [script])


def _short_body(parser: Parser) -> Script:
    """Braces, or pipelines that only `&&` and `||` join."""
    if parser.peek() == "{":
        return _braces(parser)
    script = [(parser.pipeline(), False)]
    while (after_or := parser.take("||")) or parser.take("&&"):
        parser.skip_lines()
        script.append((parser.pipeline(), after_or))
    return script


def _loop_body(parser: Parser) -> Script:
    while parser.skip_lines() == ";":
        parser.at += 1
    return body(parser, "done") if accept(parser, "do") else _short_body(parser)


def _if(parser: Parser) -> Node:
    node = Node("if", [], [])
    while True:
        node.bodies.append(parser.nested())
        is_long = accept(parser, "then")
        node.bodies.append(parser.nested() if is_long else _short_body(parser))
        if not accept(parser, "elif"):
            break
    if accept(parser, "else"):
        is_long = is_long or parser.skip_lines() != "{"
        node.bodies.append(parser.nested() if is_long else _braces(parser))
    if is_long and not accept(parser, "fi"):
        raise Unreadable
    return node


def _while(parser: Parser) -> Node:
    condition = parser.nested()  # In `while a; { b }` it takes in the braces, and no body is left.
    return Node("while", [], [condition, [] if at_end_of_words(parser) else _loop_body(parser)])


def _repeat(parser: Parser) -> Node:
    parser.peek()
    return Node("while", [parser.word()], [[], _loop_body(parser)])


def _words(parser: Parser) -> list[Word]:
    words = []
    while not at_end_of_words(parser) and parser.peek() not in "<>":
        words.append(parser.word())
    return words


def _loop_words(parser: Parser) -> list[Word]:
    """The variables, with spaces between them, and then the values."""
    parser.peek()
    if counter := compounds.arithmetic(parser):
        return ["", *counter.words]
    names: list[str] = []
    while (name := parser.keyword()).isidentifier() and not (names and name in ("in", "do")):
        names.append(name)
        accept(parser, name)
        parser.peek()
    words: list[Word] = [" ".join(names)]
    parser.skip_lines()
    if accept(parser, "in"):
        return words + _words(parser)
    if not parser.take("("):
        return [*words, [WordPart("variable", "@")]]
    while parser.skip_lines() != ")":
        words.append(parser.word())
    parser.at += 1
    return words


def _for(parser: Parser) -> Node:
    return Node("for", _loop_words(parser), [_loop_body(parser)])


def _foreach(parser: Parser) -> Node:
    words = _loop_words(parser)
    is_closed = parser.skip_lines() == "{" or parser.keyword() == "do"
    return Node("for", words, [_loop_body(parser) if is_closed else body(parser, "end")])


def _named_function(parser: Parser) -> Node:
    names = []
    while parser.peek() not in "{(\n;":
        names.append(parser.word())
    return function(parser, names)


def function(parser: Parser, names: list[Word]) -> Node:
    """A function may have several names. With none it runs at once, and its arguments follow it."""
    compounds.empty_brackets(parser)
    parser.skip_lines()
    inner = compounds.inner_command(parser)
    script = [([inner], False)]
    if not names:
        return Node("anonymous", _words(parser), [script])
    return Node("function", names, [script])


_READERS: dict[str, Callable[[Parser], Node]] = {
    "{": _group,
    "()": lambda parser: function(parser, []),
    "function": _named_function,
    "if": _if,
    "while": _while,
    "until": _while,
    "repeat": _repeat,
    "for": _for,
    "select": _for,
    "foreach": _foreach,
}
