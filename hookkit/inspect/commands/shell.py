"""What every shell keeps track of as its line is walked."""

from __future__ import annotations

from hookkit.inspect.commands import windows_programs
from hookkit.inspect.commands.command import Command, Line, Pipe
from hookkit.inspect.commands.place import UNKNOWN, Machine, Place
from hookkit.inspect.programs import table
from hookkit.system import paths

# No variable can have this name. As one, it is taken back when a subshell ends.
EXPORTS = "exported variables"
_MOST_EXPORTS = 256


class Shell:
    """What the shell knows at one point of the line. A variable is a list, as any may be an array."""

    machine: Machine = "local"
    is_zsh = False
    is_windows = False
    depth = 0

    def __init__(self, line: Line, variables: dict[str, list[str]]) -> None:
        self.line = line
        self.variables = {EXPORTS: [], **variables}
        self.changes: list[tuple[str, list[str]]] = []
        self.stdin: str | Command | None = None
        self.pipe: Pipe | None = None
        # Characters left for loops, calls and variables to repeat, which keeps the work linear.
        self.spare = 100_000 + 4 * len(line.text)

    def read(self, text: str) -> None:
        """Walk `text` as a line of this shell."""
        raise NotImplementedError

    def start(self, command: Command) -> None:
        """Record `command`, and follow it into whatever it runs or changes."""
        raise NotImplementedError

    def launch(self, command: Command) -> None:
        """Follow `pwsh`, `powershell` or `cmd` into what it runs."""
        raise NotImplementedError

    def take_over(self, outer: Shell) -> None:
        """Go on from where a shell of another language stands."""
        self.variables, self.changes, self.spare = outer.variables, outer.changes, outer.spare
        self.stdin, self.pipe, self.depth, self.machine = outer.stdin, outer.pipe, outer.depth, outer.machine

    @property
    def place(self) -> Place:
        return Place((self.variables["PWD"] or [UNKNOWN])[0], self.machine)

    def value(self, name: str) -> list[str]:
        return self.variables.get(name, [UNKNOWN])

    def can_repeat(self, values: list[str]) -> bool:
        return self.spend(len(values) + sum(map(len, values)))

    def spend(self, characters: int) -> bool:
        affordable = characters <= self.spare
        if affordable:
            self.spare -= characters
        return affordable

    def assign(self, name: str, values: list[str]) -> None:
        self.changes.append((name, self.value(name)))
        self.variables[name] = values

    def store(self, target: str, values: list[str], is_array: bool = False) -> None:
        """`target` is what stands before the `=`: a name, `name+` or `name[index]`."""
        if "[" in target:
            target, values = target.partition("[")[0], [UNKNOWN]
        elif target.endswith("+"):
            target = target[:-1]
            before = self.value(target) if self.can_repeat(self.value(target)) else [UNKNOWN]
            values = before + values if is_array else ["".join(before[:1] + values)]
        self.assign(target, values)

    def store_text(self, assignment: str, is_exported: bool = False) -> None:
        target, _, value = assignment.partition("=")
        self.store(target, [value])
        if is_exported:
            self.export(target.removesuffix("+"))

    def export(self, *names: str) -> None:
        """Put them in the environment of the commands that follow, with the values that they have now."""
        entries = [f"{name}={' '.join(self.value(name))}" for name in names]
        self.assign(EXPORTS, self.variables[EXPORTS][-_MOST_EXPORTS:] + entries)

    def unexport(self, *names: str) -> None:
        self.assign(EXPORTS, [*self.variables[EXPORTS][-_MOST_EXPORTS:], *names])

    def undo(self, mark: int) -> None:
        """Take back what was assigned since `changes` had the length `mark`."""
        while len(self.changes) > mark:
            name, values = self.changes.pop()
            self.variables[name] = values

    def read_within_budget(self, text: str) -> None:
        if self.spend(len(text)):
            self.read(text)
        else:
            self.give_up(text)

    def give_up(self, text: str) -> None:
        command = self.command([UNKNOWN])
        command.readable, command.span = False, (text, 0, len(text))
        self.line.commands.append(command)

    def command(self, words: list[str]) -> Command:
        command = Command(self.line, words, self.place)
        name = (command.name or "").lower()
        is_on_windows = paths.WINDOWS and self.place.is_local
        is_spelt_so = name.endswith((".exe", ".cmd")) or (is_on_windows and "\\" in name)
        if self.is_windows or is_spelt_so or table.program(name).has("windows"):
            command = windows_programs.WindowsProgram(self.line, words, command.place)
        elif is_on_windows and name:
            command.aliases = (name, name + ".exe")
        command.stdin, command.pipe, command.is_zsh = self.stdin, self.pipe, self.is_zsh
        command.exports = self.variables[EXPORTS]
        return command
