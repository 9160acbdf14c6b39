"""What PowerShell keeps track of, and what the walkers of its parts may ask of each other."""

from __future__ import annotations

from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.command import Command, Line, Pipe
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.commands.shell import EXPORTS, Shell
from hookkit.inspect.powershell.tokens import Node
from hookkit.inspect.programs.cmdlets import Argument

Span = tuple[str, int, int]
Files = list[tuple[str, bool]]

_SCOPES = ("global", "script", "local", "private", "using", "variable")
_CONSTANTS = {"true": ["True"], "false": ["False"], "null": []}
# Until the line sets them, these follow the variables that every shell has,
_INHERITED = {"$home": "HOME", "USERPROFILE": "HOME", "$pwd": "PWD", "$env:pwd": "PWD"}
# and these have the values that they nearly always have.
_USUAL = {
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "HOMEPATH": "~",
    "ONEDRIVE": "~/OneDrive",
    **dict.fromkeys(("TEMP", "TMP"), "/tmp/" + UNKNOWN),
    "SYSTEMDRIVE": "C:",
    **dict.fromkeys(("SYSTEMROOT", "WINDIR"), "C:/Windows"),
    "PROGRAMFILES": "C:/Program Files",
    "PROGRAMFILES(X86)": "C:/Program Files (x86)",
    "PROGRAMDATA": "C:/ProgramData",
    "COMSPEC": "C:/Windows/System32/cmd.exe",
}


class Walker(Shell):
    """`line` completes it. Each value is a list. `read` is for the bash lines that programs are given."""

    is_windows = True

    def __init__(self, line: Line, variables: dict[str, list[str]]) -> None:
        super().__init__(line, variables)
        # What the stage before has put out.
        self.piped: list[str] | None = None
        # For a variable, the pipe of the commands whose output it holds.
        self.origins: dict[str, Pipe] = {}
        self.definitions: dict[str, Node] = {}
        # Once a value has come from `_USUAL`, words may be wrong, and no command counts as plain.
        self.has_guessed = False

    def read_powershell(self, text: str) -> None:
        raise NotImplementedError

    def group(self, node: Node) -> list[str]:
        """Walk the statements in `node`, and return their output."""
        raise NotImplementedError

    def pipeline(self, stages: list[Node]) -> list[str]:
        raise NotImplementedError

    def evaluate(self, node: Node) -> list[str]:
        raise NotImplementedError

    def cmdlet(
        self, name: str, arguments: list[Argument], span: Span, files: Files, source: Pipe
    ) -> list[str]:
        """Returns its output. `source` is where the commands in its arguments have written."""
        raise NotImplementedError

    def record(self, command: Command, span: Span, files: Files) -> None:
        command.span, command.redirections = span, tuple(files)
        command.plain &= not (self.has_guessed or any(writes for _, writes in files))
        self.start(command)

    def record_opaque(self, span: Span, files: Files) -> None:
        """Something that is no command, and that no pattern can allow."""
        command = self.command([])
        command.plain = False
        self.record(command, span, files)

    def path(self, word: str, is_literal: bool = False) -> str:
        return windows_paths.path(word, self.line.home, self.place.folder, is_literal)

    def doubt(self, mark: int) -> None:
        """What was assigned since `mark` may or may not have been."""
        before = dict(reversed(self.changes[mark:]))
        changed = [
            name for name, values in before.items() if name != EXPORTS and self.variables[name] != values
        ]
        self.undo(mark)
        for name in changed:
            self.assign(name, [UNKNOWN])

    def key(self, name: str) -> str:
        """Where `variables` has `$name`. Those of the environment are shared with bash and cmd."""
        name = name.lower()
        scope, _, rest = name.partition(":")
        if scope == "env" and rest != "pwd":
            return rest.upper()
        return "$" + (rest if scope in _SCOPES else name)

    def variable(self, name: str) -> list[str]:
        key = self.key(name)
        if key in self.origins:
            self.origins[key].onward = self.pipe
        key = key if key in self.variables else _INHERITED.get(key, key)
        if key in _USUAL and key not in self.variables:
            self.has_guessed = True
            return [_USUAL[key].replace("~", self.line.home)]
        values = _CONSTANTS.get(name.lower(), self.variables.get(key, [UNKNOWN]))
        return values if self.spend(len(values) + sum(map(len, values))) else [UNKNOWN]

    def set_variable(self, key: str, values: list[str]) -> None:
        self.assign(key, values)
        if not key.startswith("$"):
            self.export(key)
