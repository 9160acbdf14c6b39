"""zsh's parameters, `${(flags)=name[subscript]:modifiers}`: their syntax and their values."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.inspect.bash import dollars, expansion
from hookkit.inspect.bash.tree import Parser, Unreadable, Walker, WordPart, deeper
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.system import paths

_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SPLITTING = frozenset("=fszZ0")
# The rest of these change at most the order of the values.
_KNOWN_FLAGS = frozenset("=~^@fszjFULPe" + "oOuniapw")
_LONGEST_FLAGS = 100
_MODIFIERS: dict[str, Callable[[str, str], str]] = {
    "h": lambda path, _: path.rstrip("/").rpartition("/")[0] or ("/" if path.startswith("/") else "."),
    "t": lambda path, _: path.rstrip("/").rpartition("/")[2],
    "r": lambda path, _: path.rpartition(".")[0] if "." in paths.name(path) else path,
    "e": lambda path, _: path.rpartition(".")[2] if "." in paths.name(path) else "",
    "l": lambda path, _: path.lower(),
    "u": lambda path, _: path.upper(),
    **dict.fromkeys("aAP", lambda path, cwd: paths.normalize(paths.join(cwd, path))),
}


class Parameter(WordPart):
    def __init__(self, quoted: bool) -> None:
        super().__init__("parameter", "", quoted)
        # Each flag and sign, with its argument if it takes one.
        self.flags: dict[str, str] = {}
        # What stands in the place of a name, as in `${$(date)}`.
        self.nested: list[WordPart] = []
        self.subscript = ""
        self.modifiers = ""
        # Of the rest: whether it is a default or another operation, and its parts that may run something.
        self.has_default = self.is_opaque = False
        self.rest: list[WordPart] = []


def read(parser: Parser, quoted: bool) -> WordPart | None:
    """What follows a `$`. None if it is no parameter."""
    start, found = parser.at, Parameter(quoted)
    is_braced = parser.take("{")
    if is_braced and parser.take("("):
        _read_flags(parser, found)
    while (sign := parser.text[parser.at : parser.at + 1]) and sign in "=~^+#":
        if sign == "#" and not parser.text[parser.at + 1 : parser.at + 2].isidentifier():
            break
        found.flags[sign] = ""
        parser.at += 1
    name = dollars.name_here(parser, digits=2)
    if not (name or is_braced):
        parser.at = start
        return None
    if not name and parser.text.startswith(("$", '"', "`"), parser.at):
        parser.depth = deeper(parser.depth)
        parser.special(found.nested)
        parser.depth -= 1
    _read_subscript(parser, found)
    while parser.text.startswith(":", parser.at) and parser.text[parser.at + 1 : parser.at + 2] in _MODIFIERS:
        found.modifiers += parser.text[parser.at + 1]
        parser.at += 2
    if is_braced and not parser.take("}"):
        found.has_default = parser.text.startswith(dollars.FALLBACKS, parser.at)
        found.is_opaque = not (found.has_default or parser.text.startswith("%/}", parser.at))
        found.rest += dollars.enclosed(parser, "", "}", quoted)
    if name == "HOME" and parser.text[start : parser.at].strip("{}") == name:
        return WordPart("variable", name)
    found.text = name + "@" if found.subscript == "@" else name
    return found


def delimited(text: str, at: int) -> tuple[str, int]:
    """The argument of a flag or qualifier, such as `:x:` or `{x}`, and the place after it."""
    opener = text[at : at + 1]
    end = text.find(_BRACKETS.get(opener, opener), at + 1)
    return (text[at + 1 : end], end + 1) if end >= 0 else (text[at + 1 :], len(text))


def _read_flags(parser: Parser, found: Parameter) -> None:
    text, at = parser.text[parser.at : parser.at + _LONGEST_FLAGS], 0
    while (flag := text[at : at + 1]) != ")":
        if not flag:
            raise Unreadable
        found.flags[flag], at = delimited(text, at + 1) if flag in "sjlrZgI_" else ("", at + 1)
    parser.at += at + 1


def _read_subscript(parser: Parser, found: Parameter) -> None:
    start = parser.at
    if parser.text.find("]", start, start + _LONGEST_FLAGS) >= 0 and parser.take("["):
        found.rest += dollars.enclosed(parser, "[", "]")
        found.subscript = parser.text[start + 1 : parser.at - 1]


def values(shell: Walker, parameter: Parameter) -> list[str]:
    name, flags = parameter.text, parameter.flags
    expansion.fields(shell, parameter.rest, split=False)
    found = _subscripted(_subject(shell, name, parameter), parameter.subscript)
    if "P" in flags:
        found = shell.value("".join(found))
    if "e" in flags:
        shell.read_within_budget(': "' + " ".join(found).replace('"', "") + '"')
    is_unknown = parameter.is_opaque or "e" in flags or not _KNOWN_FLAGS.issuperset(flags)
    if is_unknown or (parameter.has_default and not any(found)):
        return [UNKNOWN]
    if not shell.can_repeat(found):
        return [UNKNOWN]
    letters = parameter.modifiers + "u" * ("U" in flags) + "l" * ("L" in flags)
    found = _regrouped([modified(value, letters, shell.place.folder) for value in found], name, parameter)
    if "~" in flags and not parameter.quoted:
        found = [field for value in found for field in shell.fields([WordPart("text", value, False)])]
    return found if parameter.quoted else [value for value in found if value]


def _subject(shell: Walker, name: str, parameter: Parameter) -> list[str]:
    if parameter.nested:
        return expansion.fields(shell, parameter.nested, split=not parameter.quoted)
    name = name.removesuffix("@")
    if name.isdecimal() and int(name):
        return shell.variables.get("@", [])[int(name) - 1 : int(name)] or [UNKNOWN]
    is_positional = name in ("*", "argv") or (not name and not parameter.has_default)
    return shell.value("@" if is_positional else name or UNKNOWN)


def _subscripted(found: list[str], subscript: str) -> list[str]:
    if subscript in ("", "@", "*"):
        return found
    if not subscript.removeprefix("-").isdecimal() or len(subscript) > 4 or UNKNOWN in found:
        return [UNKNOWN]
    index = int(subscript)
    return [found[index - (index > 0)]] if 0 < abs(index) <= len(found) else [UNKNOWN]


def _regrouped(found: list[str], name: str, parameter: Parameter) -> list[str]:
    """Joined and split as the flags and the quotes say."""
    flags = parameter.flags
    is_split = not _SPLITTING.isdisjoint(flags)
    stays_apart = name.endswith("@") or "@" in flags or not parameter.quoted
    if "j" in flags or "F" in flags or (len(found) != 1 and (is_split or not stays_apart)):
        found = [flags.get("j", "\n" if "F" in flags else " ").join(found)]
    if is_split:
        separator = "\n" if "f" in flags else flags.get("s") or None
        return [piece for value in found for piece in value.split(separator) if piece]
    return found


def modified(value: str, letters: str, cwd: str) -> str:
    """`value` after modifiers such as `:h` and `:t`."""
    if letters and not (UNKNOWN not in value and set(letters) <= _MODIFIERS.keys()):
        return UNKNOWN
    changed = value
    for letter in letters:
        changed = _MODIFIERS[letter](changed, cwd)
    return expansion.glob(changed, changed) if letters and isinstance(value, Glob) else changed
