"""Reports to the `hookkit auto` that started this session, if one did."""

from __future__ import annotations

import posix

from hookkit.errors import HookkitError, describe
from hookkit.host import process
from hookkit.lean import env, files, json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.outcome import Outcome

VARIABLE = "HOOKKIT_AUTO_EVENTS"  # Names a private file, which goes when the job does.
_PROMPTS = ("UserPromptSubmit", "UserPromptExpansion")


def relay(outcome: Outcome, is_reply: bool) -> None:
    """Pass on what the person is told, and why the job has failed or may have."""
    call = outcome.call
    session = call.payload.get("session_id")
    if is_reply and call.event == "Stop":
        _send("unmet", session=session, by=call.rules_file, text="\n".join(_unmet(outcome)))
    elif call.event in _PROMPTS and outcome.texts["deny"]:
        names = ", ".join(f"`{one.rule['name']}`" for one in outcome.firings if "deny" in one.actions)
        reasons = "\n".join(outcome.texts["deny"])
        _send("refused", session=session, text=f"the prompt was refused by rule {names}: {reasons}")
    for event, texts in (("told", outcome.texts["tell"]), ("failed", outcome.failures)):
        for text in texts:
            _send(event, session=session, text=text)


def tell(text: str) -> None:
    """For a call that has no outcome to relay."""
    _send("told", text=text)


def _unmet(outcome: Outcome) -> list[str]:
    from hookkit.engine import checks

    try:
        return checks.unmet(outcome)
    except (HookkitError, OSError) as error:
        return [f"the Stop rules could not be judged: {describe(error)}"]
    finally:
        outcome.release_state()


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
