"""Reports to the `hookkit auto` that started this session, if one did."""

from __future__ import annotations

from hookkit.effects import checks
from hookkit.errors import HookkitError, describe
from hookkit.model.host import Host
from hookkit.model.jobs import Keystroke
from hookkit.model.outcome import Outcome
from hookkit.system import env, files, json, process

VARIABLE = "HOOKKIT_AUTO_EVENTS"  # Names a private file, which goes when the job does.


def relay(outcome: Outcome, host: Host, is_stop: bool) -> None:
    """Pass on what the person is told, and why the job has failed or may have."""
    session = outcome.request.session_id
    if is_stop:
        _send(host, "unmet", session=session, by=outcome.context.rules_file, text="\n".join(_unmet(outcome)))
    elif "prompt" in outcome.request.payload and outcome.texts["deny"]:
        reasons = "\n".join(outcome.texts["deny"])
        _send(host, "refused", session=session, text=f"the prompt was refused: {reasons}")
    for event, texts in (("told", outcome.texts["tell"]), ("failed", outcome.failures)):
        for text in texts:
            _send(host, event, session=session, text=text)


def tell(text: str, host: Host) -> None:
    """For a call that has no outcome to relay."""
    _send(host, "told", text=text)


def _unmet(outcome: Outcome) -> list[str]:
    try:
        return checks.unmet(outcome, env.get(VARIABLE) or "")
    except (HookkitError, OSError) as error:
        return [f"the Stop rules could not be judged: {describe(error)}"]
    finally:
        outcome.release_state()


def report(steps: list[Keystroke], host: Host, stage: str, error: str = "") -> None:
    """How an `exit` is getting on: due, then typed, dropped or stuck. Other steps are not reported."""
    if reasons := [reason for kind, reason in steps if kind == "exit"]:
        _send(host, stage, by=process.own_id(), reasons=reasons, error=error)


def _send(host: Host, event: str, **facts: object) -> None:
    if (path := env.get(VARIABLE)) and files.exists(path):
        try:
            files.append(path, json.dumps({"event": event, "host": host.pid(), **facts}).encode() + b"\n")
        except OSError:
            pass  # The hook must answer all the same.
