"""Whether a rule's usages admit a command, with all that its line does around it."""

from __future__ import annotations

import marshal

from hookkit.inspect.commands.command import Command, Line
from hookkit.inspect.commands.place import MOST_MATCHES, UNKNOWN, Glob, Place
from hookkit.inspect.usage import expansions, inputs, powershell, reads
from hookkit.inspect.usage.forms import Form, Loose, Name, Reading

# The forms of each program and the author's own kinds of word, all marshalled, and the secret files.
Usages = tuple[dict[str, bytes], dict[str, bytes], tuple[str, str]]

_SYSTEM_FOLDERS = ("/bin", "/usr/bin")
_MOVES = ("cd", "pushd", "popd", "Set-Location", "Push-Location", "Pop-Location")


def admits(usages: Usages, command: Command) -> bool:
    """A command with no program, such as the head of a loop, needs no form."""
    return command.line.once(("usage", id(usages), command), _is_admitted, usages, command)


def _is_admitted(usages: Usages, command: Command) -> bool:
    if command.name is None or not command.place.is_local:
        return False
    if command.words and not _forms_of(command, usages):
        return False
    if command.twin and not powershell.words_of(command):
        return False
    folder, slash, _ = "".join(command.words[:1]).rpartition("/")
    if slash and folder not in _SYSTEM_FOLDERS:
        return False
    if any(writes or path.startswith(("/dev/tcp", "/dev/udp")) for path, writes in command.redirections):
        return False
    if not (command.plain and command.words) and not expansions.survey(command.line).is_clear:
        return False
    return all(_fits_in(folder, usages, command) for folder in _folders(command))


def _forms_of(command: Command, usages: Usages) -> bytes:
    """Empty if there are none."""
    forms, name = usages[0], command.name or ""
    if name not in forms and command.aliases and not command.twin:  # It is in a bash line on Windows.
        name = next((one for one in forms if one.lower() in command.aliases), name)
    return forms.get(name, b"")


def _folders(command: Command) -> list[str]:
    """Where it may run. A `cd` can fail or be skipped, and only `&&` then stops what follows."""
    first, visited = command.line.once("moves", _moves, command.line)
    if first is None:
        return [command.place.folder]
    outer = command
    while outer.runner:
        outer = outer.runner
    source, _, moved_at = first.span
    between = source[moved_at : outer.span[1]]
    is_sure = outer.span[0] is source and not any(mark in between for mark in (";", "\n", "||"))
    return [command.place.folder] if is_sure else visited


def _moves(line: Line) -> tuple[Command | None, list[str]]:
    """The first `cd`, and all the folders in which the line runs anything."""
    first = next((command for command in line.commands if command.name in _MOVES), None)
    return first, list({command.place.folder for command in line.commands})


def _fits_in(folder: str, usages: Usages, command: Command) -> bool:
    _, kinds, secret = usages
    redirected = [("file", path) for word, _ in command.redirections for path in _expanded(word, folder)]
    if redirected and not reads.are_harmless(redirected, folder, secret, command.line):
        return False
    if not command.words:
        return True
    words = _words(command, folder)
    written = words if command.plain else command.text.split()
    own = _forms_of(command, usages)
    for form in command.line.once(own, marshal.loads, own):
        if form[0] and _lacks_subcommand(form, written):
            continue
        reading = Reading(form, kinds, words)
        if not reading.fits() or not all(inputs.is_run(word, command) for word in reading.runs):
            continue
        if not reading.reads or reads.are_harmless(reading.reads, folder, secret, command.line):
            return True
    return False


def _lacks_subcommand(form: Form, words: list[str]) -> bool:
    """A subcommand must be written out. This is also a quick look, at which most forms fail."""
    choices, count, _ = form[0][0]
    is_word = not count and "<" not in choices and "*" not in choices
    return is_word and set(choices.split("|")).isdisjoint(words)


def _words(command: Command, folder: str) -> list[str]:
    """As the program gets them."""
    if command.twin:
        return powershell.words_of(command) or []
    if command.runner and not command.wrapper:
        return inputs.words_of(command, command.runner)
    words = command.words[1:]
    if not command.plain and expansions.survey(command.line).yields_only_names:
        words = [_as_name(word) if UNKNOWN in word else word for word in words]
    return command.words[:1] + [path for word in words for path in _expanded(word, folder)]


def _as_name(word: str) -> str:
    is_flag_if_empty = word.startswith(UNKNOWN) and word.lstrip(UNKNOWN).startswith("-")
    is_in_flag_name = word.startswith("-") and UNKNOWN in word.partition("=")[0]
    if is_flag_if_empty or is_in_flag_name or isinstance(word, Glob):
        return word
    return Name(word.replace(UNKNOWN, "0"))


def _expanded(word: str, folder: str) -> list[str]:
    if not isinstance(word, Glob) or UNKNOWN in word:
        return [word]
    if UNKNOWN in folder and not word.startswith("/"):
        return [UNKNOWN]
    if any(part.startswith((".*", ".?", ".[")) for part in word.split("/")):
        return [UNKNOWN]  # Before bash 5.2 it matches `..` too.
    found = [path for _, path in zip(range(MOST_MATCHES + 1), Place(folder).every_match(word))]
    if not word.startswith("/"):
        found = [path.removeprefix(folder.rstrip("/") + "/") for path in found]
    # Such a name can become a flag.
    if len(found) > MOST_MATCHES or any(" -" in " " + " ".join(path.split()) for path in found):
        return [UNKNOWN]
    return [Loose(path) for path in found] if len(found) > 1 else found or [str(word)]
