"""The syntax of expansions within a word.

Besides "text", a part is a "variable" (with the parts of its default), the "output" of a script, a
process substitution ("<" or ">"), an "array" of words, or "unknown" (with parts that may run something).
A "doubt" adds no text, and keeps the word from counting as literal.
"""

from __future__ import annotations

from hookkit.inspect.shell.syntax import Node, Parser, Unreadable, deeper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.syntax import Part, Script, Word

NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
_LONGEST_NAME = 256
# With these, a variable that has a value stands for that value.
FALLBACKS = (":-", ":?", ":=", "-", "?", "=")


def read(parser: Parser, parts: list[Part], quoted: bool) -> bool:
    """Add the expansion that starts here to `parts`. False if there is none and the word ends."""
    character = parser.text[parser.at]
    if character == "(":
        return _parenthesis(parser, parts)
    parser.at += 1
    if character == "`":
        parts.append(_backquotes(parser, quoted))
    elif character == "$":
        parts.append(_dollar(parser, quoted))
    else:
        parser.at += 1
        parts.append((character, "", True, substitution(parser)))
    return True


def _dollar(parser: Parser, quoted: bool) -> Part:
    if (inner := arithmetic(parser)) is not None:
        return ("unknown", "", quoted, inner)
    if parser.take("("):
        return ("output", "", quoted, substitution(parser))
    if part := parser.parameter(quoted):
        return part
    if parser.take("{"):
        return _braced(parser, quoted)
    if parser.take("["):
        return ("unknown", "", quoted, enclosed(parser, "[", "]"))
    if not quoted and parser.take("'"):
        from hookkit.inspect.shell import escapes

        return ("text", escapes.decode(_until(parser, "'")), True, None)
    if name := name_here(parser, digits=1):
        return ("variable", name, quoted, [])
    is_translated = not quoted and parser.text.startswith('"', parser.at)
    return ("text", "" if is_translated else "$", True, None)


def name_here(parser: Parser, digits: int) -> str:
    ahead = parser.text[parser.at : parser.at + _LONGEST_NAME]
    name = ahead[: len(ahead) - len(ahead.lstrip(NAME))]
    if name[:1].isdigit():
        name = name[:digits]
    elif not name and ahead[:1] in "@*#?-$!" and not ahead.startswith(("$(", "${")):
        name = ahead[:1]
    parser.at += len(name)
    return name


def _braced(parser: Parser, quoted: bool) -> Part:
    name = name_here(parser, digits=2)
    if parser.take("[@]") or parser.take("[*]"):
        name += parser.text[parser.at - 2]
    is_value = parser.text.startswith(("}", "%/}", *FALLBACKS), parser.at)
    inner = enclosed(parser, "", "}", quoted)
    return ("variable" if is_value else "unknown", name, quoted, inner)


def substitution(parser: Parser) -> Script:
    waiting, parser.heredocs = parser.heredocs, []
    parser.substitutions += 1
    script = parser.nested()
    parser.substitutions -= 1
    if not parser.take(")"):
        raise Unreadable
    waiting += parser.heredocs
    parser.heredocs = waiting
    return script


def _until(parser: Parser, closer: str) -> str:
    """The raw text before the next `closer` that no backslash escapes."""
    text, start = parser.text, parser.at
    while (end := text.find(closer, parser.at)) >= 0:
        run, parser.at = text[parser.at : end], end + 1
        if (len(run) - len(run.rstrip("\\"))) % 2 == 0:
            return text[start:end]
    raise Unreadable


def _backquotes(parser: Parser, quoted: bool) -> Part:
    runs = _until(parser, "`").split("\\\\")
    for character in '`$"' if quoted else "`$":
        runs = [run.replace("\\" + character, character) for run in runs]
    script: Script = []
    try:
        type(parser)("\\".join(runs), deeper(parser.depth)).whole(script)
    except Unreadable:  # The shell reads this only when it gets here, so the rest of the line still runs.
        script.append(([Node("unreadable", [], [])], False))
    return ("output", "", quoted, script)


def arithmetic(parser: Parser) -> list[Part] | None:
    """The expansions in `((...))`. None if it is not here, or turns out to be a subshell in a subshell."""
    start = parser.at
    if start in parser.not_arithmetic or not parser.take("(("):
        return None
    inner = enclosed(parser, "(", ")")
    if parser.take(")"):
        return inner
    parser.not_arithmetic.add(start)
    parser.at = start
    return None


def enclosed(parser: Parser, opener: str, closer: str, quoted: bool = False) -> list[Part]:
    """The quotes and expansions before the matching `closer`."""
    parts: list[Part] = []
    text, unclosed = parser.text, 1
    parser.depth = deeper(parser.depth)
    while unclosed:
        stop = parser.bare_stops.find(1, parser.at)
        if (end := text.find(closer, parser.at, stop + 1)) >= 0:
            stop = end
        character = text[stop : stop + 1]
        if not character:
            raise Unreadable
        unclosed += text.count(opener, parser.at, stop + 1) if opener else 0
        parser.at = stop
        if character == "'" and (quoted or opener):
            _weak_quotes(parser, parts)
        elif character in "'\"\\$`" or (not (quoted or opener) and text.startswith(("<(", ">("), stop)):
            parser.special(parts)
        else:
            unclosed -= character == closer
            parser.at += 1
    parser.depth -= 1
    return parts


def _weak_quotes(parser: Parser, parts: list[Part]) -> None:
    """Single quotes that hide a closing bracket, though not a substitution."""
    parser.special(parts)
    Parser(parts.pop()[1], parser.depth).quoted(parts, "")


def _parenthesis(parser: Parser, parts: list[Part]) -> bool:
    if not parts or parts[-1][2] or parts[-1][0] != "text":
        return False
    last = parts[-1][1][-1]
    if last == "=":
        parser.at += 1
        parts.append(("array", "", True, _elements(parser)))
    elif last in "?*+@!" and not parser.text.startswith("()", parser.at):
        parser.at += 1
        parts.append(("unknown", "", False, enclosed(parser, "(", ")")))  # An extended glob.
    else:
        return False
    return True


def _elements(parser: Parser) -> list[Word]:
    words = []
    parser.depth = deeper(parser.depth)
    while parser.skip_lines() != ")":
        words.append(parser.word())
    parser.depth -= 1
    parser.at += 1
    return words
