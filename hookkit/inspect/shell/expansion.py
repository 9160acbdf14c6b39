"""Expands a word as far as the line itself tells, and walks the commands in its substitutions."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.shell.command import PROCESS_FILE, UNKNOWN, Pipe
from hookkit.inspect.shell.syntax import deeper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.inspect.shell.line import Shell
    from hookkit.inspect.shell.syntax import Part, Script

    # Text, and whether it is quoted.
    Piece = tuple[str, bool]

# In the value of a variable, bash splits and globs on these, and zsh does not.
_UNQUOTED_ONLY = frozenset(" \t\n*?[")


class Glob(str):
    """A word that the shell matches against files. In `pattern` its quoted characters are escaped."""

    pattern: str


def glob(text: str, pattern: str) -> Glob:
    word = Glob(text)
    word.pattern = pattern
    return word


def fields(shell: Shell, parts: list[Part], split: bool) -> list[str]:
    """The arguments that a word becomes. Without `split` it is as if in double quotes, but for `~`."""
    variants = [parts]
    if split and any(part[0] == "text" and not part[2] and "{" in part[1] for part in parts):
        from hookkit.inspect.shell import braces

        variants = braces.expand(shell, parts)
    return [_joined(field) for variant in variants for field in _split(shell, variant, split) if field]


def _split(shell: Shell, parts: list[Part], split: bool) -> list[list[Piece]]:
    found: list[list[Piece]] = [[]]
    previous = ""
    for kind, text, quoted, inner in _with_tilde(parts):
        shell.differs |= previous == "variable" and text.startswith((":", "["))
        previous = kind
        if kind == "text":
            if text or len(parts) != 3 or not parts[1][1].endswith("@"):  # An empty "$@" is no word.
                found[-1].append((text, quoted or not split))
            continue
        for index, value in enumerate(_values(shell, kind, text, inner)):
            if index:
                found.append([])
            if quoted or not split or (shell.is_zsh and kind != "output"):
                found[-1].append((value, not isinstance(value, Glob)))
            else:
                shell.differs |= kind == "variable" and not _UNQUOTED_ONLY.isdisjoint(value)
                _add_unquoted(found, value)
    return found


def _add_unquoted(found: list[list[Piece]], value: str) -> None:
    if value[:1].isspace():
        found.append([])
    for index, piece in enumerate(value.split()):
        if index:
            found.append([])
        found[-1].append((piece, False))
    if value[-1:].isspace():
        found.append([])


def _joined(pieces: list[Piece]) -> str:
    text = "".join([text for text, _ in pieces])
    if any(not quoted and ("*" in text or "?" in text or "[" in text) for text, quoted in pieces):
        return glob(text, "".join([wildcard.escape(text) if quoted else text for text, quoted in pieces]))
    return text


def _with_tilde(parts: list[Part]) -> list[Part]:
    if not parts or parts[0][0] != "text" or parts[0][2]:
        return parts
    before, tilde, after = parts[0][1].partition("~")
    user, slash, rest = after.partition("/")
    is_leading = not before or (before.endswith("=") and before[:-1].isidentifier())
    if not (tilde and is_leading and (slash or len(parts) == 1)):
        return parts
    return [
        ("text", before, False, None),
        ("~", user, True, None),
        ("text", slash + rest, False, None),
        *parts[1:],
    ]


def _values(shell: Shell, kind: str, name: str, inner: list[Part] | Script) -> list[str]:
    if kind == "~":
        home = shell.variables["HOME"]
        if not name or shell.line.home.endswith("/" + name):
            return home
        kind, name, inner = "variable", {"+": "PWD", "-": "OLDPWD"}.get(name, ""), []
    shell.plain &= (kind, name, inner) == ("variable", "HOME", [])
    if kind == "doubt":
        return []
    shell.depth = deeper(shell.depth)
    values = (_EXPANDERS.get(kind) or _zsh_expander(kind))(shell, name, inner)
    shell.depth -= 1
    return values


def _zsh_expander(kind: str) -> Callable[[Shell, str, Any], list[str]]:
    from hookkit.inspect.shell.zsh import globs

    return globs.EXPANDERS[kind]


def _unknown(shell: Shell, name: str, inner: list[Part]) -> list[str]:
    shell.differs = True
    _split(shell, inner, split=False)
    return [UNKNOWN]


def _variable(shell: Shell, name: str, fallback: list[Part]) -> list[str]:
    _split(shell, fallback, split=False)
    if name.isdigit() and int(name):
        given = shell.variables.get("@", [UNKNOWN])
        values = given[int(name) - 1 : int(name)] or [UNKNOWN]
    elif name.endswith(("@", "*")):
        values = shell.variables.get(name[:-1] or "@", [UNKNOWN])
    else:
        values = shell.variables.get(name, [UNKNOWN])
        shell.differs |= len(values) > 1 or name == "argv"
        values = values[:1]
    if (fallback and not any(values)) or not shell.spend(len(values) + sum(map(len, values))):
        return [UNKNOWN]
    return [" ".join(values)] if name.endswith("*") else values


def _array(shell: Shell, name: str, words: list[list[Part] | str]) -> list[str]:
    shell.differs = True
    for word in words:
        shell.fields(word)
    return [UNKNOWN]


def _in_subshell(shell: Shell, script: Script, pipe: Pipe | None) -> None:
    outer, mark = shell.pipe, len(shell.changes)
    shell.pipe = pipe
    shell.run(script)
    shell.undo(mark)
    shell.pipe = outer


def _output(shell: Shell, name: str, script: Script) -> list[str]:
    from hookkit.inspect.shell import output

    shell.sources.append(pipe := Pipe(None))
    _in_subshell(shell, script, pipe)
    return [output.of_script(shell, script).rstrip("\n")]


def _read_process(shell: Shell, name: str, script: Script) -> list[str]:
    shell.sources.append(pipe := Pipe(None))
    pipe.is_file = True
    _in_subshell(shell, script, pipe)
    return [PROCESS_FILE]


def _write_process(shell: Shell, name: str, script: Script) -> list[str]:
    start = len(shell.line.commands)
    _in_subshell(shell, script, None)
    shell.sink = Pipe(shell.sink or shell.pipe)
    shell.sink.readers = shell.line.commands[start:]
    return [PROCESS_FILE]


_EXPANDERS: dict[str, Callable[[Shell, str, Any], list[str]]] = {
    "variable": _variable,
    "unknown": _unknown,
    "array": _array,
    "output": _output,
    "<": _read_process,
    ">": _write_process,
}
