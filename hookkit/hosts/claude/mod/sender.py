"""Hands steps to the mod, from the detached process that waits to see them done."""

from __future__ import annotations

import time
from collections.abc import Callable

from hookkit.errors import HookkitError
from hookkit.hosts.claude import process
from hookkit.hosts.claude.mod.mailbox import Letter, Mailbox, Stage
from hookkit.system import json, store
from hookkit.system.json import JsonObject

# All in seconds.
_POLL = 0.03
_PATIENCE = 15.0
_WAKING = 2.0  # After a machine's sleep, the mod's heartbeat is old until its next tick.
_CANCELLED = {"result": "cancelled"}


class Declined(HookkitError):
    """The step has certainly not been carried out, so another way may be tried."""


class Sender:
    def __init__(self, mailbox: Mailbox, event: str) -> None:
        self._mailbox = mailbox
        self._event = event
        self._heard = time.monotonic()

    def send(
        self,
        action: str,
        text: str,
        wanted: Callable[[], bool] = lambda: True,
        has_turn: Callable[[], bool] = lambda: True,
        before: Callable[[], None] = lambda: None,
    ) -> str:
        """Returns "done" or "cancelled", or "asked" if an exit has opened its dialog.

        Raises Declined, or HookkitError if the step failed or may have.
        """
        stage: Stage = "toast" if action == "notify" else "keys"
        content = {"event": self._event, "action": action, "text": text}
        answer: JsonObject = {"result": "again"}
        while answer.get("result") == "again":
            letter = Letter(self._mailbox, f"{self._mailbox.prefix}{time.time_ns()}-{store.random_name(4)}")
            try:
                answer = self._offer(letter, stage, content, wanted, has_turn)
                if not answer:
                    before()
                    answer = self._grant(letter)
            finally:
                letter.remove(stage, "asked", "granted", "taken", "answer")
        if answer.get("result") in ("done", "cancelled", "asked"):
            return json.text(answer["result"])
        raise (Declined if answer.get("result") == "declined" else HookkitError)(answer.get("reason"))

    def _offer(
        self,
        letter: Letter,
        stage: Stage,
        content: JsonObject,
        wanted: Callable[[], bool],
        has_turn: Callable[[], bool],
    ) -> JsonObject:
        """Empty once the mod has asked for the letter. Otherwise, the answer that ends it."""
        while wanted() and not process.is_gone():
            if answer := letter.read("answer"):
                return answer
            if self._has_left():
                raise Declined("the plugin's mod has stopped")
            if not has_turn():
                letter.remove(stage, "asked")
            elif not letter.is_at(stage):
                if letter.is_at("asked"):
                    return {}
                letter.write(stage, content)
            time.sleep(_POLL)
        return _CANCELLED

    def _grant(self, letter: Letter) -> JsonObject:
        if not letter.move("asked", "granted"):
            return {"result": "again"}
        deadline = time.monotonic() + _PATIENCE
        while not (answer := letter.read("answer")):
            if process.is_gone():
                return {"result": "done"} if letter.is_at("taken") else _CANCELLED
            if time.monotonic() > deadline and letter.move("granted", "asked"):
                raise Declined("the plugin's mod did not take it")
            if self._has_left():
                raise HookkitError("the plugin's mod stopped during a step, which was not tried again")
            time.sleep(_POLL)
        return answer

    def _has_left(self) -> bool:
        if self._mailbox.is_attended():
            self._heard = time.monotonic()
        elif time.monotonic() - self._heard > _WAKING:
            path, is_in_front = process.terminal()
            if is_in_front or not path:
                return True
            self._heard = time.monotonic()  # The host is suspended.
        return False
