"""What zsh makes of a word: the alternatives and qualifiers of globs, `${^array}` and `=program`."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.shell import dollars, expansion, places
from hookkit.inspect.shell.command import UNKNOWN
from hookkit.inspect.shell.syntax import deeper
from hookkit.inspect.shell.zsh import parameters
from hookkit.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.shell.line import Shell
    from hookkit.inspect.shell.syntax import Part

_DIGITS = "0123456789"


class Vanishing(expansion.Glob):
    """With the qualifier N, a glob that matches nothing is no word at all."""


def fields(shell: Shell, parts: list[Part], split: bool) -> list[str]:
    qualifiers = ""
    if split and _ends_in_qualifiers(parts):
        qualifiers = " ".join(expansion.fields(shell, parts[-1][3][0], split=False))
        parts = parts[:-1]
    words = [word for one in _variants(shell, parts, split) for word in expansion.fields(shell, one, split)]
    return _qualified(shell, words, qualifiers.removeprefix("#q")) if qualifiers else words


def _ends_in_qualifiers(parts: list[Part]) -> bool:
    return len(parts) > 1 and parts[-1][0] == "group" and len(parts[-1][3]) == 1


def _variants(shell: Shell, parts: list[Part], split: bool) -> list[list[Part]]:
    """One list of parts for each way through the alternatives."""
    variants: list[list[Part]] = [[]]
    for part in parts:
        choices = _choices(shell, part) if split else [[part]]
        if len(choices) == 1 and len(variants) == 1:
            variants[0] += choices[0]
        elif shell.spend(len(variants) * len(choices) * (len(shell.line.text) if part[3] else len(parts))):
            variants = [variant + choice for variant in variants for choice in choices]
        else:
            return [[("unknown", "", True, parts)]]
    return variants


def _choices(shell: Shell, part: Part) -> list[list[Part]]:
    kind, text, quoted, inner = part
    if kind == "group":
        shell.depth = deeper(shell.depth)
        choices = [variant for choice in inner for variant in _variants(shell, choice, split=True)]
        shell.depth -= 1
        return choices
    if kind == "parameter" and "^" in inner.flags:
        return [[("text", value, True, None)] for value in expansion.fields(shell, [part], split=True)]
    if kind == "text" and not quoted:
        return [[(kind, text.replace("***/", "**/"), quoted, inner)]]
    return [[part]]


def _unmatched_group(shell: Shell, name: str, alternatives: list[list[Part]]) -> list[str]:
    """Where nothing is matched against files, brackets are text."""
    texts = [" ".join(expansion.fields(shell, choice, split=False)) for choice in alternatives]
    return ["(" + "|".join(texts) + ")"]


def _program_path(shell: Shell, name: str, parts: list[Part]) -> list[str]:
    import shutil

    program = "".join(expansion.fields(shell, parts, split=False))
    return [shutil.which(program) or program] if UNKNOWN not in program else [program]


def _qualified(shell: Shell, words: list[str], qualifiers: str) -> list[str]:
    """Those that only narrow the match are passed over, so a word may stand for more files than it gets."""
    letters, scripts, prefixes, modifiers = _read_qualifiers(qualifiers)
    if "D" in letters:
        words = words + [hidden for word in words for hidden in _with_dots(word)]
    for script in scripts:
        words = words + [reply for word in words for reply in _replies(shell, script, word)]
    if modifiers:
        words = [parameters.modified(word, modifiers, shell.cwd) for word in words]
    elif "N" in letters:
        words = list(map(_vanishing, words))
    return prefixes + words


def _read_qualifiers(text: str) -> tuple[set[str], list[str], list[str], str]:
    """The plain letters, the code to run for each file, the words to put before it, and the modifiers."""
    letters, scripts, prefixes, at = set(), [], [], 0
    while (letter := text[at : at + 1]) not in ":":
        at += 1
        ahead = text[at : at + 64]
        if letter in "eP" or (letter in "ugf" and ahead[:1] not in _DIGITS + "=+-?"):
            argument, at = parameters.delimited(text, at)
            scripts += [argument] * (letter == "e")
            prefixes += [argument] * (letter == "P")
        elif letter == "+":
            scripts.append(ahead[: len(ahead) - len(ahead.lstrip(dollars.NAME))])
            at += len(scripts[-1])
        elif letter in "amcLlf":  # `m+30`, `Lk-5`
            at += len(ahead) - len(ahead.lstrip("MwhmsdkKpPgGtT=").lstrip("+-").lstrip(_DIGITS))
        elif letter in "oO":
            at += ahead[:1] not in "e+"
        else:
            letters.add(letter)
    return letters, scripts, prefixes, text[at:].replace(":", "")


def _with_dots(word: str) -> list[str]:
    """Globs for the names with a leading dot that `word` passes over."""
    folder, slash, name = getattr(word, "pattern", "").rpartition("/")
    if name.startswith("?"):
        names = ["." + name[1:]]
    else:
        names = ["." + name] * name.startswith("*") + [name[1:]] * name.startswith("*.")
    return [expansion.glob(folder + slash + one, folder + slash + one) for one in names]


def _replies(shell: Shell, script: str, word: str) -> list[str]:
    """Run a qualifier's code, which gets each file as REPLY, and may put other words in its place."""
    shell.assign("REPLY", [word])
    shell.assign("reply", [])
    shell.read_within_budget(script)
    shell.plain = False
    return [reply for reply in shell.variables["reply"] + shell.variables["REPLY"] if reply != word]


def _vanishing(word: str) -> str:
    marked = Vanishing(word)
    marked.pattern = getattr(word, "pattern", wildcard.escape(word))
    return marked


def start_without_unmatched(shell: Shell, command: Command) -> None:
    """The words after a glob that vanishes move up, and may become the program or its subcommand."""
    kept = [
        word for word in command.words[:-1] if not (isinstance(word, Vanishing) and _is_void(shell, word))
    ]
    if len(kept) < len(command.words) - 1:
        shorter = shell.command([*kept, command.words[-1]])
        shorter.span, shorter.plain = command.span, False
        shell.start(shorter)


def _is_void(shell: Shell, word: str) -> bool:
    return not files.exists(places.matching(shell.cwd, word)[0])


EXPANDERS: dict[str, Callable[[Shell, str, Any], list[str]]] = {
    "group": _unmatched_group,
    "path": _program_path,
    "parameter": parameters.values,
}
