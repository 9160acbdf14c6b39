"""Expands a word as far as the line itself tells, and walks the commands in its substitutions."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.inspect import wildcard
from hookkit.inspect.bash import braces
from hookkit.inspect.bash.tree import Walker, WordPart, deeper
from hookkit.inspect.behaviour import listings, output
from hookkit.inspect.commands.command import Pipe
from hookkit.inspect.commands.place import PROCESS_FILE, UNKNOWN, Glob

# Text, and whether it is quoted.
Piece = tuple[str, bool]

# In the value of a variable, bash splits and globs on these, and zsh does not.
_UNQUOTED_ONLY = frozenset(" \t\n*?[")


def glob(text: str, pattern: str) -> Glob:
    word = Glob(text)
    word.pattern = pattern
    return word


def fields(shell: Walker, parts: Sequence[WordPart], split: bool) -> list[str]:
    variants: Sequence[Sequence[WordPart]] = [parts]
    if split and any(part.is_bare and "{" in part.text for part in parts):
        variants = braces.expand(shell, list(parts))
    return [_joined(field) for variant in variants for field in _split(shell, variant, split) if field]


def _split(shell: Walker, parts: Sequence[WordPart], split: bool) -> list[list[Piece]]:
    found: list[list[Piece]] = [[]]
    previous = ""
    for part in _with_tilde(parts):
        shell.differs |= previous == "variable" and part.text.startswith((":", "["))
        previous = part.kind
        if part.kind == "text":
            if part.text or len(parts) != 3 or not parts[1].text.endswith("@"):  # An empty "$@" is no word.
                found[-1].append((part.text, part.quoted or not split))
            continue
        for index, value in enumerate(_values(shell, part)):
            if index:
                found.append([])
            if part.quoted or not split or (shell.is_zsh and part.kind != "output"):
                found[-1].append((value, not isinstance(value, Glob)))
            else:
                shell.differs |= part.kind == "variable" and not _UNQUOTED_ONLY.isdisjoint(value)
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


def _with_tilde(parts: Sequence[WordPart]) -> Sequence[WordPart]:
    if not parts or not parts[0].is_bare:
        return parts
    before, tilde, after = parts[0].text.partition("~")
    user, slash, rest = after.partition("/")
    is_leading = not before or (before.endswith("=") and before[:-1].isidentifier())
    if not (tilde and is_leading and (slash or len(parts) == 1)):
        return parts
    return [
        WordPart("text", before, False),
        WordPart("~", user),
        WordPart("text", slash + rest, False),
        *parts[1:],
    ]


def _values(shell: Walker, part: WordPart) -> list[str]:
    if part.kind == "~":
        if not part.text or shell.line.home.endswith("/" + part.text):
            return shell.variables["HOME"]
        if part.text[0].isalpha():  # Another account's home.
            shell.plain = False
            return ["/home/" + UNKNOWN]
        part = WordPart("variable", {"+": "PWD", "-": "OLDPWD"}.get(part.text, ""))
    shell.plain &= (part.kind, part.text) == ("variable", "HOME") and not part.parts
    if part.kind == "doubt":
        return []
    shell.depth = deeper(shell.depth)
    values = _EXPANDERS[part.kind](shell, part) if part.kind in _EXPANDERS else shell.zsh_values(part)
    shell.depth -= 1
    if part.kind in ("variable", "parameter") and values == [UNKNOWN]:
        shell.sources += [pipe.branch() for pipe in shell.origins.get(part.text, ())]
    return values


def _unknown(shell: Walker, part: WordPart) -> list[str]:
    shell.differs = True
    _split(shell, part.parts, split=False)
    for word in part.words:
        shell.fields(word)
    return [UNKNOWN]


def _variable(shell: Walker, part: WordPart) -> list[str]:
    name = part.text
    _split(shell, part.parts, split=False)
    if name.isdigit() and int(name):
        values = shell.value("@")[int(name) - 1 : int(name)] or [UNKNOWN]
    elif name.endswith(("@", "*")):
        values = shell.value(name[:-1] or "@")
    else:
        shell.differs |= len(shell.value(name)) > 1 or name == "argv"
        values = shell.value(name)[:1]
    if (part.parts and not any(values)) or not shell.can_repeat(values):
        return [UNKNOWN]
    return [" ".join(values)] if name.endswith("*") else values


def _in_subshell(shell: Walker, part: WordPart, pipe: Pipe | None) -> None:
    outer, mark = shell.pipe, len(shell.changes)
    shell.pipe = pipe
    shell.run(part.script or [])
    shell.undo(mark)
    shell.pipe = outer
    if pipe and part.script and len(part.script) == 1 and shell.line.commands:
        stages, _ = part.script[0]
        if shell.line.commands[-1].span is stages[-1].span:
            pipe.writer = shell.line.commands[-1]


def _output(shell: Walker, part: WordPart) -> list[str]:
    shell.sources.append(pipe := Pipe(None))
    _in_subshell(shell, part, pipe)
    if names := listings.printed_by(pipe.writer):
        return ["\n".join(names)]
    return [output.of(pipe.writer).rstrip("\n")]


def _read_process(shell: Walker, part: WordPart) -> list[str]:
    shell.sources.append(pipe := Pipe(None))
    pipe.is_file = True
    _in_subshell(shell, part, pipe)
    return [PROCESS_FILE]


def _write_process(shell: Walker, part: WordPart) -> list[str]:
    start = len(shell.line.commands)
    _in_subshell(shell, part, None)
    shell.sink = Pipe(shell.sink or shell.pipe)
    shell.sink.readers = shell.line.commands[start:]
    return [PROCESS_FILE]


_EXPANDERS = {
    "variable": _variable,
    "unknown": _unknown,
    "array": _unknown,
    "output": _output,
    "<": _read_process,
    ">": _write_process,
}
