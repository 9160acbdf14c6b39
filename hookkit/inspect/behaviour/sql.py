"""The statements that a database client is given, without comments and the contents of strings."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.inspect.behaviour import output
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import SOMEWHERE, UNKNOWN
from hookkit.inspect.programs import table
from hookkit.inspect.programs.program import Program


def statements(command: Command) -> list[str]:
    """Each once, with its white space folded."""
    arguments = command.arguments
    rows = [table.program(arguments.key.partition(" ")[0]), arguments.program]
    program = Program(" ".join(row.row for row in rows))
    if not program.has("sql"):
        return []
    texts = arguments.given(*program.listed("sql"))
    for skipped in program.listed("sql_after")[-1:]:
        texts += arguments.operands[arguments.levels + int(skipped) :]
    texts.append(output.of(command.stdin))
    found = (" ".join(one.split()) for text in texts for one in _split(text, program.has("backslashes")))
    return list(dict.fromkeys(one.replace(UNKNOWN, SOMEWHERE) for one in found if one not in ("", UNKNOWN)))


def _split(text: str, backslashes: bool) -> Iterator[str]:
    """With `backslashes`, as in MySQL: they escape a quote, `#` starts a comment, and `"` quotes text."""
    kept: list[str] = []
    at = 0
    while at < len(text):
        character = text[at]
        end, shown = at + 1, character
        if character == "\\" or (character == "." and not kept):  # The client's own commands.
            end = at + 2 if text[at + 1 : at + 2] in ("g", "G") else _past(text, "\n", at)
            yield from ("".join(kept), text[at:end].partition(";")[0])
            end, kept, shown = min(end, _past(text, ";", at, end)), [], ""
        elif character == ";" or (
            character == "\n" and text[end : end + 3].upper() in ("GO", "GO\n", "GO\r")
        ):
            yield "".join(kept)
            end, kept, shown = end if character == ";" else end + 2, [], ""
        elif character in "'\"`":
            end, shown = _quoted(text, at, backslashes)
        elif character == "$" and (tag := _dollar_tag(text, at)):
            end, shown = _past(text, tag, at + len(tag)), "''"
            if "".join(kept[:3]).upper().rstrip() == "DO":  # Its body runs at once.
                body = _split(text[at + len(tag) : end].removesuffix(tag), backslashes)
                yield from (_without_begin(statement) for statement in body)
        elif character in "-/#*" and (after := _past_comment(text, at, backslashes)):
            end, shown = after, " "
        if kept or shown.strip():
            kept.append(shown)
        at = end
    yield "".join(kept)


def _past(text: str, closer: str, start: int, end: int | None = None) -> int:
    found = text.find(closer, start, end)
    return found + len(closer) if found >= 0 else len(text)


def _quoted(text: str, start: int, backslashes: bool) -> tuple[int, str]:
    """Where it ends, and what is shown of it. A quoted name is kept if it is one word."""
    quote = text[start]
    is_escape_string = text[start - 1 : start] in ("e", "E") and not text[start - 2 : start - 1].isalnum()
    end = start + 1
    while True:
        begin, end = end, _past(text, quote, end)
        run = text[begin : end - 1]
        is_escaped = (backslashes or is_escape_string) and (len(run) - len(run.rstrip("\\"))) % 2
        if end == len(text) or not (is_escaped or text[end] == quote):
            break
        end += not is_escaped
    is_name = quote == "`" or (quote == '"' and not backslashes)
    return end, text[start:end] if is_name and text[start + 1 : end - 1].isidentifier() else "''"


def _dollar_tag(text: str, at: int) -> str:
    name, dollar, _ = text[at + 1 : at + 64].partition("$")
    is_tag = dollar and (not name or name.isidentifier()) and not text[at - 1 : at].isalnum()
    return f"${name}$" if is_tag else ""


def _without_begin(statement: str) -> str:
    first, *rest = statement.split(None, 1) or [""]
    return "".join(rest) if first.upper() == "BEGIN" else statement


def _past_comment(text: str, at: int, backslashes: bool) -> int:
    """0 if none starts here. MySQL runs what is in `/*!50000 ... */`, so only the marks are passed over."""
    if backslashes and text.startswith("/*!", at):
        ahead = text[at + 3 : at + 9]
        return at + 3 + len(ahead) - len(ahead.lstrip("0123456789"))
    if backslashes and text.startswith("*/", at):
        return at + 2
    if text.startswith("/*", at):
        return _past(text, "*/", at + 2)
    if text.startswith("--", at) or (backslashes and text[at] == "#"):
        end = text.find("\n", at)
        return end if end >= 0 else len(text)
    return 0
