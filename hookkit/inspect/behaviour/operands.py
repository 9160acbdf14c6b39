"""The files that a command names, and which of them it changes."""

from __future__ import annotations

from collections.abc import Iterable

from hookkit.inspect.behaviour import copies, find, git, readers, windows
from hookkit.inspect.commands import guesses, place
from hookkit.inspect.commands.command import Command, Named
from hookkit.inspect.commands.place import MOST_MATCHES, PROCESS_FILE, UNKNOWN, Glob, Place
from hookkit.inspect.programs import table
from hookkit.inspect.programs.program import FileSetting
from hookkit.system import files as disk
from hookkit.system import paths

# Those whose functions a row may name after `files=`.
MODULES = {"readers": readers, "copies": copies, "git": git, "find": find, "windows": windows}
_LONGEST_PATH = 4096


def files(command: Command) -> list[tuple[str, bool]]:
    """Absolute paths, globs expanded, each once."""
    found: dict[str, bool] = {}
    if not command.place.is_local:
        return []
    if (plain := _without_options(program := command.twin or command)) is None:
        _add(found, command, _named(program), command.base)
    elif plain:
        _add(found, command, plain, command.place)
    if command.redirections:
        _add(found, command, command.redirections, command.place)
    return list(found.items())


def has_setting(command: Command, setting: FileSetting) -> bool:
    """Whether its row has `setting`, either on its own or with a flag that the command has."""
    command = command.twin or command
    row = command.arguments.file_row()
    return row.has(setting) and (not row.listed(setting) or command.arguments.has(*row.listed(setting)))


def _add(found: dict[str, bool], command: Command, named: Iterable[tuple[str, bool]], start: Place) -> None:
    for word, writes in named:
        matches = start.matching(word) if _may_be_path(word) else []
        if len(matches) > MOST_MATCHES:
            command.huge_globs += ((word, start, writes),)
        for path in map(place.shown, matches):
            found[path] = writes or found.get(path, False)


def _may_be_path(word: str) -> bool:
    is_text = len(word) > _LONGEST_PATH or "\n" in word or "://" in word
    return not is_text and word not in ("", "-", UNKNOWN, PROCESS_FILE)


def _without_options(command: Command) -> Named | None:
    """Its files, if its options need not be read to tell them. That spares most commands the work."""
    if not command.readable:
        guessed = {word.replace("\\", "/") for word in guesses.words_of(command.text) if word[0] != "-"}
        return [(command.line.home + word[1:] if word[0] == "~" else word, True) for word in sorted(guessed)]
    row, words = table.program(command.name or ""), command.words[1:]
    if row.has("text"):
        return []
    if row.has("reads") and not any(word.startswith("-") for word in words):
        return [(word, False) for word in words]
    if row.has("none") and words and words[0].isalpha():
        words = words[1:]  # A subcommand, or a target.
    return [] if all(map(_is_bare_flag, words)) else None


def _is_bare_flag(word: str) -> bool:
    if word.startswith("--"):
        return word != "--" and "=" not in word
    return word.startswith("-") and (len(word) == 2 or word[1:].isdigit())


def _named(command: Command) -> Named:
    arguments = command.arguments
    by_flags = [
        (value, kind == ">")
        for _, value, kind, _ in arguments.flags
        if kind in ("<", ">") and value and not value.startswith("!")  # `rg -g '!x'` leaves x out.
    ]
    return _by_operands(command) + by_flags


def _by_operands(command: Command) -> Named:
    arguments = command.arguments
    row = arguments.file_row()
    if row.has("none"):
        return []
    subcommands = max(arguments.levels, sum(at <= arguments.subcommand_at for at in arguments.positions))
    operands = arguments.operands[subcommands + sum(map(int, row.listed("skip"))) :]
    if arguments.doubtful:  # The value of one of these flags, which its row does not list.
        left_out = set(arguments.given("--exclude", "--ignore"))
        operands = [word for word in operands if word not in left_out]
    if not row.lists_files():  # A bare word is more often a target or a name: `rake test`.
        folder = command.base.folder
        return [(word, False) for word in operands if _looks_like_path(word, folder)]
    if row.has("suffix") and _has_separate_suffix(command):
        operands = operands[1:]
    if row.has("script") and not has_setting(command, "script"):
        operands = operands[1:]
    writes = has_setting(command, "write")
    named = [(word, writes) for word in operands]
    for reader in row.listed("files"):
        module, _, function = reader.partition(".")
        named = getattr(MODULES[module], function)(command, operands, writes)
    if command.name == "git" and any(word.startswith(":") for word, _ in named):
        named = [(git.path_of(word), writes) for word, writes in named]
    return [(word, False) for word, _ in named] if has_setting(command, "dry") else named


def _looks_like_path(word: str, folder: str) -> bool:
    return "." in word or "/" in word or isinstance(word, Glob) or disk.exists(paths.join(folder, word))


def _has_separate_suffix(command: Command) -> bool:
    """BSD's `sed -i '' ...` and `sed -i .bak ...`."""
    arguments = command.arguments
    if not arguments.operands or not command.words[arguments.positions[0] - 1].endswith(("i", "I")):
        return False
    suffix = arguments.operands[0]
    return not suffix or (suffix.startswith(".") and len(arguments.operands) > 1 and "/" not in suffix)
