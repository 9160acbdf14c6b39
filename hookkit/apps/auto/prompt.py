"""Reads the prompt, and cuts it up so that the host puts it together again."""

from __future__ import annotations

import os
import re
import select
import sys

from hookkit.apps.auto.arguments import Arguments
from hookkit.errors import HookkitError

_LIMIT = 10 << 20  # The host's, for its stdin.
_LONGEST_ARGUMENT = 100_000
_BRIEF_WAIT = 3.0  # As long as `claude -p` waits.
_LONGEST_SILENCE = 60.0
_COMMAND = re.compile(rb"\s*/[^\s/]+(?=\s|\Z)")


def read(arguments: Arguments) -> bytes:
    """The words of the command line, then stdin on a new line."""
    piped = _stdin(is_needed=arguments.lacks_prompt)
    arguments.settle_prompt(has_stdin=bool(piped.strip()))
    prompt = b"\n".join(filter(None, [os.fsencode(" ".join(arguments.words)), piped]))
    if not prompt.strip():
        raise HookkitError("there is no prompt; give one as the last argument, or on stdin")
    if len(prompt) > _LIMIT:
        raise HookkitError("the prompt is over Claude Code's limit of 10 MiB; name a file in it instead")
    return prompt


def _stdin(is_needed: bool) -> bytes:
    if sys.stdin is None or os.isatty(0):
        return b""
    if not (is_needed or _arrives(_BRIEF_WAIT)):
        print("hookkit: stdin stayed silent, so it is left out; </dev/null saves the wait", file=sys.stderr)
        return b""
    data = bytearray()
    while len(data) <= _LIMIT:
        if not _arrives(_LONGEST_SILENCE):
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


def _arrives(seconds: float) -> bool:
    return bool(select.select([0], [], [], seconds)[0])


def for_host(prompt: bytes) -> tuple[list[str], bytes]:
    """The host's last arguments and its stdin, which it joins with a newline.

    Stdin takes any size, stays out of `ps`, and is never read as an option or a subcommand. But only
    an argument is run as a /command.
    """
    if not (command := _COMMAND.match(prompt)):
        return [], prompt
    cut = prompt.find(b"\n", command.end(), -1)
    cut = len(prompt) if cut < 0 else cut
    if cut > _LONGEST_ARGUMENT:
        cut = command.end()  # Any white space parts a command from its arguments.
    return ["--", os.fsdecode(prompt[:cut].replace(b"\0", b""))], prompt[cut + 1 :]
