"""The syntax of expansions within a word."""

from __future__ import annotations

from hookkit.inspect.bash.tree import Node, Parser, Script, Unreadable, WordPart, deeper
from hookkit.inspect.commands import escapes

NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
_LONGEST_NAME = 256
# With these, a variable that has a value stands for that value.
FALLBACKS = (":-", ":?", ":=", "-", "?", "=")


def read(parser: Parser, parts: list[WordPart], quoted: bool) -> bool:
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
        parts.append(WordPart("<" if character == "<" else ">", script=substitution(parser)))
    return True


def _dollar(parser: Parser, quoted: bool) -> WordPart:
    if (inner := arithmetic(parser)) is not None:
        return WordPart("unknown", "", quoted, parts=inner)
    if parser.take("("):
        return WordPart("output", "", quoted, script=substitution(parser))
    if part := parser.parameter(quoted):
        return part
    if parser.take("{"):
        return _braced(parser, quoted)
    if parser.take("["):
        return WordPart("unknown", "", quoted, parts=enclosed(parser, "[", "]"))
    if not quoted and parser.take("'"):
        return WordPart("text", escapes.decode(_until(parser, "'")))
    if name := name_here(parser, digits=1):
        return WordPart("variable", name, quoted)
    is_translated = not quoted and parser.text.startswith('"', parser.at)
    return WordPart("text", "" if is_translated else "$")


def name_here(parser: Parser, digits: int) -> str:
    ahead = parser.text[parser.at : parser.at + _LONGEST_NAME]
    name = ahead[: len(ahead) - len(ahead.lstrip(NAME))]
    if name[:1].isdigit():
        name = name[:digits]
    elif not name and ahead[:1] in "@*#?-$!" and not ahead.startswith(("$(", "${")):
        name = ahead[:1]
    parser.at += len(name)
    return name


def _braced(parser: Parser, quoted: bool) -> WordPart:
    name = name_here(parser, digits=2)
    if parser.take("[@]") or parser.take("[*]"):
        name += parser.text[parser.at - 2]
    is_value = parser.text.startswith(("}", "%/}", *FALLBACKS), parser.at)
    inner = enclosed(parser, "", "}", quoted)
    return WordPart("variable" if is_value else "unknown", name, quoted, parts=inner)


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


def _backquotes(parser: Parser, quoted: bool) -> WordPart:
    runs = _until(parser, "`").split("\\\\")
    for character in '`$"' if quoted else "`$":
        runs = [run.replace("\\" + character, character) for run in runs]
    script: Script = []
    try:
        parser.of("\\".join(runs), deeper(parser.depth)).whole(script)
    except Unreadable:  # The shell reads this only when it gets here, so the rest of the line still runs.
        script.append(([Node("unreadable", [], [])], False))
    return WordPart("output", "", quoted, script=script)


def arithmetic(parser: Parser) -> list[WordPart] | None:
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


def enclosed(parser: Parser, opener: str, closer: str, quoted: bool = False) -> list[WordPart]:
    """The quotes and expansions before the matching `closer`."""
    parts: list[WordPart] = []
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


def _weak_quotes(parser: Parser, parts: list[WordPart]) -> None:
    """Single quotes that hide a closing bracket, though not a substitution."""
    parser.special(parts)
    parser.of(parts.pop().text, parser.depth).quoted(parts, "")


def _parenthesis(parser: Parser, parts: list[WordPart]) -> bool:
    if not parts or not parts[-1].is_bare:
        return False
    last = parts[-1].text[-1]
    if last == "=":
        parser.at += 1
        parts.append(WordPart("array", words=_elements(parser)))
    elif last in "?*+@!" and not parser.text.startswith("()", parser.at):
        parser.at += 1
        parts.append(WordPart("unknown", "", False, parts=enclosed(parser, "(", ")")))  # An extended glob.
    else:
        return False
    return True


def _elements(parser: Parser) -> list[list[WordPart]]:
    words = []
    parser.depth = deeper(parser.depth)
    while parser.skip_lines() != ")":
        word = parser.word()
        words.append([WordPart("text", word)] if isinstance(word, str) else word)
    parser.depth -= 1
    parser.at += 1
    return words
