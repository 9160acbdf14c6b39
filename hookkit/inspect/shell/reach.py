"""Which of a command's flags write a file, run a program, or point at other configuration or a server."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.shell import interpreters, options
from hookkit.inspect.shell import reach_table as table
from hookkit.inspect.shell.file_table import FILES
from hookkit.inspect.shell.programs import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookkit.inspect.shell.options import Arguments

    # A flag's name, its value if it may have one, and the word that it is in.
    Given = tuple[str, "str | None", str]

_NOWHERE = ("-", "/dev/null", "/dev/stdout", "/dev/stderr")


def row_of(arguments: Arguments) -> dict[str, str] | None:
    """The program's row and those of its subcommands, as one. None if it has none."""
    path = [arguments.key.partition(" ")[0], *arguments.operands[:2]]
    keys = (" ".join(path[:end]) for end in range(1, len(path) + 1))
    rows = [table.REACH[key] for key in keys if key in table.REACH]
    return settings(" ".join(rows)) if rows else None


def reaching(arguments: Arguments, words: list[str], end: int) -> Iterator[Given]:
    """The flags that reach among `words[:end]`, with those that the program hands on to another."""
    row = row_of(arguments)
    own_end = _handed_on_from(arguments, row, end)
    for name, value, kind, at in arguments.flags:
        is_own = at < own_end and name != "--"
        if not is_own or _is_misreading(name, words[at], arguments, row):
            continue
        if _reaches(name, value, kind, arguments, row):
            yield name, value, words[at]
    if rest := [word for word in words[own_end:end] if word != "--"]:
        rest.insert(0, "")
        yield from reaching(options.Arguments("", rest), rest, len(rest))


def _handed_on_from(arguments: Arguments, row: dict[str, str] | None, end: int) -> int:
    """Where the words of a script or an inner program start, as in `npm test -- --config x`."""
    starts = [end]
    if not (row and ("data" in row or "all" in row)):
        starts += (at for name, _, _, at in arguments.flags if name == "--")
    if "first" in options.grammar(arguments.key):
        starts += [at for at in arguments.places[arguments.levels :] if at not in arguments.doubtful][:1]
    return min(starts)


def _is_misreading(name: str, word: str, arguments: Arguments, row: dict[str, str] | None) -> bool:
    """`-abc` is read both as one flag and as three. This rules out the reading that is plainly wrong."""
    if word.startswith("--") or "long" in (grammar := options.grammar(arguments.key)):
        return False
    if len(name) > 2:
        return bool(grammar.get(word[:2])) or len(set(name[1:])) == 1
    return word in table.SPELT_OUT and row is None


def _reaches(
    name: str, value: str | None, kind: str, arguments: Arguments, row: dict[str, str] | None
) -> bool:
    key = arguments.key
    if row and (harmless := row.get("!" + name)) is not None:
        choices = map(wildcard.parse, harmless.split(","))
        return bool(harmless) and not any(wildcard.matches(choice, value or "") for choice in choices)
    if kind == ">" and value in _NOWHERE:
        return False
    if any(_is_spelling(name, flag) for flag in _listed(key, row or {})):
        return True
    if row and "all" in row:
        return False
    is_known = bool(options.grammar(key).get(name))
    if value and not is_known and _is_server(value):
        return True
    if len(name) != 2:
        return _name_reaches(name)
    if row is not None:
        return False
    has_value = value is not None and not value.startswith("-")
    return name[1] in table.LETTERS or (has_value and name[1] in table.LETTERS_WITH_VALUE)


def _is_server(value: str) -> bool:
    scheme, is_url, _ = value.partition("://")
    return bool(is_url) and scheme.isalnum() and scheme not in ("s3", "gs")  # These two name files.


def _listed(key: str, row: dict[str, str]) -> Iterator[str]:
    """The flags that one of the tables says reach."""
    yield from (word for word in row if word.startswith("-"))
    yield from (flag for flag, kind in options.grammar(key).items() if kind in (">", "@"))
    yield from interpreters.code_flags(key) - {"-m"}  # A module is judged as a command of its own.
    files = settings(FILES.get(key) or FILES.get(key.partition(" ")[0], ""))
    yield from filter(None, files.get("write", "").split(","))


def _is_spelling(name: str, flag: str) -> bool:
    """Whether `name` is `flag`, or a long one cut short or given with the other number of dashes."""
    if len(name) == 2 or len(flag) == 2:
        return name == flag
    given, full = name.lstrip("-"), flag.lstrip("-")
    return full.startswith(given) if name.startswith("--") else full == given


def _name_reaches(name: str) -> bool:
    parts = _parts(name)
    whole = "".join(parts)
    if not parts or whole in table.HARMLESS_NAMES.split():
        return False
    if len(parts) > 1 and (parts[0] in table.HARMLESS_FIRST or parts[-1] in table.HARMLESS_LAST):
        return False
    stems, words = table.STEMS.split(), table.WORDS.split()
    if any(stem in whole for stem in stems) or not set(words).isdisjoint(parts):
        return True
    if whole.endswith(table.ENDINGS):
        return True
    if parts[-1] in table.WHOLE_WORDS.split():
        return False
    may_be_shortened = name.startswith("--") or len(whole) > 2
    return may_be_shortened and any(word.startswith((whole, parts[-1])) for word in stems + words)


def _parts(name: str) -> list[str]:
    """The words of `--log-file`, `--log_file`, `--log.file` or `--logFile`."""
    spaced = []
    for last, this in zip(" " + name, name):
        if this.isupper() and last.islower():
            spaced.append(" ")
        spaced.append(this if this.isalnum() else " ")
    return "".join(spaced).lower().split()
