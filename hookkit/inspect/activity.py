"""What one call does: the commands that it runs, and the files that it touches."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Optional, Protocol

from hookkit.errors import HookkitError
from hookkit.inspect.bash import line
from hookkit.inspect.behaviour import git, operands, sql, unnamed
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.shell import Shell
from hookkit.inspect.memo import Memo
from hookkit.inspect.powershell import line as powershell
from hookkit.inspect.workspace import links
from hookkit.inspect.workspace.contents import Group
from hookkit.inspect.workspace.workspace import Workspace

Access = tuple[str, bool]  # A path, and whether it is written.
Owner = Optional[Command]  # What names a file: a command, or else the tool itself.


class Described(Protocol):
    """A call, as its host describes it."""

    workspace: Workspace

    def shell_line(self) -> tuple[str, object]:
        """The shell's name and the line, or None for a line if the tool is no shell."""

    def shell_variables(self) -> dict[str, str]:
        """Those that the host sets for the line."""

    def folder(self) -> str:
        """Where a call with no shell line takes effect."""

    def named_files(self) -> list[Access]: ...

    def taken_folders(self, written: list[str]) -> Sequence[Group]:
        """The folders among `written` that go with all their contents."""


def launch(shell: Shell, command: Command) -> None:
    """Through this, the PowerShell reader is loaded only for a line that needs it."""
    powershell.launch(shell, command)


class Activity:
    """Each part is worked out when a rule first needs it."""

    def __init__(self, call: Described) -> None:
        self._call = call
        self._once = Memo().once

    def commands(self) -> Sequence[Command]:
        return self._once("commands", self._scan)

    def _scan(self) -> Sequence[Command]:
        shell, text = self._call.shell_line()
        if text is None:
            return ()
        if not isinstance(text, str):
            raise HookkitError("the command is not text")
        workspace = self._call.workspace
        folders = workspace.cwd, workspace.home, workspace.project
        if shell == "powershell":
            commands = powershell.scan(text, *folders, self._call.shell_variables()).commands
        else:
            commands = line.scan(text, *folders, self._call.shell_variables(), launch).commands
        if "worktree" in text:
            for origin, folder in git.added_worktrees(commands):
                workspace.expect_checkout(origin, folder)
        return commands

    def owners(self) -> Sequence[Owner]:
        return self.commands() or [None]

    def by_program(self) -> dict[str | None, list[Command]]:
        """The line's commands by each name, in lower case. None holds those that could be any program."""
        return self._once("programs", self._group)

    def _group(self) -> dict[str | None, list[Command]]:
        groups: dict[str | None, list[Command]] = {}
        for command in self.commands():
            own = command.name and command.name.lower()
            for name in {own, command.twin.name if command.twin else own, *command.aliases}:
                groups.setdefault(name, []).append(command)
        return groups

    def files(self, owner: Owner) -> list[Access]:
        if owner is None:
            return self._once("files", self._call.named_files)
        return self._once(("files", id(owner)), operands.files, owner)

    def unnamed_files(self, owner: Owner) -> Sequence[Group]:
        """Those that are reached through a folder, or through a glob with too many matches to list."""
        written = [path for path, writes in self.files(owner) if writes]
        if owner is None:
            return self._once("unnamed", self._call.taken_folders, written) if written else ()
        if written or owner.huge_globs:
            return self._once(("unnamed", id(owner)), unnamed.reached, owner, written)
        return ()

    def statements(self, command: Command) -> list[str]:
        return self._once(("statements", id(command)), sql.statements, command)

    def spellings(self, path: str) -> tuple[str, ...]:
        return self._once(("spellings", path), links.spellings, path)

    def folder(self, owner: Owner) -> str:
        """Where it takes effect."""
        if (folder := owner.folder if owner else self._call.folder()) is None:
            raise HookkitError("the folder is known only at run time")
        return folder

    def may_touch(self, needles: Collection[str], must_write: bool) -> Iterable[str]:
        """The needles of the path patterns that could match."""
        accesses = [access for owner in self.owners() for access in self.files(owner)]
        named = {path for path, written in accesses if written or not must_write}
        if not named:
            return ()
        if any(
            must_write or group.is_named for owner in self.owners() for group in self.unnamed_files(owner)
        ):
            return needles
        text = "\n".join(spelling for path in named for spelling in self.spellings(path)).lower()
        workspace = self._call.workspace  # In a replay it outlasts the call, and so saves these looks.
        signs = workspace.memo.once(id(needles), workspace.places().signs, needles, workspace.project)
        return [needle for needle, sign in signs if sign in text]
