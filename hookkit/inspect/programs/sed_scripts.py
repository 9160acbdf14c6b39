"""Tells a `sed` script that can neither write a file nor run a program."""

from __future__ import annotations

from hookkit.inspect.programs.options import ParsedArguments

# Line numbers, separators, and the commands that take no text.
_PLAIN = "0123456789,$+~! \t\n;{}pPdDqQ=nNlgGhHx"


def only_prints(arguments: ParsedArguments) -> bool:
    """Whether its script only selects lines, by number or by pattern, and substitutes in them."""
    scripts = arguments.given("-e", "--expression") or arguments.operands[:1]
    return all(map(is_plain, scripts))


def is_plain(script: str) -> bool:
    at = 0
    while at < len(script):
        if script[at] in _PLAIN:
            at += 1
        elif script[at] in ":bt" and "\n" not in script:  # BSD sed takes the rest of the line for the label.
            label = script[at + 1 :].partition(";")[0]
            if label and not label.lstrip(" ").isalnum():
                return False
            at += len(label) + 1
        elif script[at] == "/":
            at = _past(script, at + 1, "/")
        elif script[at] in "sy" and (mark := script[at + 1 : at + 2]) and mark in "/|#,:@":
            at = _past(script, _past(script, at + 2, mark), mark)
            while script[at : at + 1] in ("g", "i", "I"):
                at += 1
        else:
            return False
    return at == len(script)


def _past(script: str, at: int, mark: str) -> int:
    """The place after the next `mark`. Beyond the end if there is none, or a bracket may hide it."""
    start = at
    while at < len(script) and script[at] != mark:
        at += 2 if script[at] == "\\" else 1
    text = script[start:at].replace("[]", "[").replace("[^]", "[")
    is_closed = text.count("[") <= text.count("]") and text.rfind("[") <= text.rfind("]")
    return at + 1 if is_closed else len(script) + 1
