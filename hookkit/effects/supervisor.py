"""Tells the `hookkit auto` that started this session, if one did, how an `exit` is getting on."""

from __future__ import annotations

import posix

from hookkit.host import process
from hookkit.lean import env, files, json

VARIABLE = "HOOKKIT_AUTO_EVENTS"  # Names a private file, which goes when the job does.


def report(steps: list[tuple[str, str]], stage: str, error: str = "") -> None:
    """`stage` is due, then typed, dropped or stuck. Steps with no `exit` are not reported."""
    reasons = [reason for kind, reason in steps if kind == "exit"]
    if reasons and (path := env.get(VARIABLE)) and files.exists(path):
        facts = {"event": stage, "host": process.pid(), "by": posix.getpid(), "reasons": reasons}
        try:
            files.append(path, json.dumps({**facts, "error": error}).encode() + b"\n")
        except OSError:
            pass  # The session must end all the same.
