"""Follows a wrapper, a runner or a shell into the commands that it runs."""

from __future__ import annotations

from hookkit.inspect.behaviour import elsewhere, find, git, inline, output, repeaters, runners, shells
from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import interpreters
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.commands.shell import EXPORTS, Shell

# Those whose functions a row may name after `runs=`.
MODULES = {
    "shells": shells,
    "runners": runners,
    "repeaters": repeaters,
    "find": find,
    "elsewhere": elsewhere,
    "git": git,
}


def follow(shell: Shell, command: Command) -> None:
    program = command.arguments.program
    if not program.has("runs", "language"):
        return
    wrapping, idle = Wrapping(shell, command), program.listed("idle")
    if not wrapping.flags.isdisjoint([*idle, "--help", "--version"]):
        return
    if wrapping.rest and wrapping.rest[0] in idle:
        return
    outer, mark = (shell.stdin, shell.pipe, shell.is_zsh), len(shell.changes)
    if program.has("shell"):
        shell.is_zsh = command.name == "zsh"
    shell.stdin, shell.pipe = command.stdin, command.pipe
    if command.arguments.values("@"):
        shell.assign("PWD", [command.base.folder])
    if program.has("on"):
        _run_elsewhere(wrapping)
    elif program.has("runs"):
        _run_inner(wrapping)
    if program.has("language") and (code := interpreters.given_code(command) or _fed_code(command)):
        start = len(shell.line.commands)
        inline.follow(wrapping, code)
        _leave_to_wrapper(shell, start)
    shell.stdin, shell.pipe, shell.is_zsh = outer
    if not program.has("inline"):
        shell.undo(mark)


def _fed_code(command: Command) -> str:
    return (
        output.of(command.stdin).strip(UNKNOWN)
        if command.stdin and interpreters.runs_its_input(command)
        else ""
    )


def _leave_to_wrapper(shell: Shell, start: int) -> None:
    """Whatever allows the wrapper has allowed the commands from `start` on."""
    for command in shell.line.commands[start:]:
        command.needs_allow = False


def _run_elsewhere(wrapping: Wrapping) -> None:
    """None of the shell's variables go along. `~` is spelt as it is here, so that a pattern's `~` matches."""
    shell = wrapping.shell
    outer, mark, start = (shell.machine, shell.variables), len(shell.changes), len(shell.line.commands)
    shell.machine = elsewhere.machine(wrapping)
    shell.variables = {"PWD": [UNKNOWN], "HOME": [shell.line.home], EXPORTS: []}
    _run_inner(wrapping)
    shell.undo(mark)
    shell.machine, shell.variables = outer
    _leave_to_wrapper(shell, start)


def _run_inner(wrapping: Wrapping) -> None:
    program, words = wrapping.program, wrapping.command.words
    for assignment in wrapping.own(*program.listed("sets")):
        wrapping.shell.store_text(
            assignment if "=" in assignment else f"{assignment}={UNKNOWN}", is_exported=True
        )
    if lines := wrapping.own(*program.listed("line")):
        for line in lines:
            wrapping.read(line)
    elif marks := program.listed("from"):
        start = next((at + 1 for at, word in enumerate(words) if word in marks), len(words))
        wrapping.run(words[start:], start)
    elif named := program.listed("runs"):
        module, _, function = named[0].partition(".")
        getattr(MODULES[module], function)(wrapping)
    elif not program.has("only"):
        wrapping.run_rest()
