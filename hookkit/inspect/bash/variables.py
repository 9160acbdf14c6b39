"""What assignments and builtins such as `cd` change in the shell."""

from __future__ import annotations

from hookkit.inspect.bash.tree import Walker, Word
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN, Glob, Place
from hookkit.inspect.commands.shell import EXPORTS, Shell
from hookkit.system import paths

_LONGEST_PATH = 4096
# No variable can have these names.
_STACK = "pushd stack"
NEXT_LINE = "next line"
_DECLARING = ("export", "declare", "typeset", "local", "readonly")


def assign_all(shell: Walker, assignments: list[Word], command: Command) -> None:
    outer = shell.plain, shell.sources
    for word in assignments:
        shell.sources = []
        if isinstance(word, list) and len(word) == 2 and word[1].kind == "array":
            values = [field for element in word[1].words for field in shell.fields(element)]
            shell.store(word[0].text[:-1], values, is_array=True)
        else:
            assignment = " ".join(shell.fields(word, split=False))
            shell.store_text(assignment, is_exported=bool(command.words))
            shell.origins[assignment.partition("=")[0]] = shell.sources
    command.exports = shell.variables[EXPORTS]
    shell.plain, shell.sources = outer
    command.plain = False


def apply(shell: Walker, command: Command) -> None:
    name, words = command.name, command.words[1:]
    operands = [word for word in words if word == "-" or not word.startswith("-")]
    shell.differs |= name == "chdir" or (name == "cd" and len(operands) == 2) or "-A" in words
    if shell.is_zsh and name in ("cd", "chdir"):
        is_replacement = len(operands) == 2  # `cd old new`
        if is_replacement:
            operands = [shell.place.folder.replace(operands[0], operands[1], 1)]
        move(shell, "cd", operands)
    elif shell.is_zsh and name == "set" and words[:1] == ["-A"] and words[1:]:
        shell.assign(words[1], words[2:])
    elif name in ("cd", "pushd", "popd"):
        move(shell, name, operands)
    elif name in _DECLARING:
        _declare(shell, command, operands)
    elif name in ("set", "shift"):
        if name == "shift" or "--" in words or (words and words[0][:1] not in "-+"):
            shell.assign("@", _positionals(shell, name, words))
    elif name != "printf" or "".join(words[:1]).startswith("-v"):
        command.plain &= name != "printf"
        _overwrite(shell, command, [word for word in operands if word.isidentifier()])


def _declare(shell: Walker, command: Command, operands: list[str]) -> None:
    letters = "".join([word for word in command.words if word.startswith("-")])
    for word in operands:
        name, equals, _ = word.partition("=")
        if equals:
            shell.store_text(word)
            shell.origins[name] = list(command.sources)
            command.plain = False
        if command.name == "export" and "n" in letters:
            shell.unexport(name)
        elif command.name == "export" or "x" in letters:
            shell.export(name.removesuffix("+"))


def _overwrite(shell: Walker, command: Command, names: list[str]) -> None:
    """With what the line does not tell, unless `read` gets the next of a known list."""
    is_read = command.name == "read" and len(names) == 1
    source = command.stdin if is_read else None
    for name in names:
        shell.assign(name, shell.value(NEXT_LINE) if is_read else [UNKNOWN])
        shell.origins[name] = [source.pipe] if isinstance(source, Command) and source.pipe else []
    if command.name == "unset":
        shell.unexport(*names)


def _positionals(shell: Walker, name: str, words: list[str]) -> list[str]:
    if name == "set":
        return words[words.index("--") + 1 :] if "--" in words else words
    given, count = shell.value("@"), "".join(words) or "1"
    is_known = len(count) < 4 and count.isdecimal() and UNKNOWN not in given and shell.spend(len(given))
    return given[int(count) :] if is_known else [UNKNOWN]


def move(shell: Shell, name: str | None, operands: list[str]) -> None:
    stack = shell.value(_STACK)
    if name == "popd":
        target = stack[-1:] if not operands else []
        shell.assign(_STACK, stack[:-1])
    elif operands == ["-"]:
        target = shell.variables.get("OLDPWD", [])
    else:
        target = operands or (shell.variables["HOME"] if name == "cd" else [])
    if name == "pushd":
        shell.assign(_STACK, [*stack[-32:], shell.place.folder])
    folder = _entered(shell.place, target[0] if target else UNKNOWN)
    shell.assign("OLDPWD", [shell.place.folder])
    shell.assign("PWD", [folder])


def _entered(start: Place, target: str) -> str:
    """Where `cd target` leads from `start`: like the shell, it goes by the spelling of `..`."""
    if isinstance(target, Glob):
        found = start.matching(target)
        target = found[0] if len(found) == 1 else UNKNOWN
    path = target if target.startswith(UNKNOWN) else paths.join(start.folder, target)
    if len(path) > _LONGEST_PATH:
        return UNKNOWN
    return path if UNKNOWN in path else paths.normalize(path)
