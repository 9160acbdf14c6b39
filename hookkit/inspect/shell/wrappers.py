"""Follows a wrapper, a runner or a shell into the commands that it runs. `programs` says how."""

from __future__ import annotations

from hookkit.inspect.shell.command import PROCESS_FILE, UNKNOWN, Command
from hookkit.inspect.shell.options import grammar
from hookkit.inspect.shell.programs import WRAPPERS, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookkit.inspect.shell.line import Shell

_STDIN = ("-", "/dev/stdin")


class Wrapping:
    """One wrapper at work."""

    def __init__(self, shell: Shell, command: Command, row: str) -> None:
        self.shell = shell
        self.command = command
        self.arguments = arguments = command.arguments
        self.row = settings(row)
        index = arguments.levels + int(self.row.get("skip", 0))
        # Where the wrapped command starts, and the wrapper's own flags.
        has_command = index < len(arguments.places) and "only" not in self.row
        self.start = arguments.places[index] if has_command else len(command.words)
        self.flags = {name for name, _, _, at in arguments.flags if at < self.start}

    def listed(self, key: str) -> list[str]:
        return self.row[key].split(",") if key in self.row else []

    def own(self, *names: str) -> list[str]:
        """The values that it is given for these flags, not those in the wrapped command."""
        flags = self.arguments.flags
        return [value for name, value, _, at in flags if name in names and value and at < self.start]

    def run(self, words: list[str], start: int | None = None, needs_allow: bool = True) -> None:
        """Run `words`, which are the wrapper's own from `start` if that is given."""
        if not words:
            return
        inner = self.shell.command(words)
        inner.plain, inner.sources = self.command.plain, self.command.sources
        inner.needs_allow = needs_allow
        if inner.cwd == self.command.cwd:  # Redirections start where the wrapper does.
            inner.redirections = self.command.redirections
        if start is not None:
            inner.wrapper = self.command, start
        self.shell.start(inner)

    def read(self, text: str) -> None:
        """Run `text` as a shell line."""
        if text.strip() == UNKNOWN:
            # A script that a substitution prints counts as piped to the shell.
            reader = Command(self.shell.line, self.command.words[:1], self.command.cwd)
            _mark_as_fed(reader)
            for source in self.command.sources:
                source.readers = [reader]
        self.shell.read_within_budget(text)


def follow(shell: Shell, command: Command) -> None:
    row = WRAPPERS.get(command.arguments.key)
    if row is None:
        return
    wrapping = Wrapping(shell, command, row)
    excuses = wrapping.listed("not")
    if not wrapping.flags.isdisjoint([*excuses, "--help", "--version"]):
        return
    if wrapping.start < len(command.words) and command.words[wrapping.start] in excuses:
        return
    outer, mark = (shell.stdin, shell.pipe, shell.is_zsh), len(shell.changes)
    if wrapping.row.get("by") == "shell":
        shell.is_zsh = command.name == "zsh"
    shell.stdin, shell.pipe = command.stdin, command.pipe
    if command.arguments.values("@"):
        shell.assign("PWD", [command.base])
    if lines := wrapping.own(*wrapping.listed("line")):
        for line in lines:
            wrapping.read(line)
    elif "only" not in wrapping.row:
        _follower(wrapping.row.get("by", ""))(wrapping)
    shell.stdin, shell.pipe, shell.is_zsh = outer
    if "inline" not in wrapping.row:
        shell.undo(mark)


def _follower(name: str) -> Callable[[Wrapping], None]:
    if name in _FOLLOWERS:
        return _FOLLOWERS[name]
    from hookkit.inspect.shell import repeaters

    return repeaters.FOLLOWERS[name]


def _rest(wrapping: Wrapping) -> None:
    command, row, start = wrapping.command, wrapping.row, wrapping.start
    while "assigns" in row and start < len(command.words) and "=" in command.words[start][1:]:
        from hookkit.inspect.shell import state

        state.assign(wrapping.shell, command.words[start])
        command.plain = False
        start += 1
    words = command.words[start:]
    if words and "package" in row:
        words[0] = _without_version(words[0])
    if "joined" in row:
        wrapping.read(" ".join(words))
    elif words:
        command.needs_allow = not _is_clear(wrapping)
        wrapping.run(words, start)


def _is_clear(wrapping: Wrapping) -> bool:
    command = wrapping.command
    if "clear" not in wrapping.row or not command.plain or command.words[0] != command.name:
        return False
    if command.name == "env":
        return wrapping.start == 1
    rules = grammar(wrapping.arguments.key)
    is_literal = not any(
        UNKNOWN in word or hasattr(word, "pattern") for word in command.words[: wrapping.start]
    )
    # An unlisted long flag may be a shortened one that takes a value.
    return is_literal and all(rules.get(flag, "=" * (len(flag) < 3)) == "=" for flag in wrapping.flags)


def _without_version(package: str) -> str:
    scope, name = package[:1], package[1:]
    for mark in "@=<>[":
        name = name.partition(mark)[0]
    return scope + name


def _env(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    wrapping.start += words[wrapping.start : wrapping.start + 1] == ["-"]
    if lines := wrapping.own("-S", "--split-string"):
        wrapping.read(" ".join([*lines, *map(quote, words[wrapping.start :])]))
    else:
        _rest(wrapping)


def quote(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _shell(wrapping: Wrapping) -> None:
    words, flags = wrapping.command.words[wrapping.start :], wrapping.flags
    while words and words[0].startswith("+"):  # Options that are switched off: `+x`, `+o history`.
        words = words[2 if words[0] in ("+o", "+O") else 1 :]
        if words[:1] == ["-c"]:
            words, flags = words[1:], {*flags, "-c"}
    if "-n" in flags:
        return
    if "-c" in flags:
        wrapping.shell.assign("0", words[1:2] or [UNKNOWN])
        wrapping.shell.assign("@", words[2:])
        wrapping.read("".join(words[:1]))
    elif "-s" in flags or not words:
        wrapping.shell.assign("@", words)
        _read_stdin(wrapping)
    else:
        _source(wrapping)
        _script_file(wrapping)


def _source(wrapping: Wrapping) -> None:
    script = "".join(wrapping.command.words[wrapping.start : wrapping.start + 1])
    if script in _STDIN:
        _read_stdin(wrapping)
    elif script == PROCESS_FILE:
        _mark_as_fed(wrapping.command)
        wrapping.read(UNKNOWN)


def _script_file(wrapping: Wrapping) -> None:
    """A script in a file is a program like any other, and is not looked into."""
    script, *rest = wrapping.command.words[wrapping.start :] or ["-"]
    if script not in (*_STDIN, PROCESS_FILE) and UNKNOWN not in script.rpartition("/")[2]:
        # Whatever allows the interpreter has allowed its script.
        wrapping.run([script if "/" in script else "./" + script, *rest], needs_allow=False)


def _mark_as_fed(shell: Command) -> None:
    """A shell that takes its script from a pipe has `-s`, written or not, so a pattern can ask for that."""
    shell.arguments.names.add("-s")


def _read_stdin(wrapping: Wrapping) -> None:
    from hookkit.inspect.shell import output

    _mark_as_fed(wrapping.command)
    if wrapping.command.stdin is not None:
        wrapping.shell.stdin = None
        wrapping.read(output.of(wrapping.command.stdin))


def _trap(wrapping: Wrapping) -> None:
    operands = wrapping.arguments.operands
    if len(operands) > 1 and operands[0] != "-":
        wrapping.read(operands[0])


def _emulate(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    if "-c" in words[:-1]:
        wrapping.shell.is_zsh = "zsh" in words
        wrapping.read(words[words.index("-c") + 1])


def _zargs(wrapping: Wrapping) -> None:
    """`zargs [OPTIONS --] INPUTS -- COMMAND`"""
    words = wrapping.command.words[1:]
    if words and words[0].startswith("-") and "--" in words:
        words = words[words.index("--") + 1 :]
    if "--" in words:
        end = words.index("--")
        wrapping.run(words[end + 1 :] + words[:end])


def _each_line(wrapping: Wrapping) -> None:
    for line in wrapping.arguments.operands:
        wrapping.read(line)


def _python(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    for name, module, kind, at in wrapping.arguments.flags:
        if name == "-m" and kind and module:
            at += not words[at].endswith(module) or words[at] == "-m"
            wrapping.run([module, *words[at + 1 :]], at)
    if wrapping.flags.isdisjoint(("-c", "-m")):
        _script_file(wrapping)


def _after(*marks: str) -> Callable[[Wrapping], None]:
    def follower(wrapping: Wrapping) -> None:
        words = wrapping.command.words
        start = next((at + 1 for at, word in enumerate(words) if word in marks), len(words))
        wrapping.run(words[start:], start)

    return follower


_FOLLOWERS = {
    "": _rest,
    "env": _env,
    "shell": _shell,
    "source": _source,
    "trap": _trap,
    "emulate": _emulate,
    "zargs": _zargs,
    "each_line": _each_line,
    "python": _python,
    "after_dashes": _after("--"),
    "nix": _after("-c", "--command"),
}
