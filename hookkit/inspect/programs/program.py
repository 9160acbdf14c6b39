"""One row of the table of programs. rows/README.md has the notation."""

from __future__ import annotations

from typing import Literal, Union

# fmt: off
CmdletSetting = Literal["names", "positional", "twin"]
OptionSetting = Literal["windows", "all", "long", "abbr", "first", "sub", "sub!", "undo"]
RunSetting = Literal[
    "runs", "after", "from", "ends", "line", "only", "idle", "assigns", "joined", "package", "inline",
    "clear", "privileged", "shell", "code", "stateful", "acts_in", "delegates", "on", "sets", "when",
    "language"]
FileSetting = Literal[
    "reads", "text", "none", "write", "dry", "whole", "carries", "follows", "skip", "script", "suffix",
    "files"]
OtherSetting = Literal["risky", "vetted", "data", "overrides", "lists", "sql", "sql_after", "backslashes"]
Setting = Union[CmdletSetting, OptionSetting, RunSetting, FileSetting, OtherSetting]
# fmt: on

SHELVES = 33  # The first is for cmdlets, so that no bash line has to read them.
_CMDLET = "cmdlet:"


class Program:
    """A program, or one of its subcommands."""

    def __init__(self, row: str) -> None:
        self.row = row
        self.flags: dict[str, str] = {}  # The kind of value that each takes, or "".
        self.settings: dict[str, list[str]] = {}  # Also each `!FLAG`.
        for word in row.split():
            if word[0] == "-":
                name = word.rstrip("=<>@?")
                self.flags[name] = word[len(name) :]
            else:
                name, _, values = word.partition("=")
                self.settings.setdefault(name, []).extend(values.split(",") if values else ())

    def has(self, *settings: Setting) -> bool:
        return not self.settings.keys().isdisjoint(settings)

    def listed(self, setting: Setting) -> list[str]:
        return self.settings.get(setting, [])

    def has_options(self) -> bool:
        return bool(self.flags) or self.has("all", "long", "abbr", "first", "sub", "sub!")

    def lists_files(self) -> bool:
        return self.has("reads", "text", "none", "write", "skip", "script", "files")


def cmdlet_key(name: str) -> str:
    """Cmdlets are kept apart from programs, as `rm` is both."""
    return _CMDLET + name.lower()


def shelf_of(key: str) -> int:
    return 0 if key.startswith(_CMDLET) else 1 + sum(map(ord, key[:40])) % (SHELVES - 1)
