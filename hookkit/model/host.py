"""What hookkit needs of an agent that calls it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from hookkit.model.context import Context
from hookkit.model.jobs import Keystroke
from hookkit.model.outcome import Outcome
from hookkit.model.request import Request
from hookkit.model.vocabulary import Event, Vocabulary
from hookkit.system.json import JsonObject

Reply = tuple[int, str, str]  # The exit status, stdout and stderr.
# Is told, just before a text is submitted, whether that ends the session, and the session's id.
BeforeSubmit = Callable[[bool, str], None]


class Host(Protocol):
    title: str
    plugin_variable: str  # Names the plugin's folder.
    unpacked_mark: str  # In the path of a plugin that the host deletes when the session ends.

    def vocabulary(self) -> Vocabulary: ...

    def event(self, name: str) -> Event | None: ...

    def decode(self, event: str, payload: JsonObject, rules_file: str) -> Request: ...

    def encode(self, outcome: Outcome) -> Reply: ...

    def encode_retry(self, text: str) -> Reply:
        """The late answer that resumes a failed turn."""

    def watch_wiring(self, outcome: Outcome) -> bool:
        """Answer if the call shows that the wiring has been taken away. Returns whether it does."""

    def before_run(self, context: Context, argv: list[str]) -> list[str]:
        """Make sure that a program can finish, and return its arguments as they are then."""

    def pid(self) -> int | None:
        """The host's process. None when a hook is run by hand."""

    def is_gone(self) -> bool: ...

    def has_ui(self) -> bool: ...

    def why_no_keys(self, steps: list[Keystroke], context: Context) -> str | None:
        """Why this session cannot be sent these keystrokes, or None if it can."""

    def send_keys(
        self, steps: list[Keystroke], context: Context, wanted: Callable[[], bool], before: BeforeSubmit
    ) -> bool:
        """False if they are no longer `wanted`, or the host is gone. Raises HookkitError if they fail."""

    def toast(self, text: str, context: Context) -> bool:
        """Show the text in the session for a while. False if there is no way to."""

    def terminal(self) -> str | None:
        """The path of the session's terminal."""
