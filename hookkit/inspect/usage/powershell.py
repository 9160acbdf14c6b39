"""The few PowerShell commands that a usage may judge: cmdlets, git and gh, in a line of plain words.

PowerShell splits `-a.b`, drops empty words and passes quotes on unescaped, so nothing of that kind is taken.
"""

from __future__ import annotations

from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.powershell.commands import Cmdlet

# Of other programs, Windows has a namesake such as `sort`, or a batch file that reads the words again.
_PROGRAMS = ("git", "git.exe", "gh", "gh.exe")
_IN_WORDS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./\\:=~*^%"
_JOINS = ("|", "||", "&&", ";")
_SILENCERS = ("2>&1", "2>$null")
_OPEN_WHAT_IS_PIPED = ("Get-Content", "Select-String")
_YIELD_NO_FILE = ("git", "gh", "Get-Content", "Select-String", "Select-Object", "Sort-Object", "Set-Location")


def words_of(command: Command) -> list[str] | None:
    """As a usage reads them, with paths in our own form. None if there is any doubt."""
    line = command.line
    is_top = command.span[0] == line.text and not command.runner
    if not (command.twin and command.plain and is_top and line.once("plain words", _is_plain, line.text)):
        return None
    if not isinstance(command, Cmdlet):
        words = command.twin.words
        is_clear = all(map(_is_plain_path, words)) and not any(word[:1] == "~" for word in command.words)
        return words if is_clear and words and words[0].lower() in _PROGRAMS else None
    paths = command.bound.get("Path", [])
    if command.name == "Get-ChildItem":  # It shows only names.
        paths = [word.replace("*", "") for word in paths]
    if " --" in command.text or any(":" in word or not _is_plain_path(word) for word in paths):
        return None  # With a colon it may be no file at all, as `Env:` is not.
    if command.name in _OPEN_WHAT_IS_PIPED and "|" in line.text and not _pipes_only_text(line):
        return None
    return [str(word) for word in command.words]


def _pipes_only_text(line: Line) -> bool:
    return all(command.name in _YIELD_NO_FILE for command in line.commands)


def _is_plain_path(word: str) -> bool:
    """It is on this machine, and has no second spelling such as `ENV~1` or `.env.`."""
    if isinstance(word, Glob) or any(mark in word for mark in (UNKNOWN, "//", "/UNC/")):
        return False
    if "~" in word.replace("HEAD~", ""):
        return False
    return all(name in (".", "..") or not name.endswith((".", " ")) for name in word.split("/"))


def _is_plain(text: str) -> bool:
    """Whether it is only commands, each a name and literal words."""
    rest, is_first = text.strip(), True
    if not (rest.isascii() and rest.replace("\n", "").isprintable()):
        return False
    while rest:
        word, rest = _next_word(rest)
        if word in _JOINS:
            is_first = True
        elif _is_literal(word) and (not is_first or word[0].isalpha()):
            is_first = False
        else:
            return False
    return True


def _next_word(text: str) -> tuple[str, str]:
    if text[0] in ";\n":
        return ";", text[1:].lstrip(" ")
    quote, end = "", 0
    while end < len(text) and (quote or text[end] not in " ;\n"):
        if text[end] in (quote or "'\""):
            quote = "" if quote else text[end]
        end += 1
    return text[:end], text[end:].lstrip(" ")


def _is_literal(word: str) -> bool:
    bare, quote, rest = word.replace('"', "'").partition("'")
    if not quote:
        is_split = word.startswith("-") and not word.startswith("--") and not word[1:].isalnum()
        return word in _SILENCERS or not (is_split or word.strip(_IN_WORDS) or word == "--%")
    is_flag = bare.startswith("--") and bare.endswith("=") and not bare.strip(_IN_WORDS)
    if not (is_flag or (not bare and not rest.startswith(("-", "+")))):
        return False
    is_closed = len(rest) > 1 and word[-1] == word[len(bare)] and not rest.endswith("\\'")
    return is_closed and set("'`$\n").isdisjoint(rest[:-1])
