"""The entry point: an event goes to the engine, anything else to a command."""

from __future__ import annotations

import posix
import sys

_LINK_NAMES = {"claude-auto": "auto", "claude-transcript": "transcript"}


def main(cache: str | None) -> None:
    """Run and exit. `cache` is this build's private folder, if it has one."""
    arguments = sys.argv[1:]
    if command := _LINK_NAMES.get(sys.argv[0].rpartition("/")[2]):
        arguments.insert(0, command)
    if arguments and arguments[0][:1].isupper():
        from hookkit.engine.dispatch import dispatch

        status = dispatch(arguments[0], arguments[1:], cache)
    else:
        from hookkit.commands.cli import run

        status = run(arguments)
    posix._exit(status)  # Tearing the interpreter down would cost a tenth of a call.
