"""The files that a command names, and which of them it changes."""

from __future__ import annotations

from hookkit.inspect.shell.command import PROCESS_FILE, UNKNOWN
from hookkit.inspect.shell.file_table import FILES
from hookkit.inspect.shell.programs import WRAPPERS, settings
from hookkit.system import files as disk
from hookkit.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookkit.inspect.shell.command import Command

    # A word, and whether the file that it names is written.
    Named = list[tuple[str, bool]]

# Stands in a path for the part that is known only at run time.
SOMEWHERE = "…"
_LONGEST_PATH = 4096


def files(command: Command) -> list[tuple[str, bool]]:
    """Absolute paths, globs expanded, each once."""
    found: dict[str, bool] = {}
    if (plain := _without_options(command)) is None:
        _add(found, command, _named(command), command.base)
    elif plain:
        _add(found, command, plain, command.cwd)
    if command.redirections:
        _add(found, command, command.redirections, command.cwd)
    return list(found.items())


def huge_globs(command: Command) -> list[tuple[str, str, bool]]:
    """The words of which `files` gave only some matches, each with its folder and whether it is written."""
    return list(command.line.memo.get(("huge", command), ()))


def has_setting(command: Command, setting: str) -> bool:
    return _holds(_row(command), setting, command)


def shown(path: str) -> str:
    return paths.normalize(path.replace(UNKNOWN, SOMEWHERE)) if UNKNOWN in path else path


def _add(found: dict[str, bool], command: Command, named: Iterable[tuple[str, bool]], folder: str) -> None:
    for word, writes in named:
        from hookkit.inspect.shell import places

        matches = places.matching(folder, word) if _may_be_path(word) else []
        if len(matches) > places.MOST_MATCHES:
            command.line.memo.setdefault(("huge", command), []).append((word, folder, writes))
        for path in map(shown, matches):
            found[path] = writes or found.get(path, False)


def _may_be_path(word: str) -> bool:
    is_text = len(word) > _LONGEST_PATH or "\n" in word or "://" in word
    return not is_text and word not in ("", "-", UNKNOWN, PROCESS_FILE)


def _without_options(command: Command) -> Named | None:
    """Its files, if the option tables are not needed to tell them. Most commands need not load them."""
    if not command.readable:
        from hookkit.inspect.shell.mentions import words_of

        guesses = {word.replace("\\", "/") for word in words_of(command.text) if not word.startswith("-")}
        return [(command.line.home + word[1:] if word[0] == "~" else word, True) for word in sorted(guesses)]
    row, words = FILES.get(command.name or ""), command.words[1:]
    if row == "text":
        return []
    if row == "" and not any(word.startswith("-") for word in words):
        return [(word, False) for word in words]
    if row == "none" and words and words[0].isalpha():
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


def _row(command: Command) -> dict[str, str]:
    key = command.arguments.key
    row = FILES.get(key)
    if row is None:
        row = "by=wrapper" if key in WRAPPERS else FILES.get(key.partition(" ")[0], "unlisted")
    return settings(row)


def _holds(row: dict[str, str], setting: str, command: Command) -> bool:
    """Whether the row has `setting`, either on its own or with a flag that the command has."""
    flags = row.get(setting)
    return flags is not None and (not flags or not command.arguments.names.isdisjoint(flags.split(",")))


def _by_operands(command: Command) -> Named:
    row, arguments = _row(command), command.arguments
    if "none" in row:
        return []
    subcommands = max(arguments.levels, sum(place <= arguments.subcommand_at for place in arguments.places))
    operands = arguments.operands[subcommands + int(row.get("skip", 0)) :]
    if arguments.doubtful:  # The value of one of these flags, which the tables do not list for it.
        left_out = set(arguments.given("--exclude", "--ignore"))
        operands = [word for word in operands if word not in left_out]
    if "suffix" in row and _has_separate_suffix(command):
        operands = operands[1:]
    if "script" in row and not _holds(row, "script", command):
        operands = operands[1:]
    writes = _holds(row, "write", command)
    named = [(word, writes) for word in operands]
    if "unlisted" in row:  # A bare word is more often a target or a name: `rake test`.
        folder = command.base
        return [(word, False) for word in operands if _looks_like_path(word, folder)]
    if "by" in row:
        from hookkit.inspect.shell.operand_readers import READERS

        named = READERS[row["by"]](command, operands, writes)
    if command.name == "git" and any(word.startswith(":") for word, _ in named):
        from hookkit.inspect.shell import pathspecs

        named = [(pathspecs.path_of(word), writes) for word, writes in named]
    return [(word, False) for word, _ in named] if _holds(row, "not", command) else named


def _looks_like_path(word: str, folder: str) -> bool:
    return "." in word or "/" in word or hasattr(word, "pattern") or disk.exists(paths.join(folder, word))


def _has_separate_suffix(command: Command) -> bool:
    """BSD's `sed -i '' ...` and `sed -i .bak ...`."""
    arguments = command.arguments
    if not arguments.operands or not command.words[arguments.places[0] - 1].endswith(("i", "I")):
        return False
    suffix = arguments.operands[0]
    return not suffix or (suffix.startswith(".") and len(arguments.operands) > 1 and "/" not in suffix)
