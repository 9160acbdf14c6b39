"""One command that a line runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from hookkit.inspect.shell.line import Line
    from hookkit.inspect.shell.options import Arguments

# Stands in a word for text that is known only at run time. No real argument can hold it.
UNKNOWN = "\0"
# What a process substitution expands to.
PROCESS_FILE = "/dev/fd/63"


class Pipe:
    """Where output goes: the commands that read it, and the pipe that they write to in turn."""

    # Whether it is `<(...)`, which the command that it stands in reads.
    is_file = False

    def __init__(self, onward: Pipe | None) -> None:
        self.readers: list[Command] = []
        self.onward = onward
        self.answers: dict[object, bool] = {}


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
    # The wrapper that runs it, and the place of its name among that wrapper's words.
    wrapper: tuple[Command, int] | None = None
    span = ("", 0, 0)
    _arguments: Arguments | None = None
    _bare_words: set[str] | None = None

    def __init__(self, line: Line, words: list[str], cwd: str) -> None:
        self.line = line
        self.words = words
        self.cwd = cwd
        name = words[0].rpartition("/")[2] if words else ""
        self.name = None if UNKNOWN in name else name
        if self.name and name != name.lower():
            from hookkit.inspect.shell.places import program_name

            self.name = program_name(words[0], cwd)

    @property
    def text(self) -> str:
        source, start, end = self.span
        return (source[start:end].strip() or " ".join(self.words)).replace(UNKNOWN, "…")

    @property
    def plain_text(self) -> str:
        """The command without its quotes, assignments and redirections, or its program's folder."""
        return " ".join([self.name, *self.words[1:]]).replace(UNKNOWN, "…") if self.name else self.text

    @property
    def bare_words(self) -> set[str]:
        """Every word that could be its subcommand."""
        if self._bare_words is None:
            self._bare_words = {word.strip("./") for word in self.words}
        return self._bare_words

    @property
    def arguments(self) -> Arguments:
        if self._arguments is None:
            from hookkit.inspect.shell.options import Arguments

            self._arguments = Arguments(self.name or "", self.words)
        return self._arguments

    @property
    def base(self) -> str:
        """The folder at which its relative operands start. Part of it may be unknown."""
        folder = self.cwd
        for step in self.arguments.values("@"):
            from hookkit.inspect.shell.places import moved

            folder = moved(folder, step)
        return folder

    @property
    def folder(self) -> str | None:
        from hookkit.inspect.shell.places import effective_folder

        folder = effective_folder(self)
        return None if UNKNOWN in folder else folder

    def downstream(self) -> Iterator[Command]:
        pipe = self.pipe
        while pipe:
            yield from pipe.readers
            pipe = pipe.onward

    def feeds(self, question: object, test: Callable[[Command], bool]) -> bool:
        """`any(map(test, downstream()))`. Pipes remember each `question`, so a pipeline is walked once."""
        pipe, passed = self.pipe, []
        while pipe and question not in pipe.answers:
            if any(map(test, pipe.readers)):
                pipe.answers[question] = True
            else:
                passed.append(pipe)
                pipe = pipe.onward
        answer = pipe is not None and pipe.answers[question]
        for pipe in passed:
            pipe.answers[question] = answer
        return answer
