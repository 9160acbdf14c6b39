"""What the rules have decided so far in one call."""

from __future__ import annotations

from hookkit.errors import HookkitError, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.call import Call, Data, View
    from hookkit.engine.match import Trace


class Firing:
    """One rule that matched: what it did, and enough to take back what it stored."""

    def __init__(self, view: View) -> None:
        self.rule = view.rule
        self.overwritten = view.overwritten
        self.actions: list[str] = []
        self.counted: list[tuple[str, str]] = []
        self.rounds: set[str] = set()  # The allowances that it draws on, unless it is dropped.
        self.keeps_going = False
        self.objection: View | None = None  # The result of a `run` that would send the agent back.


class Job:
    """An effect that happens after the reply: `kind` is "keys", "notify", "retry" or "run"."""

    def __init__(self, firing: Firing, key: str, kind: str, wait: float, detail: Any) -> None:
        self.firing = firing
        self.key = key
        self.kind = kind
        self.wait = wait
        self.detail = detail


class Outcome:
    trace: Trace | None = None
    detached = False  # Whether this process is out of the host's reach.

    def __init__(self, call: Call) -> None:
        self.call = call
        # Each channel is an ordered set.
        self.texts: dict[str, dict[str, None]] = {"deny": {}, "ask": {}, "context": {}, "tell": {}}
        self.allowing: list[View] = []
        self.allowed = False
        self.tool_input: Data | None = None
        self.fields: Data = {}
        self.firings: list[Firing] = []
        self.jobs: list[Job] = []
        self.problems: list[tuple[str, str]] = []
        self.failures: list[str] = []

    def say(self, channel: str, text: str) -> None:
        if not text.isascii():  # Half of a surrogate pair would make the API refuse the next request.
            text = text.encode("utf-8", "replace").decode()
        self.texts[channel][text] = None

    def problem(self, rule: Data | None, text: str, error: BaseException | None = None) -> None:
        """Tell the person, and the journal. `text` must hold nothing from the payload; `error` may."""
        name = rule["name"] if rule else ""
        self.problems.append((name, f"{text}: {discreet(error)}" if error else text))
        told = f"{text}: {describe(error)}" if error else text
        self.say("tell", f"hookkit: rule `{name}`: {told}" if rule else f"hookkit: {told}")

    def fail(self, rule: Data | None, cause: str) -> None:
        """End the `hookkit auto` job that this session is, if it is one. Nobody else learns `cause`."""
        self.failures.append(f"rule `{rule['name']}`: {cause}" if rule else cause)

    @property
    def decision(self) -> str | None:
        if self.texts["deny"]:
            return "deny"
        return "ask" if self.texts["ask"] else "allow" if self.allowed else None

    def release_state(self) -> bool:
        """Unlock the session's state, and return whether it was stored."""
        try:
            if self.call.stored:
                self.call.stored.release()
        except (HookkitError, OSError) as error:
            self.problem(None, "the session's state was not stored", error)
            return False
        return True

    # The two effects that cannot wait for the reply. A dry run replaces them.

    def run(self, argv: list[str], timeout: float) -> tuple[int, str] | None:
        from hookkit.effects.run import run

        self.release_state()
        if self.call.event == "SessionEnd" and not self.detached:
            from hookkit.effects.last_call import outlast_the_host

            argv = outlast_the_host(self.call, argv)
            self.detached = True
        return run(argv, self.call.payload, self.call.project, timeout)

    def log(self, path: str, line: str) -> None:
        from hookkit.lean import files

        files.append(path, line.encode("utf-8", "backslashreplace") + b"\n")


def discreet(error: BaseException) -> str:
    """As `describe`, less the file names and arguments that may have come from the payload."""
    if isinstance(error, OSError):
        return error.strerror or describe(error)
    if isinstance(error, (HookkitError, MemoryError)) or not isinstance(error, Exception):
        return describe(error)
    return f"internal error ({type(error).__name__})"
