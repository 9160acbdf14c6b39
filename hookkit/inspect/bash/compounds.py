"""The syntax of groups, control flow and functions."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.inspect.bash import dollars
from hookkit.inspect.bash.tree import Node, Parser, Script, Unreadable, Word, WordPart, deeper


def read(parser: Parser) -> Node:
    keyword = "(" if parser.text.startswith("(", parser.at) else parser.keyword()
    if keyword in ("!", "time", "coproc"):
        return _prefixed(parser, keyword)
    node = arithmetic(parser)
    if node is None:
        parser.at += len(keyword)
        node = _READERS[keyword](parser)
    while parser.peek() and parser.redirection(node):
        pass
    return node


def function_after_name(parser: Parser, named: Node) -> Node:
    """The rest of `name() { ...; }`."""
    if len(named.words) != 1 or named.assignments or not empty_brackets(parser):
        raise Unreadable
    return _function_body(parser, named.words[0])


def _prefixed(parser: Parser, keyword: str) -> Node:
    start = parser.at
    parser.at += len(keyword)
    parser.peek()
    if keyword == "time":
        accept(parser, "-p")
        if parser.peek() != "(" and parser.keyword() not in (*_READERS, "!"):
            parser.at = start
            return parser.simple()  # Before a simple command it is a wrapper like any other.
    node = inner_command(parser)
    return Node("(", [], [[([node], False)]]) if keyword == "coproc" else node


def inner_command(parser: Parser) -> Node:
    parser.depth = deeper(parser.depth)
    node = parser.command()
    parser.depth -= 1
    return node


def accept(parser: Parser, keyword: str) -> bool:
    parser.peek()
    return parser.keyword() == keyword and parser.take(keyword)


def body(parser: Parser, closer: str) -> Script:
    script = parser.nested()
    if not (parser.take(closer) if closer == ")" else accept(parser, closer)):
        raise Unreadable
    return script


def arithmetic(parser: Parser) -> Node | None:
    if not parser.text.startswith("((", parser.at):
        return None
    inner = dollars.arithmetic(parser)
    return None if inner is None else Node("((", [[WordPart("unknown", parts=inner)]], [])


def _if(parser: Parser) -> Node:
    bodies = [body(parser, "then"), parser.nested()]
    while accept(parser, "elif"):
        bodies += [body(parser, "then"), parser.nested()]
    if accept(parser, "else"):
        bodies.append(parser.nested())
    if not accept(parser, "fi"):
        raise Unreadable
    return Node("if", [], bodies)


def _while(parser: Parser) -> Node:
    return Node("while", [], [body(parser, "do"), body(parser, "done")])


def _for(parser: Parser) -> Node:
    """Its words are the variable and then the values."""
    parser.peek()
    if counter := arithmetic(parser):
        words: list[Word] = ["", *counter.words]
    else:
        words = [parser.word()]
        parser.skip_lines()
        if accept(parser, "in"):
            while parser.peek() not in ";\n":
                words.append(parser.word())
        else:
            words.append([WordPart("variable", "@")])
    parser.peek()
    parser.take(";")
    parser.skip_lines()
    for opener, closer in (("do", "done"), ("{", "}")):
        if accept(parser, opener):
            return Node("for", words, [body(parser, closer)])
    raise Unreadable


def _case(parser: Parser) -> Node:
    parser.peek()
    node = Node("case", [parser.word()], [])
    parser.skip_lines()
    closer = "}" if parser.take("{") else "esac"  # zsh has both forms.
    if closer == "esac" and not accept(parser, "in"):
        raise Unreadable
    while parser.skip_lines():
        if accept(parser, closer):
            return node
        parser.take("(")
        while parser.peek() and not parser.take(")"):
            if not parser.take("|"):
                node.words.append(parser.word())
        node.bodies.append(parser.nested())
        if not any(map(parser.take, (";;&", ";;", ";&"))) and parser.keyword() != closer:
            break
    raise Unreadable


def _test(parser: Parser) -> Node:
    """`[[ ... ]]`, in which the shell's operators are only words."""
    words: list[Word] = ["[["]
    while (character := parser.skip_lines()) and not accept(parser, "]]"):
        if character in "()|&<>" and not parser.text.startswith(("<(", ">("), parser.at):
            parser.at += 1
        else:
            words.append(parser.word())
    if not character:
        raise Unreadable
    return Node("", words, [])


def _function(parser: Parser) -> Node:
    parser.peek()
    name = parser.word()
    empty_brackets(parser)
    is_anonymous = isinstance(name, list) and [part.text for part in name] == ["{"]
    if is_anonymous or (parser.skip_lines() != "(" and parser.keyword() not in _READERS):
        raise Unreadable
    return _function_body(parser, name)


def empty_brackets(parser: Parser) -> bool:
    start = parser.at
    if parser.peek() == "(" and parser.take("(") and parser.peek() == ")":
        return parser.take(")")
    parser.at = start
    return False


def _function_body(parser: Parser, name: Word) -> Node:
    parser.skip_lines()
    return Node("function", [name], [[([inner_command(parser)], False)]])


_READERS: dict[str, Callable[[Parser], Node]] = {
    "(": lambda parser: Node("(", [], [body(parser, ")")]),
    "{": lambda parser: Node("{", [], [body(parser, "}")]),
    "if": _if,
    "while": _while,
    "until": _while,
    "for": _for,
    "select": _for,
    "case": _case,
    "[[": _test,
    "function": _function,
}
