"""The entry point: an event goes to the engine, anything else to a command."""

from __future__ import annotations

import sys

from hookkit.cli import commands
from hookkit.serve import bridge, dispatch

_LINK_NAMES = {"claude-auto": "auto", "claude-transcript": "transcript"}


def main(cache: str | None) -> int:
    """Returns the exit status. `cache` is this build's private folder, if it has one."""
    arguments = sys.argv[1:]
    if command := _LINK_NAMES.get(sys.argv[0].rpartition("/")[2]):
        arguments.insert(0, command)
    if arguments == ["Bridge"]:
        return bridge.serve(cache)
    if arguments and arguments[0][:1].isupper():
        return dispatch.dispatch(arguments[0], arguments[1:], cache)
    return commands.run(arguments)
