"""One wrapper at work."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.commands.shell import Shell

MOST_INPUTS = 32


class Wrapping:
    def __init__(self, shell: Shell, command: Command) -> None:
        self.shell = shell
        self.command = command
        self.arguments = arguments = command.arguments
        self.program = program = arguments.program
        index = sum(map(int, program.listed("after")))
        # Where the wrapped command starts, and the wrapper's own flags.
        positions = [at for at in arguments.positions[arguments.levels :] if at not in arguments.doubtful]
        has_command = index < len(positions) and not program.has("only")
        self.start = positions[index] if has_command else len(command.words)
        self.flags = {name for name, _, _, at in arguments.flags if at < self.start}

    @property
    def rest(self) -> list[str]:
        return self.command.words[self.start :]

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
        inner.needs_allow, inner.runner = needs_allow, self.command
        if inner.place.folder == self.command.place.folder:  # Redirections start where the wrapper does.
            inner.redirections = self.command.redirections
        if start is not None and not self.program.has("on"):
            inner.wrapper = self.command, start
        self.shell.start(inner)

    def read(self, text: str) -> None:
        """Run `text` as a shell line."""
        if text.strip() == UNKNOWN:
            # A script that a substitution prints counts as piped to the shell.
            reader = Command(self.shell.line, self.command.words[:1], self.command.place)
            mark_as_fed(reader)
            for source in self.command.sources:
                source.readers = [reader]
        self.shell.read_within_budget(text)

    def run_line_or_words(self, words: list[str]) -> None:
        if len(words) == 1:
            self.read(words[0])
        else:
            self.run(words)

    def run_rest(self) -> None:
        """What most wrappers do."""
        command, program = self.command, self.program
        for word in self.rest if program.has("assigns") else ():
            if "=" not in word[1:]:
                break
            self.shell.store_text(word, is_exported=True)
            command.plain = False
            self.start += 1
        words = self.rest
        if words and program.has("package"):
            words[0] = _without_version(words[0])
        if program.has("joined"):
            self.read(" ".join(words))
        elif words:
            command.needs_allow = not self._is_clear()
            self.run(words, self.start)

    def _is_clear(self) -> bool:
        command = self.command
        if not self.program.has("clear") or not command.plain or command.words[0] != command.name:
            return False
        if command.name == "env":
            return self.start == 1
        if any(UNKNOWN in word or isinstance(word, Glob) for word in command.words[: self.start]):
            return False
        # An unlisted long flag may be a shortened one that takes a value.
        kinds = self.program.flags
        return all(kinds[flag] == "=" if flag in kinds else len(flag) < 3 for flag in self.flags)

    def take_inputs(self) -> None:
        """From here on, commands have words that only the run decides, and stdin is taken."""
        self.command.plain = False
        self.shell.stdin = None
        if isinstance(source := self.command.stdin, Command) and source.pipe:
            self.command.sources += (source.pipe.branch(),)

    def affordable(self, words: list[str], mark: str, inputs: list[str]) -> list[str]:
        """`inputs`, or one unknown if putting each in place of `mark` would be too much work."""
        text = " ".join(words)
        size = len(inputs) * len(text) + (text.count(mark) + 1) * sum(map(len, inputs))
        return inputs if len(inputs) <= MOST_INPUTS and self.shell.spend(size) else [UNKNOWN]

    def run_each(self, words: list[str], mark: str, inputs: list[str]) -> None:
        for value in self.affordable(words, mark, inputs if mark in " ".join(words) else inputs[:1]):
            self.run([_filled(word, mark, value) for word in words])


def _filled(word: str, mark: str, value: str) -> str:
    """A glob stays one."""
    if word == mark:
        return value
    return word.replace(mark, value) if mark in word else word


def _without_version(package: str) -> str:
    scope, name = package[:1], package[1:]
    for mark in "@=<>[":
        name = name.partition(mark)[0]
    return scope + name


def mark_as_fed(shell: Command) -> None:
    """A shell that takes its script from a pipe has `-s`, written or not, so a pattern can ask for that."""
    shell.arguments.names.add("-s")
