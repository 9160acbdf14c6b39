"""Cuts Python, JavaScript, Ruby, Perl, PHP or awk into tokens, closely enough to tell code from text."""

from __future__ import annotations

from typing import Literal

from hookkit.inspect.commands import escapes
from hookkit.inspect.commands.place import UNKNOWN

# A "template" is text with expressions in it, and a "shell" is a template that is run.
Token = tuple[Literal["name", "text", "template", "shell", "sign"], str]

_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789$@"
_SIGNS = ("==", "=>", "=~", "!=", "<=", ">=", "::")
_KEYWORDS = ("if", "unless", "while", "and", "or", "not", "return", "split", "grep")
BRACKETS = {"(": ")", "[": "]", "{": "}"}
# Perl's and Ruby's words that quote with any delimiter. The first three take a pattern and a replacement.
_TWICE = ("s", "tr", "y")
_QUOTING = {"perl": (*_TWICE, "m", "q", "qq", "qx"), "ruby": ("%q", "%Q", "%x", "%r")}


def tokens(code: str, language: str) -> list[Token]:
    found: list[Token] = []
    comments = ("//",) if language == "javascript" else ("#", "//") if language == "php" else ("#",)
    at = 0
    while at < len(code):
        character, last = code[at], found[-1] if found else ("sign", "(")
        if character in " \t\r":
            at += 1
        elif code.startswith(comments, at):
            at = _find(code, "\n", at)
        elif code.startswith("/*", at) and "//" in comments:
            at = _find(code, "*/", at) + 2
        elif character in "'\"`":
            at = _string(code, at, language, found)
        elif character == "/" and language != "python" and _expects_a_value(last):
            at = _delimited(code, at + 1, "/")[1]
            found.append(("text", UNKNOWN))
        elif character in _NAME or (character == "%" and language == "ruby"):
            at = _name(code, at, language, found)
        else:
            sign = code[at : at + 2] if code.startswith(_SIGNS, at) else character
            found.append(("sign", "." if sign == "::" else sign))
            at += len(sign)
    return found


def _expects_a_value(last: Token) -> bool:
    """If so, a slash starts a regex and does not divide."""
    kind, text = last
    return text not in ")]}" if kind == "sign" else kind == "name" and text in _KEYWORDS


def _find(code: str, closer: str, start: int) -> int:
    found = code.find(closer, start)
    return found if found >= 0 else len(code)


def _delimited(code: str, start: int, closer: str) -> tuple[str, int]:
    """The text before the next `closer` that no backslash escapes, and the position after that."""
    at = start
    while (end := _find(code, closer, at)) < len(code):
        run, at = code[at:end], end + 1
        if (len(run) - len(run.rstrip("\\"))) % 2 == 0:
            break
    return code[start:end], end + len(closer)


def _string(code: str, at: int, language: str, found: list[Token]) -> int:
    quote, prefix = code[at], ""
    if language == "python":
        quote = quote * 3 if code.startswith(quote * 3, at) else quote
        if (
            found
            and found[-1][0] == "name"
            and code[at - 1].isalpha()
            and not found[-1][1].lower().strip("rbfu")
        ):
            prefix = found.pop()[1].lower()
    text, end = _delimited(code, at + len(quote), quote)
    text = text if "r" in prefix else escapes.decode(text)
    if quote == "`":
        found.append(("template" if language == "javascript" else "shell", text))
    elif "f" in prefix or (quote == '"' and language in ("ruby", "perl", "php")):
        found.append(("template", text))
    else:
        found.append(("text", text))
    return end


def _name(code: str, at: int, language: str, found: list[Token]) -> int:
    ahead = code[at + 1 : at + 128]
    end = at + 1 + len(ahead) - len(ahead.lstrip(_NAME))
    name, opener = code[at:end], code[end : end + 1]
    if name not in _QUOTING.get(language, ()) or opener in " \n=,;)}":
        found.append(("sign" if name == "%" else "name", name))
        return end
    text, end = _delimited(code, end + 1, BRACKETS.get(opener, opener))
    if name in _TWICE:
        end = _delimited(code, end, BRACKETS.get(opener, opener))[1]
    found.append(("shell" if name.endswith("x") else "template", text))
    return end
