"""Rules that do not load, in a session where nobody can mend them or answer a dialog about them."""

from __future__ import annotations

from hookkit.effects import supervisor
from hookkit.errors import HookkitError
from hookkit.model.context import Context
from hookkit.model.folders import observe
from hookkit.model.host import Host
from hookkit.model.jobs import Job, Typing
from hookkit.model.outcome import Outcome
from hookkit.system import env
from hookkit.words.values import as_truth


def end_session(outcome: Outcome, cause: str, host: Host) -> bool:
    """End the session if it is unattended, and return whether it is."""
    context = outcome.context
    if as_truth(env.get("CLAUDE_AUTO_QUESTIONS_OK")):
        return False
    if env.get(supervisor.VARIABLE):
        outcome.fail(None, f"{context.rules_file}: {cause}")
    elif not _had_autonomy(context):
        return False
    elif outcome.request.event != host.vocabulary().end:
        outcome.jobs.append(Job({"name": "", "key": "broken"}, "broken", 0, Typing([("exit", cause)])))
    outcome.fields.update({"continue": False, "stopReason": f"hookkit: {cause}"})
    return True


def _had_autonomy(context: Context) -> bool:
    """The preset cannot speak for itself now. It has left its mark, or the broken file names it."""
    try:
        if context.state.exists() and "autonomy_in_turn" in context.state.table("values"):
            return True
    except (HookkitError, OSError):
        pass
    lines = observe(context.rules_file, content=True).splitlines()
    return any(b"hookkit:autonomy" in line.partition(b"#")[0] for line in lines)
