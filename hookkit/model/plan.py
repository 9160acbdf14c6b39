"""Compiled rules. They are plain data, so that a call can load them without the compiler."""

from __future__ import annotations

from typing import Literal, Optional, Protocol, TypedDict, Union

from hookkit.inspect.commands.pattern import CommandPattern
from hookkit.inspect.usage.judge import Usages
from hookkit.inspect.wildcard import Wildcard
from hookkit.inspect.workspace.patterns import PathPattern
from hookkit.system.regex import Frozen

# One step of a JSONPath, and one comparison in its filter: where to look, the operator and the operand.
PathStep = Union[
    tuple[Literal["children", "descendants", "length"]],
    tuple[Literal["fields"], tuple[str, ...]],
    tuple[Literal["indexes"], tuple[int, ...]],
    tuple[Literal["slice"], Optional[int], Optional[int], Optional[int]],
    tuple[Literal["filter"], list["Comparison"]],
    tuple[Literal["union"], list["PathStep"], list["PathStep"]],
]
Comparison = tuple[list[PathStep], Optional[str], Union[str, float, Frozen, None]]


class Reference(TypedDict):
    """A name as it is written, and its meaning: `env.CI` is the subject `env` with the keys `("CI",)`."""

    name: str
    subject: str
    keys: tuple[str, ...]
    steps: list[PathStep]


class FilterUse(TypedDict):
    name: str
    number: int
    text: str
    operand: Slot | None  # A name that stands where a number could.
    regexes: tuple[Frozen, ...]


class Slot(Reference):
    """One `{{ name | filter }}`."""

    filters: list[FilterUse]


class FileText(TypedDict):
    file: Template


Template = Union[str, tuple[Union[str, Slot], ...]]
Text = Union[Template, FileText]
# Any TOML value, in which each text is a template.
Value = Union[Template, float, list["Value"], dict[str, "Value"]]

ValueTest = Union[
    tuple[Literal["flag"], bool],
    tuple[Literal["above", "below", "equals", "every"], float],
    tuple[Literal["wildcard"], Wildcard],
    # The last part: texts of which every match contains one.
    tuple[Literal["regex"], Frozen, tuple[str, ...]],
    # The last part: whether case is ignored.
    tuple[Literal["contains", "is"], str, bool],
    tuple[Literal["any", "all"], list["ValueTest"]],
    # A test that is finished in each call, with a sample of its kind.
    tuple[Literal["unfinished"], Template, "ValueTest"],
]
Test = Union[
    ValueTest,
    tuple[Literal["command"], CommandPattern],
    tuple[Literal["usage"], Usages],
    tuple[Literal["path"], PathPattern],
    tuple[Literal["glob"], str],
    # A pattern that is finished in each call, with as much of a command pattern as is known before.
    tuple[Literal["template"], Template, Optional[CommandPattern]],
]


class Condition(Slot):
    """It holds if any of its tests passes. An `if` is required to hold, and an `unless` not to."""

    required: bool
    kind: Literal["value", "command", "path", "paths", "glob"]
    tests: list[Test]


class ReplyField(TypedDict):
    shape: str
    text: Text
    value: Value


class Log(TypedDict):
    file: Template
    line: Value
    keeps_breaks: bool
    per_path: bool


class Show(TypedDict):
    text: Template
    status: str  # A part of the status line, in place of a text.
    color: str
    line: int
    is_button: bool


class Run(TypedDict):
    argv: list[Template]
    per_path: bool
    uses_plugin: bool
    timeout: float
    background: bool
    stderr_apart: bool
    gates: Literal["", "deny", "ask"]  # The answer to a tool call that it should have judged, and could not.
    then: Block | None  # The actions beside it that use its result.
    relay: Block | None
    passed: Block | None
    failed: Block | None


class Actions(TypedDict, total=False):
    """The compiled value of each action, in the order of doing."""

    set: dict[str, Value]
    add: dict[str, Value]
    deny: Text
    ask: Text
    allow: Text
    context: Text
    tell: Text
    show: Show
    rewrite: dict[str, Value]
    reply: dict[str, ReplyField]
    log: Log
    run: Run
    relay: Text
    notify: Text
    type: list[Text]
    keys: list[str]
    retry: Text
    exit: Text


class Counter(TypedDict):
    key: str
    max: float
    max_from: Template  # Gives `max` in each call, if it is a template.
    default_max: bool
    bounds_loop: bool
    by_turn: bool
    per: Template
    resets: list[str]
    rounds: tuple[str, int] | None  # The allowance that it draws on between two prompts, and its size.
    exhausted: Block | None


class Tally(TypedDict):
    """Counts a rule's matches for its conditions on `count`."""

    key: str
    per: Template
    resets: list[str]
    conditions: list[Condition]


class Block(TypedDict):
    """Actions that are done together: a rule's own, or its `passed`, `failed` or `exhausted`."""

    key: str
    conditions: list[Condition]
    actions: Actions
    guards: bool  # Whether it can lead to `deny` or `ask`.
    loops: bool  # Whether it keeps the agent going.
    uses_count: bool
    waits: list[float]
    counter: Counter | None


class Named(TypedDict):
    name: str
    key: str  # Counts and waiting work are stored under it.


class Rule(Named):
    """A rule on one event."""

    id: str
    folder: str
    plugin: str  # Its `{{ plugin }}`, unless that is the main file's.
    conditions: list[Condition]
    scoped: list[Condition]  # Those that are judged for each command and path.
    programs: tuple[str, ...]  # The only ones that it can match, if that is known.
    per_path: bool
    per_statement: bool
    sees_elsewhere: bool  # Whether it judges commands that run on another machine.
    tally: Tally | None
    stateful: bool
    waits: bool
    guards: bool
    allows: bool
    on_trial: bool  # It only logs what it would have done.
    mode: str  # What `[mode]` has turned its `deny` or `ask` into, if anything.
    block: Block


class Upkeep(TypedDict):
    """What an event does to counts and waiting work, whether or not a rule matches."""

    resets: list[str]
    prompt_resets: list[str]  # Only if a person sent the prompt.
    streaks: list[tuple[str, str]]  # A rule, and the count that ends if it does not keep the agent going.
    cancels: Literal["", "turn-end", "all"]
    loops: bool
    snapshots: bool  # Whether it notes the project's files, for `changed`.


# A subject, its keys and whether case is ignored.
Haystack = tuple[str, tuple[str, ...], bool]


class Rules(Protocol):
    """A list, or the cache's stand-in for one."""

    def __len__(self) -> int: ...

    def __getitem__(self, number: int, /) -> bytes: ...


class Plan(TypedDict):
    """One event's rules, each marshalled so that only those that are tried are decoded."""

    rules: Rules
    always: list[int]
    index: dict[Haystack, dict[str, list[int]]]  # The rules to try if the subject holds that text.
    # For each program, marshalled: the rules to try for each of its subcommands, or for "" whatever it has.
    programs: dict[str, bytes]
    upkeep: Upkeep | None
    guards: bool
    unwired: str  # What the wiring lacks.
