"""Joins two readings of one line, since a payload does not say which shell will run it."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import Glob


def joined(bash: list[Command], zsh: list[Command]) -> list[Command]:
    """The commands of bash, with those that only zsh runs in their positions among them."""
    if _is_whole(bash) != _is_whole(zsh):
        # The other shell stops at a syntax error. That is no reason to refuse the line, nor to approve it.
        bash, zsh = ([command for command in reading if command.readable] for reading in (bash, zsh))
        for command in bash + zsh:
            command.plain = False
    positions: dict[object, list[int]] = {}
    for at in reversed(range(len(bash))):
        positions.setdefault(_identity(bash[at]), []).append(at)

    def is_new(command: Command) -> bool:
        return _identity(command) not in positions

    found: list[Command] = []
    taken = 0
    for command in zsh:
        if same := positions.get(_identity(command)):
            end = max(taken, same.pop() + 1)
            found += bash[taken:end]
            taken = end
        if is_new(command) or command.feeds(is_new, is_new):
            found.append(command)
    return found + bash[taken:]


def _is_whole(reading: list[Command]) -> bool:
    return all(command.readable for command in reading)


def _identity(command: Command) -> object:
    words = tuple([(word, isinstance(word, Glob)) for word in command.words])
    place = command.place.folder, command.place.machine
    return words, place, command.redirections, command.plain, command.needs_allow
