"""What the rules have decided so far in one call."""

from __future__ import annotations

from typing import Literal

from hookkit.errors import HookkitError, describe, discreet
from hookkit.model.context import Context
from hookkit.model.firing import Firing
from hookkit.model.jobs import Job
from hookkit.model.plan import Named, Rule, Show
from hookkit.model.request import Request
from hookkit.model.view import View
from hookkit.system.json import JsonObject

Channel = Literal["deny", "ask", "context", "tell"]
Decision = Literal["deny", "ask", "allow"]


class Cell:
    def __init__(self, rule: Rule, show: Show, text: str) -> None:
        self.rule = rule
        self.show = show
        self.text = text


class Outcome:
    def __init__(self, request: Request, context: Context) -> None:
        self.request = request
        self.context = context
        # Each channel is an ordered set.
        self.texts: dict[Channel, dict[str, None]] = {"deny": {}, "ask": {}, "context": {}, "tell": {}}
        self.allowing: list[View] = []
        self.allowed = False
        self.tool_input: JsonObject | None = None
        self.part_inputs: dict[int, JsonObject] = {}  # The same for each part of the request, by its number.
        self.fields: dict[str, object] = {}
        self.cells: list[Cell] = []
        self.firings: list[Firing] = []
        self.trials: list[Firing] = []  # What the rules on trial would have done.
        self.jobs: list[Job] = []
        self.problems: list[tuple[str, str]] = []
        self.failures: list[str] = []

    def say(self, channel: Channel, text: str) -> None:
        if not text.isascii():  # Half of a surrogate pair would make the API refuse the next request.
            text = text.encode("utf-8", "replace").decode()
        self.texts[channel][text] = None

    def refuse(self, channel: Channel, rule: Named, reason: str) -> None:
        """A denial or a question says whose it is, so that the person can find the rule."""
        gap = "\n" if "\n" in reason else " "
        self.say(channel, f"{reason.rstrip()}{gap}[hookkit rule {rule['name']}, {self.context.owner()}]")

    def problem(self, rule: Named | None, text: str, error: BaseException | None = None) -> None:
        """Tell the person, and the journal. `text` must hold nothing from the payload; `error` may."""
        name = rule["name"] if rule else ""
        self.problems.append((name, f"{text}: {discreet(error)}" if error else text))
        told = f"{text}: {describe(error)}" if error else text
        self.say("tell", f"hookkit: rule `{name}`: {told}" if rule else f"hookkit: {told}")

    def fail(self, rule: Named | None, cause: str) -> None:
        """End the `hookkit auto` job that this session is, if it is one. Nobody else learns `cause`."""
        self.failures.append(f"rule `{rule['name']}`: {cause}" if rule else cause)

    @property
    def decision(self) -> Decision | None:
        if self.texts["deny"]:
            return "deny"
        if self.texts["ask"]:
            return "ask"
        return "allow" if self.allowed else None

    def release_state(self) -> bool:
        """Unlock the session's state, and return whether it was stored."""
        try:
            if self.context.opened_state:
                self.context.opened_state.release()
        except (HookkitError, OSError) as error:
            self.problem(None, "the session's state was not stored", error)
            return False
        return True
