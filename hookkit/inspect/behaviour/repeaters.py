"""Wrappers that run a command for each of their inputs."""

from __future__ import annotations

from hookkit.inspect.behaviour import listers, listings, output
from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import escapes
from hookkit.inspect.commands.place import UNKNOWN


def _inputs(wrapping: Wrapping, by_line: bool) -> list[str]:
    if not wrapping.flags.isdisjoint(("-a", "--arg-file")):
        return [UNKNOWN]
    if names := listings.fed_to(wrapping.command):
        return names
    text = output.of(wrapping.command.stdin)
    if not wrapping.shell.spend(len(text)):
        return [UNKNOWN]
    if delimiters := wrapping.own("-d", "--delimiter"):
        inputs = [item for item in text.split(escapes.decode(delimiters[-1])) if item.strip()]
    elif "'" in text or '"' in text:
        return [UNKNOWN]
    else:
        inputs = [line.strip() for line in text.splitlines() if line.strip()] if by_line else text.split()
    return inputs or [UNKNOWN]


def xargs(wrapping: Wrapping) -> None:
    words = wrapping.rest
    marks = wrapping.own("-I", "-J", "-i", "--replace")
    if not marks and wrapping.flags & {"-i", "--replace"}:
        marks = ["{}"]
    wrapping.take_inputs()
    if marks:
        wrapping.run_each(words, marks[-1], _inputs(wrapping, by_line=True))
    elif words:
        wrapping.run(words + _inputs(wrapping, by_line=False))


def parallel(wrapping: Wrapping) -> None:
    words = wrapping.rest
    end = next((at for at, word in enumerate(words) if word.startswith(":::")), len(words))
    listed = [word for word in words[end:] if word != ":::"] if "::::" not in words else [UNKNOWN]
    inputs = listed or _inputs(wrapping, by_line=True)
    wrapping.take_inputs()
    if not end:
        for line in inputs:
            wrapping.read(line)
        return
    mark = (wrapping.own("-I") or ["{}"])[-1]
    words = words[:end] if mark in " ".join(words[:end]) else [*words[:end], mark]
    if len(words) > 2 and "-c" in words:  # The script is meant as one word, whether or not `-q` says so.
        wrapping.run_each(words, mark, inputs)
        return
    for value in wrapping.affordable(words, mark, inputs):
        wrapping.read(" ".join(words).replace(mark, escapes.quoted(value)))


def zargs(wrapping: Wrapping) -> None:
    """`zargs [OPTIONS --] INPUTS -- COMMAND`"""
    words = wrapping.command.words[1:]
    if words and words[0].startswith("-") and "--" in words:
        words = words[words.index("--") + 1 :]
    if "--" in words:
        end = words.index("--")
        wrapping.run(words[end + 1 :] + words[:end])


def fd(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    start = next((at + 1 for at, word in enumerate(words) if word in listers.FD_ACTIONS), len(words))
    if inner := words[start:]:
        wrapping.take_inputs()
        has_mark = any(mark in " ".join(inner) for mark in ("{}", "{/", "{."))
        wrapping.run_each(inner if has_mark else [*inner, "{}"], "{}", listings.printed_by(wrapping.command))
