"""Finds the commands that a shell line runs, by walking its tree as the shell would."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping

from hookkit.inspect.bash import expansion, flow, variables
from hookkit.inspect.bash.syntax import BashParser
from hookkit.inspect.bash.tree import (
    MOST_NESTING,
    Node,
    Redirection,
    Script,
    Unreadable,
    Walker,
    Word,
    WordPart,
    deeper,
)
from hookkit.inspect.bash.zsh import readings
from hookkit.inspect.bash.zsh import syntax as zsh_syntax
from hookkit.inspect.bash.zsh import words as zsh_words
from hookkit.inspect.behaviour import output, wrappers
from hookkit.inspect.commands.command import Command, Line, Pipe
from hookkit.inspect.commands.place import PROCESS_FILE, UNKNOWN
from hookkit.inspect.commands.shell import Shell
from hookkit.inspect.programs import table
from hookkit.inspect.programs.program import Program

# What follows `pwsh` and `cmd`. It is handed in, as their reader builds on this one.
Launch = Callable[[Shell, Command], None]

_FRAMES = 1000 + 20 * MOST_NESTING
_FURTHEST_SUBCOMMAND = 16
# Opened anew, each is whatever file the line has put behind it: `echo 1<a >/dev/stdout` overwrites `a`.
STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr", PROCESS_FILE)
_NOT_FILES = ("/dev/null", "/dev/tty", *STREAMS)
# What bash takes for plain text and zsh does not. Other differences show as the line is walked.
_ZSH_TEXT = (">!", "&!", "$=", "$~", "$^", "$+", "$#", "***/")
_ZSH_KEYWORDS = ("repeat", "foreach", "nocorrect")


def scan(
    text: str,
    cwd: str,
    home: str,
    project: str,
    given: Mapping[str, str] | None = None,
    launch: Launch | None = None,
) -> Line:
    """What bash or zsh would run. `given` are the variables that the host sets."""
    line = Line(text, home, project)
    if walk(line, cwd, False, given, launch).differs:
        in_bash, line.commands = line.commands, []
        walk(line, cwd, True, given, launch)
        line.commands = readings.joined(in_bash, line.commands)
    return line


def walk(
    line: Line, cwd: str, is_zsh: bool, given: Mapping[str, str] | None = None, launch: Launch | None = None
) -> Bash:
    """Add to `line` the commands that one shell runs."""
    make_room()
    shell = Bash(line, cwd, given or {}, launch)
    shell.is_zsh = is_zsh
    shell.read(line.text)
    if shell.uncalled:
        flow.call_the_rest(shell)
    return shell


def make_room() -> None:
    """For a line that nests as deeply as it may."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))


class Bash(Walker):
    def __init__(self, line: Line, cwd: str, given: Mapping[str, str], launch: Launch | None = None) -> None:
        self._launch = launch
        # Wherever the last two are, and whichever shell `$SHELL` is, they run shell code.
        known = {**given, "PWD": cwd, "HOME": line.home, "SHELL": UNKNOWN + "/sh", "BASH": UNKNOWN + "/bash"}
        known["TMPDIR"] = "/tmp/" + UNKNOWN
        super().__init__(line, {name: [value] for name, value in known.items()})
        self.functions, self.uncalled, self.origins, self.sources = {}, {}, {}, []

    def read(self, text: str) -> None:
        script: Script = []
        parser = zsh_syntax.ZshParser if self.is_zsh else BashParser
        self.differs |= any(map(text.__contains__, _ZSH_TEXT))
        try:
            parser(text, self.depth).whole(script)
        except Unreadable:
            self.run(script)
            self.give_up(text)
        else:
            self.run(script)

    def launch(self, command: Command) -> None:
        if self._launch:
            self._launch(self, command)
        else:
            self.give_up(command.text)

    def give_up(self, text: str) -> None:
        self.differs = True
        super().give_up(text)

    def run(self, script: Script) -> None:
        for stages, after_or in script:
            mark = len(self.changes)
            if len(stages) == 1:
                self.node(stages[0])
            else:
                self._pipeline(stages)
            if after_or and len(self.changes) > mark:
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
            flow.run(self, node)
            return None
        command = self.expand(node)
        mark, start = len(self.changes), len(self.line.commands)
        if node.assignments:
            variables.assign_all(self, node.assignments, command)
        self.start(command)
        if self.is_zsh:
            zsh_words.start_without_unmatched(self, command)
        if node.assignments and command.words:
            self.undo(mark)
            if command.name == "read":  # What `IFS= read x` reads outlasts the prefix.
                variables.apply(self, command)
        if command.sources:
            self.connect(command, start)
        return command

    def expand(self, node: Node) -> Command:
        outer = self.plain, self.sources, self.sink
        self.plain, self.sources, self.sink = True, [], None
        fields: list[str] = []
        for word in node.words:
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
            return zsh_words.fields(self, word, split)
        return expansion.fields(self, word, split)

    def zsh_values(self, part: WordPart) -> list[str]:
        return zsh_words.values(self, part)

    def _redirect(self, command: Command, redirections: list[Redirection]) -> None:
        files, texts = [], []
        for redirection in redirections:
            operator, word = redirection.operator, redirection.word
            if operator.startswith("<<"):
                texts.append(" ".join(self.fields(word, split=False)))
                self.differs |= command.stdin is not None
                command.stdin = texts[-1]
                continue
            for target in self.fields(word):
                if operator == "<":
                    self.differs |= command.stdin is not None or target.strip("0123456789") == "-"
                    command.stdin = UNKNOWN if target in _NOT_FILES else None
                if ">" in operator and target in STREAMS and "<" in self.line.text:
                    self.plain = False
                is_descriptor = operator.endswith("&") and (target == "-" or target.rstrip("-").isdigit())
                if not is_descriptor and target not in _NOT_FILES:
                    files.append((target, ">" in operator))
                    self.plain &= ">" not in operator and not target.startswith(("/dev/tcp", "/dev/udp"))
        command.redirections = tuple(files)
        if self.is_zsh:  # It reads every input in turn, where bash reads the last.
            if isinstance(self.stdin, Command) and (piped := output.of(self.stdin)) != UNKNOWN:
                texts.insert(0, piped)
            command.stdin = "\n".join(texts) or command.stdin

    def start(self, command: Command) -> None:
        self.line.commands.append(command)
        name = command.name or ""
        self.differs |= name in _ZSH_KEYWORDS or _looks_like_zsh(command.words)
        if name in self.functions:
            flow.call(self, command)
        program = table.program(table.family(name))
        if program.has("stateful"):
            variables.apply(self, command)
        if _may_run_more(program, command):
            self.depth = deeper(self.depth)
            wrappers.follow(self, command)
            self.depth -= 1


def _may_run_more(program: Program, command: Command) -> bool:
    """A quick look, which spares most commands the reading of their options."""
    if not set(program.listed("delegates")).isdisjoint(command.words[1:_FURTHEST_SUBCOMMAND]):
        return True
    if program.has("when"):
        text = " ".join([*command.words, *command.exports]).lower()
        return any(sign in text for sign in program.listed("when"))
    return program.has("runs", "language")


def _looks_like_zsh(words: list[str]) -> bool:
    """`{git push}` and `=git`, or an `echo` whose escapes zsh decodes."""
    for word in words:
        if word[:1] == "=" and word.strip("=~"):
            return True
    return bool(words) and (words[0][:1] == "{" or (words[0] == "echo" and "\\" in "".join(words)))
