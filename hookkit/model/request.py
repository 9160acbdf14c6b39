"""What a host asks about, in no host's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypedDict

from hookkit.inspect.activity import Activity
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.system.json import JsonObject


class Answer(TypedDict):
    """What a hook script has said."""

    decision: str
    reason: str
    context: str
    tell: str
    fault: str  # Why it gave no answer.
    tool_input: JsonObject | None
    fields: dict[str, object]


class Request(Protocol):
    host: str  # The agent, as the subject `host` names it.
    event: str
    payload: JsonObject  # As rules name its fields.
    session_id: str
    agent: str  # Empty unless it comes from a subagent.
    turn: str
    tool: str
    tool_input: JsonObject
    workspace: Workspace
    parts: Sequence[Request]  # If it does the work of several calls, as a patch does, each of those.

    def activity(self) -> Activity:
        """The commands that the call runs, and the files that it touches."""

    def content(self, tool_input: JsonObject) -> object:
        """The text that the call puts in a file."""

    def fact(self, name: str) -> object:
        """The value of `session.NAME`, or None if it is not known."""

    def ancestors(self) -> list[str] | None:
        """The sessions that this one was forked from, nearest first. None if that is not yet known."""

    def data_folder(self) -> str | None:
        """A folder that the host keeps for the plugin."""

    def as_tool_output(self, value: object) -> object:
        """`value` in the shape that the host takes in place of this tool's output."""

    def read_answer(self, status: int, stdout: str, stderr: str) -> Answer: ...

    def last_prompt(self) -> str | None:
        """The latest that the host has recorded as a person's. None if there is no record to read."""

    def is_internal(self) -> bool:
        """Whether it is the host's own housekeeping, which no rule is meant for."""

    def is_from_person(self) -> bool:
        """Whether a person sent the prompt, and not the host or hookkit."""

    def follows_block(self) -> bool | None:
        """Whether a hook has already sent the agent back to work. None if the host does not say."""

    def why_no_more_blocks(self, so_far: int) -> str:
        """Empty unless the host would overrule one more block, after that many stops in this turn."""

    def can_ask(self) -> bool:
        """Whether there may be a person to answer a question."""
