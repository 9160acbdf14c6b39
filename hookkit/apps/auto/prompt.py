"""Reads a job's prompt from the command line and stdin."""

from __future__ import annotations

import sys

from hookkit.apps.auto.arguments import Invocation
from hookkit.errors import HookkitError
from hookkit.hosts.claude import launching
from hookkit.system import pipes
from hookkit.system.portable import os

_BRIEF_WAIT = 3.0  # As long as `claude -p` waits.
_LONGEST_SILENCE = 60.0


def read(arguments: Invocation) -> bytes:
    """The words of the command line, then stdin on a new line."""
    piped = _stdin(is_needed=arguments.lacks_prompt)
    arguments.settle_prompt(has_stdin=bool(piped.strip()))
    prompt = b"\n".join(filter(None, [os.fsencode(" ".join(arguments.words)), piped]))
    if not prompt.strip():
        raise HookkitError("there is no prompt; give one as the last argument, or on stdin")
    if len(prompt) > launching.PROMPT_LIMIT:
        raise HookkitError("the prompt is over Claude Code's limit of 10 MiB; name a file in it instead")
    return prompt


def _stdin(is_needed: bool) -> bytes:
    if sys.stdin is None or os.isatty(0):
        return b""
    if not (is_needed or pipes.is_ready(0, _BRIEF_WAIT)):
        print("hookkit: stdin stayed silent, so it is left out; </dev/null saves the wait", file=sys.stderr)
        return b""
    data = bytearray()
    while len(data) <= launching.PROMPT_LIMIT:
        if not pipes.is_ready(0, _LONGEST_SILENCE):
            raise HookkitError(
                f"stdin is still open after {_LONGEST_SILENCE:g} s of silence; close it, or pass a file"
            )
        try:
            chunk = os.read(0, 1 << 20)
        except OSError:
            if data:
                raise
            break  # nohup leaves a stdin that cannot be read.
        if not chunk:
            break
        data += chunk
    return bytes(data)
