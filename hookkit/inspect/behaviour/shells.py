"""Programs that run a script: one that they are given, fed or told the file of."""

from __future__ import annotations

from hookkit.inspect.behaviour import output
from hookkit.inspect.behaviour.wrapping import Wrapping, mark_as_fed
from hookkit.inspect.commands.place import PROCESS_FILE, UNKNOWN

_STDIN = ("-", "/dev/stdin")


def shell(wrapping: Wrapping) -> None:
    words, flags = wrapping.rest, wrapping.flags
    while words and words[0].startswith("+"):  # Options that are switched off: `+x`, `+o history`.
        words = words[2 if words[0] in ("+o", "+O") else 1 :]
        if words[:1] == ["-c"]:
            words, flags = words[1:], {*flags, "-c"}
    if "-n" in flags:
        return
    if "-c" in flags:
        wrapping.shell.assign("0", words[1:2] or [UNKNOWN])
        wrapping.shell.assign("@", words[2:])
        wrapping.read("".join(words[:1]))
    elif "-s" in flags or not words:
        wrapping.shell.assign("@", words)
        _read_stdin(wrapping)
    else:
        source(wrapping)
        _script_file(wrapping)


def source(wrapping: Wrapping) -> None:
    script = "".join(wrapping.rest[:1])
    if script in _STDIN:
        _read_stdin(wrapping)
    elif script == PROCESS_FILE:
        mark_as_fed(wrapping.command)
        wrapping.read(UNKNOWN)


def _script_file(wrapping: Wrapping) -> None:
    """A script in a file is a program like any other, and is not looked into."""
    script, *rest = wrapping.rest or ["-"]
    if script not in (*_STDIN, PROCESS_FILE) and UNKNOWN not in script.rpartition("/")[2]:
        # Whatever allows the interpreter has allowed its script.
        wrapping.run([script if "/" in script else "./" + script, *rest], needs_allow=False)


def _read_stdin(wrapping: Wrapping) -> None:
    mark_as_fed(wrapping.command)
    if wrapping.command.stdin is not None:
        wrapping.shell.stdin = None
        wrapping.read(output.of(wrapping.command.stdin))


def windows(wrapping: Wrapping) -> None:
    wrapping.shell.launch(wrapping.command)


def trap(wrapping: Wrapping) -> None:
    operands = wrapping.arguments.operands
    if len(operands) > 1 and operands[0] != "-":
        wrapping.read(operands[0])


def emulate(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    if "-c" in words[:-1]:
        wrapping.shell.is_zsh = "zsh" in words
        wrapping.read(words[words.index("-c") + 1])


def python(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    for name, module, kind, at in wrapping.arguments.flags:
        if name == "-m" and kind and module:
            at += not words[at].endswith(module) or words[at] == "-m"
            wrapping.run([module, *words[at + 1 :]], at)
    if wrapping.flags.isdisjoint(("-c", "-m")):
        _script_file(wrapping)
