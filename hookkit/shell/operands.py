"""The files that a command names, and which of them it changes."""

from __future__ import annotations

from hookkit.lean import files as disk
from hookkit.lean import paths
from hookkit.shell.command import PROCESS_FILE, UNKNOWN
from hookkit.shell.file_table import FILES
from hookkit.shell.option_table import OPTIONS
from hookkit.shell.programs import WRAPPERS, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookkit.shell.command import Command

    # A word, and whether the file that it names is written.
    Named = list[tuple[str, bool]]

# Stands in a path for the part that is known only at run time.
_SOMEWHERE = "…"
_LONGEST_PATH = 4096


def files(command: Command) -> list[tuple[str, bool]]:
    """Absolute paths, globs expanded, each once."""
    found: dict[str, bool] = {}
    if named := _named(command):
        _add(found, named, command.base)
    if command.redirections:
        _add(found, command.redirections, command.cwd)
    return list(found.items())


def _add(found: dict[str, bool], named: Iterable[tuple[str, bool]], folder: str) -> None:
    from hookkit.shell import places

    for word, writes in named:
        for path in places.matching(folder, word) if _may_be_path(word) else ():
            if UNKNOWN in path:
                path = paths.normalize(path.replace(UNKNOWN, _SOMEWHERE))
            found[path] = writes or found.get(path, False)


def _may_be_path(word: str) -> bool:
    is_text = len(word) > _LONGEST_PATH or "\n" in word or "://" in word
    return not is_text and word not in ("", "-", UNKNOWN, PROCESS_FILE)


def _named(command: Command) -> Named:
    if not command.readable:
        from hookkit.shell.mentions import words_of

        words = {word.replace("\\", "/") for word in words_of(command.text) if not word.startswith("-")}
        return [(command.line.home + word[1:] if word[0] == "~" else word, True) for word in sorted(words)]
    if len(command.words) < 2 or (FILES.get(command.name or "") == "none" and command.name not in OPTIONS):
        return []  # Without reading its options.
    arguments = command.arguments
    by_flags = [(value, kind == ">") for _, value, kind, _ in arguments.flags if kind in ("<", ">") and value]
    return _by_operands(command) + by_flags


def _row(command: Command) -> dict[str, str]:
    key = command.arguments.key
    row = FILES.get(key)
    if row is None:
        row = "by=wrapper" if key in WRAPPERS else FILES.get(key.partition(" ")[0], "unlisted")
    return settings(row)


def _by_operands(command: Command) -> Named:
    row, arguments = _row(command), command.arguments
    if "none" in row:
        return []

    def has(key: str) -> bool:
        return not arguments.names.isdisjoint(row.get(key, "").split(","))

    subcommands = max(arguments.levels, sum(place <= arguments.subcommand_at for place in arguments.places))
    operands = arguments.operands[subcommands + int(row.get("skip", 0)) :]
    if "suffix" in row and _has_separate_suffix(command):
        operands = operands[1:]
    if "script" in row and not has("script"):
        operands = operands[1:]
    writes = row.get("write") == "" or has("write")
    named = [(word, writes) for word in operands]
    if "unlisted" in row:  # A bare word is more often a target or a name: `rake test`.
        return [(word, False) for word in operands if _looks_like_path(word, command.base)]
    if "by" in row:
        from hookkit.shell.operand_readers import READERS

        named = READERS[row["by"]](command, operands, writes)
    return [(word, False) for word, _ in named] if has("not") else named


def _looks_like_path(word: str, folder: str) -> bool:
    return "." in word or "/" in word or hasattr(word, "pattern") or disk.exists(paths.join(folder, word))


def _has_separate_suffix(command: Command) -> bool:
    """BSD's `sed -i '' ...` and `sed -i .bak ...`."""
    arguments = command.arguments
    if not arguments.operands or not command.words[arguments.places[0] - 1].endswith(("i", "I")):
        return False
    suffix = arguments.operands[0]
    return not suffix or (suffix.startswith(".") and len(arguments.operands) > 1 and "/" not in suffix)
