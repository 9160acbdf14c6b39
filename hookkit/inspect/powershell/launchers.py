"""Follows `pwsh`, `powershell`, `cmd` and `Start-Process` into what they run, from a line of any shell."""

from __future__ import annotations

import binascii

from hookkit.inspect.bash import variables
from hookkit.inspect.behaviour import output
from hookkit.inspect.behaviour.wrapping import Wrapping, mark_as_fed
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.powershell import cmd
from hookkit.inspect.powershell.commands import Cmdlet
from hookkit.inspect.powershell.walker import Walker

# The options of `pwsh` that matter or take a value. A shortened one is the first that it fits.
_OPTIONS = (
    "command file encodedcommand ec commandwithargs cwa workingdirectory wd executionpolicy ep windowstyle "
    "inputformat if outputformat of configurationname configurationfile custompipename settingsfile version "
    "psconsolefile encodedarguments ea"
)


def follow(shell: Walker, command: Command) -> None:
    if command.name == "cmd":
        cmd.follow(shell, command)
    elif command.name == "forfiles":
        cmd.follow_forfiles(shell, command)
    else:
        _powershell(shell, command)


def _powershell(shell: Walker, command: Command) -> None:
    words, at = command.words, 1
    # Without an option, Windows PowerShell takes a command, and the later one a file.
    mode = "command" if command.name == "powershell" else "file"
    while at < len(words) and (given := _option(words[at])):
        option = next((known for known in _OPTIONS.split() if known.startswith(given)), "")
        at += 1
        if option.startswith(("command", "cwa", "file", "encodedcommand", "ec")):
            mode = option
            break
        if option in ("workingdirectory", "wd") and at < len(words):
            variables.move(shell, "cd", [shell.path(words[at])])
        at += bool(option)
    rest = words[at:]
    if rest in ([], ["-"]):
        mark_as_fed(command)
        if command.stdin is not None:
            shell.read_powershell(output.of(command.stdin))
    elif mode == "file":
        script = shell.path(rest[0])
        Wrapping(shell, command).run(
            [script if "/" in script else "./" + script, *rest[1:]], needs_allow=False
        )
    elif mode.startswith("e"):
        shell.read_powershell(_decoded(rest[0]))
    else:
        if rest == [UNKNOWN]:
            mark_as_fed(command)
            for source in command.sources:
                source.readers = [command]
        shell.read_powershell(" ".join(rest if mode == "command" else rest[:1]))


def _option(word: str) -> str:
    is_option = word.startswith(("-", "/", "–", "—")) and (name := word[1:].lstrip("-")).isalpha()
    return name.lower() if is_option else ""


def _decoded(text: str) -> str:
    try:
        return UNKNOWN if UNKNOWN in text else binascii.a2b_base64(text).decode("utf-16-le")
    except ValueError:
        return UNKNOWN


def start_process(shell: Walker, command: Cmdlet) -> None:
    bound, mark = command.bound, len(shell.changes)
    for folder in bound.get("WorkingDirectory", [])[:1]:
        variables.move(shell, "cd", [shell.path(folder)])
    # The arguments are joined, and the program splits them again.
    arguments = cmd.split(" ".join(bound.get("ArgumentList", []) + bound.get("", [])))
    shell.start(shell.command([" ".join(bound.get("FilePath", [UNKNOWN])), *arguments]))
    shell.undo(mark)
