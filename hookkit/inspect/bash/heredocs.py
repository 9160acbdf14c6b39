"""The syntax of heredocs, whose bodies begin on the line after their operators."""

from __future__ import annotations

from hookkit.inspect.bash.tree import Parser, Redirection, Unreadable, Word, WordPart, deeper, marking

_LONG = 1 << 16


def announce(parser: Parser, redirection: Redirection, written: str) -> None:
    """Queue a heredoc whose delimiter is `written`. Until its body is read, that is its word."""
    written = written.replace("\\\n", "")
    unquoted = written.replace("'", "").replace('"', "").replace("\\", "")
    if not isinstance(redirection.word, str):
        if "$" in written and unquoted != written:
            raise Unreadable
        redirection.word = unquoted
    parser.heredocs.append((redirection, unquoted == written))


def read_bodies(parser: Parser) -> None:
    waiting, parser.heredocs = parser.heredocs, []
    for redirection, expands in waiting:
        body = _body(parser, str(redirection.word), "\t" if redirection.operator == "<<-" else "")
        redirection.word = _expanding(parser, body) if expands else body


def _body(parser: Parser, delimiter: str, indent: str) -> str:
    text = parser.text
    start = at = parser.at
    stop = parser.at = len(text)
    while (found := text.find(delimiter, at)) >= 0:
        line_start = max(text.rfind("\n", at, found) + 1, at)
        at = text.find("\n", found) + 1 or len(text) + 1
        if not text[line_start:found].strip(indent):
            rest = text[line_start : at - 1].lstrip(indent)[len(delimiter) :]
            # In a substitution, bash lets the closing bracket share the delimiter's line.
            if not rest or (parser.substitutions and rest.lstrip(" ").startswith(")")):
                stop, parser.at = line_start, at - 1 - len(rest) if rest else min(at, len(text))
                break
    body = text[start:stop]
    return "\n".join([line.lstrip(indent) for line in body.split("\n")]) if indent else body


def _expanding(parser: Parser, body: str) -> Word:
    if not ("$" in body or "`" in body or "\\" in body):
        return body
    parts: list[WordPart] = []
    stops = b""
    if len(body) > _LONG:  # Stop only for what runs, and leave its variables as they are written.
        stops = (body.encode("ascii", "replace").replace(b"$(", b"`(") + b"`").translate(marking(b"`\\"))
    parser.of(body, deeper(parser.depth)).quoted(parts, "", stops)
    # A continued line can hide the delimiter, or spell it.
    return [*parts, WordPart("doubt")] if stops or "\\\n" in body else parts
