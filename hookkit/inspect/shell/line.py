"""Finds the commands that a shell line runs, by walking its tree as the shell would."""

from __future__ import annotations

import sys

from hookkit.inspect.shell.command import PROCESS_FILE, UNKNOWN, Command, Pipe
from hookkit.inspect.shell.programs import STATEFUL, may_wrap
from hookkit.inspect.shell.syntax import MOST_NESTING, Parser, Unreadable, deeper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.inspect.shell.syntax import Node, Redirection, Script, Word

__all__ = ["Command", "Line", "Shell", "scan", "unreadable", "walk"]

_FRAMES = 1000 + 20 * MOST_NESTING
_NOT_FILES = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", PROCESS_FILE)
# What bash takes for plain text and zsh does not. Other differences show as the line is walked.
_ZSH_TEXT = (">!", "&!", "$=", "$~", "$^", "$+", "$#", "***/")
_ZSH_KEYWORDS = ("repeat", "foreach", "nocorrect")


class Line:
    def __init__(self, text: str, home: str, project: str) -> None:
        self.text = text
        self.home = home
        self.project = project
        self.commands: list[Command] = []
        # Work that all of its commands share.
        self.memo: dict[object, Any] = {}


def scan(text: str, cwd: str, home: str, project: str) -> Line:
    """What bash or zsh would run."""
    line = Line(text, home, project)
    if walk(line, cwd, is_zsh=False).differs:
        from hookkit.inspect.shell.zsh import readings

        in_bash, line.commands = line.commands, []
        walk(line, cwd, is_zsh=True)
        line.commands = readings.joined(in_bash, line.commands)
    return line


def walk(line: Line, cwd: str, is_zsh: bool) -> Shell:
    """Add to `line` the commands that one shell runs."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    shell = Shell(line, cwd)
    shell.is_zsh = is_zsh
    shell.read(line.text)
    if shell.uncalled:
        from hookkit.inspect.shell import flow

        flow.call_the_rest(shell)
    return shell


def unreadable(text: str, cwd: str, home: str, project: str) -> Line:
    shell = Shell(Line(text, home, project), cwd)
    shell.give_up(text)
    return shell.line


class Shell:
    """What the shell knows at one point of the line. A variable is a list, as any may be an array."""

    is_zsh = False
    # Whether something so far would mean another thing to zsh.
    differs = False

    def __init__(self, line: Line, cwd: str) -> None:
        self.line = line
        self.variables = {"PWD": [cwd], "HOME": [line.home], "CLAUDE_PROJECT_DIR": [line.project]}
        # Wherever these are, and whichever shell the first is, they run shell code.
        self.variables |= {"SHELL": [UNKNOWN + "/sh"], "BASH": [UNKNOWN + "/bash"]}
        self.changes: list[tuple[str, list[str]]] = []
        self.functions: dict[str, Node] = {}
        self.uncalled: dict[int, tuple[Node, str]] = {}
        self.stdin: str | Command | None = None
        self.pipe: Pipe | None = None
        self.depth = 0
        # Of the command whose words are being expanded.
        self.plain = True
        self.sources: list[Pipe] = []
        self.sink: Pipe | None = None
        # Characters left for loops, calls and variables to repeat, which keeps the work linear.
        self.spare = 100_000 + 4 * len(line.text)

    @property
    def cwd(self) -> str:
        return (self.variables["PWD"] or [UNKNOWN])[0]

    def spend(self, characters: int) -> bool:
        affordable = characters <= self.spare
        if affordable:
            self.spare -= characters
        return affordable

    def assign(self, name: str, values: list[str]) -> None:
        self.changes.append((name, self.variables.get(name, [UNKNOWN])))
        self.variables[name] = values

    def undo(self, mark: int) -> None:
        """Take back what was assigned since `changes` had the length `mark`."""
        while len(self.changes) > mark:
            name, values = self.changes.pop()
            self.variables[name] = values

    def read(self, text: str) -> None:
        script: Script = []
        parser = Parser
        if self.is_zsh:
            from hookkit.inspect.shell.zsh.syntax import ZshParser

            parser = ZshParser
        self.differs |= any(map(text.__contains__, _ZSH_TEXT))
        try:
            parser(text, self.depth).whole(script)
        except Unreadable:
            self.run(script)
            self.give_up(text)
        else:
            self.run(script)

    def read_within_budget(self, text: str) -> None:
        if self.spend(len(text)):
            self.read(text)
        else:
            self.give_up(text)

    def give_up(self, text: str) -> None:
        self.differs = True
        command = self.command([UNKNOWN])
        command.readable, command.span = False, (text, 0, len(text))
        self.line.commands.append(command)

    def run(self, script: Script) -> None:
        for stages, after_or in script:
            mark = len(self.changes)
            if len(stages) == 1:
                self.node(stages[0])
            else:
                self._pipeline(stages)
            if after_or and len(self.changes) > mark:
                from hookkit.inspect.shell import flow

                flow.doubt(self, mark)

    def _pipeline(self, stages: list[Node]) -> None:
        commands, stdin, last = self.line.commands, self.stdin, self.pipe
        feeding = None
        for stage in stages:
            start, mark = len(commands), len(self.changes)
            self.pipe = last if stage is stages[-1] else Pipe(None)
            self.stdin = self.node(stage) or UNKNOWN
            if stage is not stages[-1]:
                self.undo(mark)
            elif not self.is_zsh and len(self.changes) > mark:  # zsh runs the last stage itself.
                self.differs |= any(self.variables[name] != old for name, old in self.changes[mark:])
                self.undo(mark)
            if feeding:
                feeding.readers, feeding.onward = commands[start:], self.pipe
            feeding = self.pipe
        self.stdin = stdin

    def node(self, node: Node) -> Command | None:
        """Returns the command if it is a simple one."""
        if node.kind:
            from hookkit.inspect.shell import flow

            flow.run(self, node)
            return None
        command = self.expand(node, node.words)
        mark, start = len(self.changes), len(self.line.commands)
        if node.assignments:
            from hookkit.inspect.shell import state

            state.assign_all(self, node.assignments, command)
        self.start(command)
        if self.is_zsh:
            from hookkit.inspect.shell.zsh import globs

            globs.start_without_unmatched(self, command)
        if node.assignments and command.words:
            self.undo(mark)
        if command.sources:
            self.connect(command, start)
        return command

    def connect(self, command: Command, start: int) -> None:
        """The commands from `start` on read each `<(...)` of `command`, and may run a `$(...)` as code."""
        readers = self.line.commands[start:]
        for source in command.sources:
            if source.is_file:
                source.readers, source.onward = readers + source.readers, command.pipe
            elif command.name in ("echo", "printf"):  # They pass it on as it is.
                source.onward = command.pipe
        if UNKNOWN in command.words:
            from hookkit.inspect.shell import interpreters

            for reader in readers:
                interpreters.feed_substitutions(reader)

    def command(self, words: list[str]) -> Command:
        command = Command(self.line, words, self.cwd)
        command.stdin, command.pipe, command.is_zsh = self.stdin, self.pipe, self.is_zsh
        return command

    def expand(self, node: Node, words: list[Word]) -> Command:
        """The command that `words` and the redirections of `node` make."""
        outer = self.plain, self.sources, self.sink
        self.plain, self.sources, self.sink = True, [], None
        fields: list[str] = []
        for word in words:
            if isinstance(word, str):
                fields.append(word)
            else:
                fields += self.fields(word)
        command = self.command(fields)
        if node.redirections:
            self._redirect(command, node.redirections)
        command.span, command.plain, command.sources = node.span, self.plain, tuple(self.sources)
        command.pipe = self.sink or self.pipe
        self.plain, self.sources, self.sink = outer
        return command

    def fields(self, word: Word, split: bool = True) -> list[str]:
        if isinstance(word, str):
            return [word]
        if self.is_zsh:
            from hookkit.inspect.shell.zsh import globs

            return globs.fields(self, word, split)
        from hookkit.inspect.shell import expansion

        return expansion.fields(self, word, split)

    def _redirect(self, command: Command, redirections: list[Redirection]) -> None:
        files, texts = [], []
        for operator, word in redirections:
            if operator.startswith("<<"):
                texts.append(" ".join(self.fields(word, split=False)))
                self.differs |= command.stdin is not None
                command.stdin = texts[-1]
                continue
            for target in self.fields(word):
                if operator == "<":
                    self.differs |= command.stdin is not None or target.strip("0123456789") == "-"
                    command.stdin = UNKNOWN if target in _NOT_FILES else None
                is_descriptor = operator.endswith("&") and (target == "-" or target.rstrip("-").isdigit())
                if not is_descriptor and target not in _NOT_FILES:
                    files.append((target, ">" in operator))
                    self.plain &= ">" not in operator and not target.startswith(("/dev/tcp", "/dev/udp"))
        command.redirections = tuple(files)
        if self.is_zsh:  # It reads every input in turn, where bash reads the last.
            from hookkit.inspect.shell import output

            if isinstance(self.stdin, Command) and (piped := output.of(self.stdin)) != UNKNOWN:
                texts.insert(0, piped)
            command.stdin = "\n".join(texts) or command.stdin

    def start(self, command: Command) -> None:
        """Record `command`, and follow it into whatever it runs or changes."""
        self.line.commands.append(command)
        name = command.name or ""
        self.differs |= name in _ZSH_KEYWORDS or _looks_like_zsh(command.words)
        if name in self.functions:
            from hookkit.inspect.shell import flow

            flow.call(self, command)
        if name in STATEFUL:
            from hookkit.inspect.shell import state

            state.apply(self, command)
        if may_wrap(name, command.words):
            from hookkit.inspect.shell import wrappers

            self.depth = deeper(self.depth)
            wrappers.follow(self, command)
            self.depth -= 1


def _looks_like_zsh(words: list[str]) -> bool:
    """`{git push}` and `=git`, or an `echo` whose escapes zsh decodes."""
    for word in words:
        if word[:1] == "=" and word.strip("=~"):
            return True
    return bool(words) and (words[0][:1] == "{" or (words[0] == "echo" and "\\" in "".join(words)))
