"""Reads a line of cmd.exe. Its own commands count as the cmdlets that do the same."""

from __future__ import annotations

from hookkit.inspect.behaviour import output
from hookkit.inspect.behaviour.wrapping import mark_as_fed
from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.command import Command, Pipe
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.powershell.tokens import Node
from hookkit.inspect.powershell.walker import Walker
from hookkit.inspect.programs.cmdlets import Argument

# Each is an alias of its cmdlet.
_BUILTINS = "del erase rd rmdir type copy move ren rename md mkdir dir cd chdir pushd popd echo"
_SWITCHES = {"s": "-Recurse", "f": "-Force", "q": "-Force", "y": "-Force"}
_CONDITIONS = ("exist", "defined", "errorlevel")


def follow(shell: Walker, command: Command) -> None:
    for at, word in enumerate(command.words):
        switch = word.lower().replace("//", "/", 1)  # Git Bash needs the slash doubled.
        if at and switch.startswith(("/c", "/k", "/r")):
            rest = list(filter(None, [word.lstrip("/")[1:], *command.words[at + 1 :]]))
            quoted = [f'"{word}"' if " " in word and len(rest) > 1 else word for word in rest]
            return read(shell, " ".join(quoted))
    if command.stdin is not None:
        mark_as_fed(command)
        read(shell, output.of(command.stdin))
    return None


def follow_forfiles(shell: Walker, command: Command) -> None:
    """It runs the line after `/c` for each file that it finds."""
    given = (command.twin or command).arguments
    folder, mask = (given.given("-p") or ["."])[-1], (given.given("-m") or ["*"])[-1]
    for switch, text in zip(command.words, command.words[1:]):
        if switch.lower().lstrip("/-") == "c":
            for name in ("@path", "@PATH", "@file", "@FILE", "@relpath"):
                text = text.replace(name, f'"{folder}/{mask}"')
            read(shell, text)


def split(text: str) -> list[str]:
    return [token.text for token in _tokens(text, operators="")]


def _tokens(text: str, operators: str = "&|()<>\n") -> list[Node]:
    tokens: list[Node] = []
    word: list[str] = []
    is_quoted = False
    characters = iter(text)
    for character in characters:
        if character == '"':
            is_quoted = not is_quoted
            word.append("")
        elif is_quoted or not (character.isspace() or character in operators):
            is_escape = character == "^" and operators and not is_quoted
            word.append(next(characters, "") if is_escape else character)
        else:
            if word and not (character == ">" and word in (["1"], ["2"])):
                tokens.append(Node("word", "".join(word)))
            word = []
            if character in operators:
                tokens.append(Node(character))
    return [*tokens, Node("word", "".join(word))] if word else tokens


def _loop_variable(words: list[str]) -> str:
    """The `f` of `for %f in`."""
    is_loop = len(words) > 2 and words[0].lower().lstrip("@") == "for" and words[-1].lower() == "in"
    return words[-2].lstrip("%" + UNKNOWN) if is_loop else ""


def _expanded(shell: Walker, word: str, loops: dict[str, str]) -> str:
    """A loop's variable gives all of its items, one to a line."""
    if word.startswith("%") and len(letter := word.lstrip("%~")) == 1:
        return loops.get(letter, UNKNOWN + letter)
    pieces = word.split("%")
    for at in range(1, len(pieces), 2):
        name = "pwd" if pieces[at].lower() == "cd" else "env:" + pieces[at]
        pieces[at] = " ".join(shell.variable(name)) if at + 1 < len(pieces) else UNKNOWN
    return "".join(pieces)


def read(shell: Walker, text: str) -> None:
    if not shell.spend(len(text) * (1 + text.count("%") * ("(" in text))):
        return shell.give_up(text)
    commands, last = shell.line.commands, shell.pipe
    words: list[str] = []
    files: list[tuple[str, bool]] = []
    loops: dict[str, str] = {}
    looping = ""  # The variable whose items are being listed.
    feeding, before = None, ""
    for token in [*_tokens(text), Node("\n")]:
        if token.kind == "word":
            word = _expanded(shell, token.text, loops)
            if before not in ("<", ">"):
                words += word.split("\n")
            elif windows_paths.is_file(word) and not word.isdecimal():
                files.append((shell.path(word), before == ">"))
        elif token.kind == "(" and (variable := _loop_variable(words)):
            is_listed = not any(word.lower() in ("/f", "/l") for word in words)
            loops[variable], looping, words = UNKNOWN, variable if is_listed else "", []
        elif token.kind == ")" and looping:
            loops[looping], looping, words = "\n".join(words), "", []
        elif token.kind == "&" and before == ">":
            continue
        elif token.kind == "|" and before == "|":
            feeding = None
        elif token.kind not in "<>":
            start = len(commands)
            shell.pipe = Pipe(None) if token.kind == "|" else last
            _run(shell, words, files)
            if feeding:
                feeding.readers, feeding.onward = commands[start:], shell.pipe
            feeding = shell.pipe if token.kind == "|" else None
            shell.stdin = UNKNOWN if feeding else None
            words, files = [], []
        before = token.kind
    return None


def _start(words: list[str]) -> int:
    """Where the command is, after `if exist x`, `do`, `call` and their like."""
    at = 0
    while at < len(words):
        word = words[at].lower().lstrip("@")
        if word == "if":
            at += 1
            while at < len(words) and words[at].lower() in ("not", "/i"):
                at += 1
            first = "".join(words[at : at + 1]).lower()
            at += 1 if "==" in first.rstrip("=") else 2 if first in _CONDITIONS else 3
        elif word in ("do", "else", "call", "start", "") or (at and word in ("/b", "/wait", "/min")):
            at += 1
        else:
            break
    return at


def _run(shell: Walker, words: list[str], files: list[tuple[str, bool]]) -> None:
    first, *rest = words[_start(words) :] or [""]
    first = first.lstrip("@")
    name, slash, switches = first.lower().partition("/")
    text = " ".join(words)
    span = (text, 0, len(text))
    if name in _BUILTINS.split():
        arguments = _arguments(name, [slash + switches, *rest] if slash else rest)
        shell.cmdlet(name, arguments, span, files, Pipe(None))
    elif name == "set":
        variable, _, value = " ".join(rest).partition("=")
        shell.set_variable(shell.key("env:" + variable), [value])
        shell.record_opaque(span, files)
    elif name != "rem" and (first or files):
        shell.record(shell.command([first, *rest] if first else []), span, files)


def _arguments(name: str, words: list[str]) -> list[Argument]:
    arguments: list[Argument] = []
    for word in words:
        letters = word.lower().lstrip("/").split("/")
        if word.startswith("/") and all(len(letter.partition(":")[0].lstrip("-")) == 1 for letter in letters):
            arguments += [(_SWITCHES[letter], None) for letter in letters if letter in _SWITCHES]
        else:
            arguments.append(("", [word]))
    operands = [word for flag, values in arguments if not flag for word in values or ()]
    if name in ("cd", "chdir", "pushd"):  # They need no quotes, and alone they go nowhere.
        return [("", [" ".join(operands) or "."])]
    return arguments
