"""What zsh makes of a word: the alternatives and qualifiers of globs, `${^array}` and `=program`."""

from __future__ import annotations

from hookkit.inspect import wildcard
from hookkit.inspect.bash import dollars, expansion
from hookkit.inspect.bash.tree import Walker, WordPart, deeper
from hookkit.inspect.bash.zsh import parameters
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.system import files

_DIGITS = "0123456789"


class Vanishing(Glob):
    """With the qualifier N, a glob that matches nothing is no word at all."""


def fields(shell: Walker, parts: list[WordPart], split: bool) -> list[str]:
    qualifiers = ""
    if split and _ends_in_qualifiers(parts):
        qualifiers = " ".join(expansion.fields(shell, parts[-1].words[0], split=False))
        parts = parts[:-1]
    words = [word for one in _variants(shell, parts, split) for word in expansion.fields(shell, one, split)]
    return _qualified(shell, words, qualifiers.removeprefix("#q")) if qualifiers else words


def _ends_in_qualifiers(parts: list[WordPart]) -> bool:
    return len(parts) > 1 and parts[-1].kind == "group" and len(parts[-1].words) == 1


def _variants(shell: Walker, parts: list[WordPart], split: bool) -> list[list[WordPart]]:
    """One list of parts for each way through the alternatives."""
    variants: list[list[WordPart]] = [[]]
    for part in parts:
        choices = _choices(shell, part) if split else [[part]]
        if len(choices) == 1 and len(variants) == 1:
            variants[0] += choices[0]
        elif shell.spend(
            len(variants) * len(choices) * (len(shell.line.text) if part.has_inner() else len(parts))
        ):
            variants = [variant + choice for variant in variants for choice in choices]
        else:
            return [[WordPart("unknown", parts=parts)]]
    return variants


def _choices(shell: Walker, part: WordPart) -> list[list[WordPart]]:
    if part.kind == "group":
        shell.depth = deeper(shell.depth)
        choices = [variant for choice in part.words for variant in _variants(shell, choice, split=True)]
        shell.depth -= 1
        return choices
    if isinstance(part, parameters.Parameter) and "^" in part.flags:
        return [[WordPart("text", value)] for value in expansion.fields(shell, [part], split=True)]
    if part.is_bare:
        return [[WordPart("text", part.text.replace("***/", "**/"), False)]]
    return [[part]]


def values(shell: Walker, part: WordPart) -> list[str]:
    """Of the kinds of part that only zsh has."""
    if isinstance(part, parameters.Parameter):
        return parameters.values(shell, part)
    if part.kind == "group":  # Where nothing is matched against files, brackets are text.
        texts = [" ".join(expansion.fields(shell, choice, split=False)) for choice in part.words]
        return ["(" + "|".join(texts) + ")"]
    program = "".join(expansion.fields(shell, part.parts, split=False))
    path = shell.place.program_path(program)
    return [program if "/" in program or UNKNOWN in path else path]


def _qualified(shell: Walker, words: list[str], qualifiers: str) -> list[str]:
    """Those that only narrow the match are passed over, so a word may stand for more files than it gets."""
    letters, scripts, prefixes, modifiers = _read_qualifiers(qualifiers)
    if "D" in letters:
        words = words + [hidden for word in words for hidden in _with_dots(word)]
    for script in scripts:
        words = words + [reply for word in words for reply in _replies(shell, script, word)]
    if modifiers:
        words = [parameters.modified(word, modifiers, shell.place.folder) for word in words]
    elif "N" in letters:
        words = list(map(_vanishing, words))
    return prefixes + words


def _read_qualifiers(text: str) -> tuple[set[str], list[str], list[str], str]:
    """The plain letters, the code to run for each file, the words to put before it, and the modifiers."""
    letters, at = set(), 0
    scripts: list[str] = []
    prefixes: list[str] = []
    while (letter := text[at : at + 1]) not in ":":
        at += 1
        ahead = text[at : at + 64]
        if letter in "eP" or (letter in "ugf" and ahead[:1] not in _DIGITS + "=+-?"):
            argument, at = parameters.delimited(text, at)
            if letter in "eP":
                (scripts if letter == "e" else prefixes).append(argument)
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


def _replies(shell: Walker, script: str, word: str) -> list[str]:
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


def start_without_unmatched(shell: Walker, command: Command) -> None:
    """The words after a glob that vanishes move up, and may become the program or its subcommand."""
    kept = [
        word for word in command.words[:-1] if not (isinstance(word, Vanishing) and _is_void(shell, word))
    ]
    if len(kept) < len(command.words) - 1:
        shorter = shell.command([*kept, command.words[-1]])
        shorter.span, shorter.plain = command.span, False
        shell.start(shorter)


def _is_void(shell: Walker, word: str) -> bool:
    return not shell.place.is_local or not files.exists(shell.place.matching(word)[0])
