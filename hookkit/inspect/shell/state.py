"""What assignments and builtins such as `cd` change in the shell."""

from __future__ import annotations

from hookkit.inspect.shell.command import UNKNOWN
from hookkit.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.shell.line import Shell
    from hookkit.inspect.shell.syntax import Word

_LONGEST_PATH = 4096
_STACK = "pushd stack"  # No variable can have this name.
_DECLARING = ("export", "declare", "typeset", "local", "readonly")


def assign_all(shell: Shell, assignments: list[Word], command: Command) -> None:
    outer = shell.plain, shell.sources
    shell.sources = []
    for word in assignments:
        if isinstance(word, list) and len(word) == 2 and word[1][0] == "array":
            values = [field for element in word[1][3] for field in shell.fields(element)]
            _store(shell, word[0][1][:-1], values, is_array=True)
        else:
            assign(shell, " ".join(shell.fields(word, split=False)))
    shell.plain, shell.sources = outer
    command.plain = False


def assign(shell: Shell, assignment: str) -> None:
    name, _, value = assignment.partition("=")
    _store(shell, name, [value], is_array=False)


def _store(shell: Shell, name: str, values: list[str], is_array: bool) -> None:
    if "[" in name:
        name, values = name.partition("[")[0], [UNKNOWN]
    elif name.endswith("+"):
        name = name[:-1]
        before = shell.variables.get(name, [UNKNOWN])
        if not shell.spend(len(before) + sum(map(len, before))):
            before = [UNKNOWN]
        values = before + values if is_array else ["".join(before[:1] + values)]
    shell.assign(name, values)


def apply(shell: Shell, command: Command) -> None:
    name, words = command.name, command.words[1:]
    operands = [word for word in words if word == "-" or not word.startswith("-")]
    shell.differs |= name == "chdir" or (name == "cd" and len(operands) == 2) or "-A" in words
    if shell.is_zsh and name in ("cd", "chdir"):
        is_replacement = len(operands) == 2  # `cd old new`
        _move(shell, "cd", [shell.cwd.replace(operands[0], operands[1], 1)] if is_replacement else operands)
    elif shell.is_zsh and name == "set" and words[:1] == ["-A"] and words[1:]:
        shell.assign(words[1], words[2:])
    elif name in ("cd", "pushd", "popd"):
        _move(shell, name, operands)
    elif name in _DECLARING:
        for word in operands:
            if "=" in word:
                assign(shell, word)
                command.plain = False
    elif name in ("set", "shift"):
        if name == "shift" or "--" in words or (words and words[0][:1] not in "-+"):
            shell.assign("@", _positionals(shell, name, words))
    elif name != "printf" or "".join(words[:1]).startswith("-v"):
        command.plain &= name != "printf"
        for word in operands:
            if word.isidentifier():
                shell.assign(word, [UNKNOWN])


def _positionals(shell: Shell, name: str, words: list[str]) -> list[str]:
    if name == "set":
        return words[words.index("--") + 1 :] if "--" in words else words
    given, count = shell.variables.get("@", [UNKNOWN]), "".join(words) or "1"
    is_known = len(count) < 4 and count.isdecimal() and UNKNOWN not in given and shell.spend(len(given))
    return given[int(count) :] if is_known else [UNKNOWN]


def _move(shell: Shell, name: str | None, operands: list[str]) -> None:
    stack = shell.variables.get(_STACK, [UNKNOWN])
    if name == "popd":
        target = stack[-1:] if not operands else []
        shell.assign(_STACK, stack[:-1])
    elif operands == ["-"]:
        target = shell.variables.get("OLDPWD", [])
    else:
        target = operands or (shell.variables["HOME"] if name == "cd" else [])
    if name == "pushd":
        shell.assign(_STACK, [*stack[-32:], shell.cwd])
    folder = entered(shell.cwd, target[0] if target else UNKNOWN)
    shell.assign("OLDPWD", [shell.cwd])
    shell.assign("PWD", [folder])


def entered(folder: str, target: str) -> str:
    """Where `cd target` leads from `folder`: like the shell, it goes by the spelling of `..`."""
    if hasattr(target, "pattern"):
        from hookkit.inspect.shell import places

        found = places.matching(folder, target)
        target = found[0] if len(found) == 1 else UNKNOWN
    path = target if target.startswith(UNKNOWN) else paths.join(folder, target)
    if len(path) > _LONGEST_PATH:
        return UNKNOWN
    return path if UNKNOWN in path else paths.normalize(path)
