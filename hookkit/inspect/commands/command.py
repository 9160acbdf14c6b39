"""The commands that a line runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Optional

from hookkit.inspect.commands.place import SOMEWHERE, UNKNOWN, Place
from hookkit.inspect.memo import Memo
from hookkit.inspect.programs import options, table
from hookkit.inspect.programs.options import ParsedArguments
from hookkit.inspect.workspace.contents import Folder

# A word, and whether the file that it names is written.
Named = list[tuple[str, bool]]


# A stand-in for names that a command lists, and the files behind it, given whether folders go whole.
Found = tuple[str, Optional[Callable[[bool], Iterable[Folder]]]]


class Line:
    def __init__(self, text: str, home: str, project: str) -> None:
        self.text = text
        self.home = home
        self.project = project
        self.commands: list[Command] = []
        self.once = Memo().once  # For work that all of its commands share.


class Pipe:
    """Where output goes: the commands that read it, and the pipe that they write to in turn."""

    # Whether it is `<(...)`, which the command that it stands in reads.
    is_file = False
    writer: Command | None = None  # Of a substitution that is one pipeline, its last command.

    def __init__(self, onward: Pipe | None) -> None:
        self.readers: list[Command] = []
        self.onward = onward
        self.branches: list[Pipe] = []  # Where it goes later, through a variable or `xargs`.
        self._answers: dict[object, bool] = {}

    def branch(self) -> Pipe:
        self.branches.append(Pipe(None))
        return self.branches[-1]

    def downstream(self) -> Iterator[Command]:
        pending, seen = [self], set()
        while pending:
            if (pipe := pending.pop()) not in seen:
                seen.add(pipe)
                yield from pipe.readers
                pending += [*pipe.branches, pipe.onward] if pipe.onward else pipe.branches

    def feeds(self, question: object, test: Callable[[Command], bool]) -> bool:
        """`any(map(test, downstream()))`. Pipes remember each `question`, so a pipeline is walked once."""
        pipe: Pipe | None = self
        passed = []
        while pipe and question not in pipe._answers:
            if any(map(test, pipe.readers)) or any(one.feeds(question, test) for one in pipe.branches):
                pipe._answers[question] = True
            else:
                passed.append(pipe)
                pipe = pipe.onward
        answer = pipe is not None and pipe._answers[question]
        for pipe in passed:
            pipe._answers[question] = answer
        return answer


class Command:
    """`name` is the program's base name: "" if there is no program, None if it cannot be told."""

    needs_allow = True
    # Whether it is all there to see: no assignment, no write redirection, no word made at run time.
    plain = True
    readable = True
    is_zsh = False
    # The files that it redirects, and whether it writes each.
    redirections: tuple[tuple[str, bool], ...] = ()
    # The text on its stdin, or the command that writes it.
    stdin: str | Command | None = None
    pipe: Pipe | None = None
    # The pipes of the substitutions in its words.
    sources: tuple[Pipe, ...] = ()
    # The wrapper that runs it, and the position of its name among that wrapper's words.
    wrapper: tuple[Command, int] | None = None
    # The command that makes it of its own words. `xargs` and `find` add others, and so are no `wrapper`.
    runner: Command | None = None
    span = ("", 0, 0)
    exports: Sequence[str] = ()  # In order: NAME=value, or a NAME that was taken out again.
    # The words that matched too many files to list, each with its place and whether it is written.
    huge_globs: tuple[tuple[str, Place, bool], ...] = ()
    # On Windows: its other names, in lower case, and the command in POSIX terms that does the same.
    aliases: tuple[str, ...] = ()
    twin: Command | None = None
    _arguments: ParsedArguments | None = None
    _bare_words: set[str] | None = None

    def __init__(self, line: Line, words: list[str], place: Place) -> None:
        self.line = line
        self.words = words
        self.place = place
        name = words[0].rpartition("/")[2] if words else ""
        self.name = None if UNKNOWN in name else name
        if self.name and name != name.lower():
            self.name = place.program_name(words[0])

    @property
    def text(self) -> str:
        source, start, end = self.span
        return (source[start:end].strip() or " ".join(self.words)).replace(UNKNOWN, SOMEWHERE)

    @property
    def plain_text(self) -> str:
        """The command without its quotes, assignments and redirections, or its program's folder."""
        return " ".join([self.name, *self.words[1:]]).replace(UNKNOWN, SOMEWHERE) if self.name else self.text

    @property
    def bare_words(self) -> set[str]:
        """Every word that could be its subcommand."""
        if self._bare_words is None:
            self._bare_words = {word.strip("./") for word in self.words}
        return self._bare_words

    @property
    def arguments(self) -> ParsedArguments:
        if self._arguments is None:
            self._arguments = options.ParsedArguments(self.name or "", self.words)
        return self._arguments

    @property
    def base(self) -> Place:
        """Where its relative operands start."""
        base = self.place
        for step in self.arguments.values("@"):
            base = Place(base.path(step), base.machine)
        return base

    @property
    def folder(self) -> str | None:
        """Where it takes effect, which for `git --git-dir=DIR` is that repository."""
        given = self.arguments.given(*table.program(self.name or "").listed("acts_in"))
        folder = self.base.path(given[-1]) if given else self.base.folder
        return None if UNKNOWN in folder else folder

    def reads_a_file(self) -> bool:
        return any(not writes for _, writes in self.redirections)

    def assigned(self) -> dict[str, str]:
        """What the line has put in its environment."""
        latest = {entry.partition("=")[0]: entry for entry in self.exports}
        return {name: entry.partition("=")[2] for name, entry in latest.items() if entry != name}

    def downstream(self) -> Iterable[Command]:
        return self.pipe.downstream() if self.pipe else ()

    def feeds(self, question: object, test: Callable[[Command], bool]) -> bool:
        return self.pipe is not None and self.pipe.feeds(question, test)
