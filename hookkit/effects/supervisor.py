"""Reports to the `hookkit auto` that started this session, if one did."""

from __future__ import annotations

import posix

from hookkit.host import process
from hookkit.lean import env, files, json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.outcome import Outcome

VARIABLE = "HOOKKIT_AUTO_EVENTS"  # Names a private file, which goes when the job does.


def relay(outcome: Outcome) -> None:
    """Pass on what the person is told, and why the job has failed."""
    session = outcome.call.payload.get("session_id")
    for event, texts in (("told", outcome.texts["tell"]), ("failed", outcome.failures)):
        for text in texts:
            _send(event, session=session, text=text)


def report(steps: list[tuple[str, str]], stage: str, error: str = "") -> None:
    """How an `exit` is getting on: due, then typed, dropped or stuck. Other steps are not reported."""
    if reasons := [reason for kind, reason in steps if kind == "exit"]:
        _send(stage, by=posix.getpid(), reasons=reasons, error=error)


def _send(event: str, **facts: object) -> None:
    if (path := env.get(VARIABLE)) and files.exists(path):
        try:
            files.append(path, json.dumps({"event": event, "host": process.pid(), **facts}).encode() + b"\n")
        except OSError:
            pass  # The hook must answer all the same.
