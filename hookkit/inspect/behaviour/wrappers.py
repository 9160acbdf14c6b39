"""Follows a wrapper, a runner or a shell into the commands that it runs."""

from __future__ import annotations

from hookkit.inspect.behaviour import find, repeaters, runners, shells
from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.shell import Shell

# Those whose functions a row may name after `runs=`.
MODULES = {"shells": shells, "runners": runners, "repeaters": repeaters, "find": find}


def follow(shell: Shell, command: Command) -> None:
    program = command.arguments.program
    if not program.has("runs"):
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
    _run_inner(wrapping)
    shell.stdin, shell.pipe, shell.is_zsh = outer
    if not program.has("inline"):
        shell.undo(mark)


def _run_inner(wrapping: Wrapping) -> None:
    program, words = wrapping.program, wrapping.command.words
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
