"""The names that rules borrow from a host: its events, their fields, and its tools."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, Protocol

from hookkit.system.json import JsonObject

# tool      the payload is a tool call, and the wiring can select it by tool
# files     the payload names files, though it is no tool call
# gate      the call has not run yet, so a hook that fails must block it
# loops     a refusal or context sends the agent back to work
# turn-end  the turn is over, unless the reply continues it
# mute      the host may drop text for the person, so it waits for a later event
# leaks     the host would put that text to another use, so the reply leaves it out
# curt      the host gives a refusal's reason to nobody, so the person is told it
# plain     the host takes all of stdout as text, not as JSON
# last      the session is ending, and the host shows only a hook that fails
# costly    a silent hook changes what the host does, so `on = "*"` leaves it out
# newer     the oldest supported host does not know it, so it is wired in a file of its own
# mod       it comes from the mod, and not through a hook
Trait = Literal[
    "newer",
    "tool",
    "files",
    "gate",
    "loops",
    "turn-end",
    "mute",
    "leaks",
    "curt",
    "plain",
    "last",
    "costly",
    "mod",
]
# What only some tool calls have: a shell line, files, files that are changed, and new text.
Part = Literal["line", "files", "writes", "content"]


class Event(Protocol):
    when: str

    def __hash__(self) -> int: ...

    def has(self, trait: Trait) -> bool: ...

    def takes(self, action: str) -> bool:
        """Whether the host carries out an action that only some events can."""

    def field_values(self) -> dict[str, list[str]]:
        """Each field of its payload, with the values that it can have if they are few."""

    def reply_shapes(self) -> dict[str, str]:
        """Each `reply.FIELD`, with the kind of value that it takes."""

    def companions(self) -> Mapping[str, str]:
        """The keys of a rule that the host reads only beside another."""


class Pitfalls(Protocol):
    """Where the host does not do what authors expect."""

    def variable_warning(self, name: str, events: Sequence[str]) -> str | None: ...

    def event_warning(self, event: str, replies: Collection[str]) -> str | None:
        """`replies` are the `reply` fields of all the rules."""

    def context_warning(self, size: int) -> str | None: ...

    def knows_fact(self, fact: str, event: str) -> bool: ...


class Vocabulary(Protocol):
    events: Mapping[str, Event]
    tools_with: Mapping[Part, Sequence[str]]  # As wildcards.
    input_fields: Mapping[str, str]  # Of each built-in tool, with spaces between them.
    tool_names: Sequence[str]
    absolute_fields: Sequence[str]
    text_fields: Sequence[str]
    facts: Mapping[str, str]  # Each `session.NAME`, with its help.
    plugin_variable: str
    # The events that have a role in every set of rules.
    before_tool: str
    skill_shell: str  # Comes in place of `before_tool` for the shell commands in a skill's text.
    skill_tools: Sequence[str]
    prompt: str
    stop: str
    failure: str
    end: str
    row: str
    press: str  # On which the `pressed` of a rule on `row` is done.

    def pitfalls(self) -> Pitfalls: ...

    def sample_call(self, short: JsonObject, payload: JsonObject, tools: Sequence[str]) -> JsonObject:
        """The fields of a call that fits `short` (a tool, command, path or content), by one of `tools`."""
