"""Rules that do not load, in a session where nobody can mend them or answer a dialog about them."""

from __future__ import annotations

from hookkit.effects import supervisor
from hookkit.engine.call import View
from hookkit.engine.outcome import Firing, Job
from hookkit.engine.plans import observe
from hookkit.engine.values import as_truth
from hookkit.errors import HookkitError
from hookkit.language.events import EVENTS
from hookkit.lean import env

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Call
    from hookkit.engine.outcome import Outcome


def end_session(outcome: Outcome, cause: str) -> bool:
    """End the session if it is unattended, and return whether it is."""
    call = outcome.call
    if as_truth(env.get("CLAUDE_AUTO_QUESTIONS_OK")):
        return False
    if env.get(supervisor.VARIABLE):
        outcome.fail(None, f"{call.rules_file}: {cause}")
    elif not _had_autonomy(call):
        return False
    elif not EVENTS[call.event].has("last"):
        firing = Firing(View(call, {"name": "", "key": "broken"}))
        outcome.jobs.append(Job(firing, "broken/keys", "keys", 0, [("exit", cause)]))
    outcome.fields.update({"continue": False, "stopReason": f"hookkit: {cause}"})
    return True


def _had_autonomy(call: Call) -> bool:
    """The preset cannot speak for itself now. It has left its mark, or the broken file names it."""
    try:
        if call.session.exists() and "autonomy_in_turn" in call.session.table("values"):
            return True
    except (HookkitError, OSError):
        pass
    lines = observe(call.rules_file, content=True).splitlines()
    return any(b"hookkit:autonomy" in line.partition(b"#")[0] for line in lines)
