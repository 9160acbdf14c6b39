"""How an agent's hooks differ from Claude Code's. Replies, wiring, `check` and the manual all read this."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from hookkit.inspect import wildcard
from hookkit.system.json import JsonObject

# A form lists the fields of the reply that carry out one action. `*` is `hookSpecificOutput`.
# A field with `=` has that value, and one without takes the action's text or input.
REFUSE = "*.permissionDecision=deny *.permissionDecisionReason"
ASK = "*.permissionDecision=ask *.permissionDecisionReason"
BLOCK = "decision=block reason"
CONTEXT = "*.additionalContext"
TELL = "systemMessage"
HALT = "continue=false stopReason"
DECLINE = "*.decision.behavior=deny *.decision.message"
APPROVE = "*.decision.behavior=allow"

TOOL_FIELDS = "tool_name tool_input"
STOP_FIELDS = "stop_hook_active last_assistant_message"


class Event:
    """
    `fields` are those of Claude Code's that it has. `own_name` is the agent's for it, if that differs.
    `caveat` is what a rule's author must know of it.
    `forms` has one for each action that it carries out. `output` replaces a tool's, and `halt` ends the turn.
    """

    def __init__(self, fields: str = "", own_name: str = "", caveat: str = "", **forms: str) -> None:
        self.fields = fields
        self.own_name = own_name
        self.caveat = caveat
        self.forms = forms


class Tool:
    """
    `name` is Claude Code's. `also` is another that a call can turn out to be.
    `fields` are those of Claude Code's that it has, each with `:` and the agent's name if that differs.
    `folder` is the field that says where it runs, and `patch` the one that holds a patch.
    `aliases` are Claude Code's names by which the agent's matchers select it: by default, `name`.
    """

    def __init__(
        self,
        name: str,
        fields: str = "",
        also: str = "",
        folder: str = "",
        patch: str = "",
        aliases: str | None = None,
    ) -> None:
        self.name = name
        self.fields = fields
        self.also = also
        self.folder = folder
        self.patch = patch
        self.aliases = name if aliases is None else aliases

    def is_among(self, wanted: Collection[wildcard.Wildcard]) -> bool:
        return any(
            wildcard.matches(one, name) for one in wanted for name in (self.name, self.also or self.name)
        )

    def own_fields(self) -> dict[str, str]:
        """The agent's name for each field."""
        pairs = (field.partition(":") for field in self.fields.split())
        return {name: own or name for name, _, own in pairs}


class Settings:
    """
    Where an agent reads hooks, apart from plugins. `folder` lies in the home folder, and in a project.
    `variable` names the user's instead, with `below` it. `review` is what the person must do first.
    `approvals` is the user's file that mentions a project once they have given that.
    `preamble` is what the file needs beside the hooks.
    """

    def __init__(
        self,
        folder: str,
        file: str,
        variable: str,
        review: str,
        approvals: str = "",
        below: str = "",
        preamble: JsonObject | None = None,
    ) -> None:
        self.folder = folder
        self.file = file
        self.variable = variable
        self.review = review
        self.approvals = approvals
        self.below = below
        self.preamble = preamble or {}


class Dialect:
    name: str  # The value of the subject `host`.
    title: str
    events: Mapping[str, Event]  # By Claude Code's name.
    common_fields = ""
    tools: Mapping[str, Tool] = {}  # By the agent's name.
    renamed: Mapping[str, str] = {}  # Claude Code's name for a field of the payload.
    values: Mapping[str, Mapping[str, str]] = {}  # And for a field's values.
    output_between: tuple[str, Sequence[str]] = ("", ())  # What the agent writes around a command's output.
    reads_by_shell = False  # Whether it reads text files only with commands.
    echoes_blocks = False  # Whether the reason for a blocked Stop comes back as a prompt.
    refuses_by_status = False

    # For wiring.
    loads_plugins = False
    claude_scopes: Sequence[str] = ()  # Those of Claude Code's settings files that it reads.
    settings: Settings
    mcp_names: Sequence[str] = ()  # How it spells a server's tool.
    has_aliases_in_regex = False
    project_in_shell = ""  # How a hook's command line finds the project, if the agent tells it.
    milliseconds_from = float("inf")  # A timeout of this many seconds or more is written in milliseconds.
    shows_hook_names = False  # Whether it shows a hook's `name`, and without one its whole command.
    blocks_on_failure = False  # Whether it obeys `onFailure`.
    reviews_all = False  # Whether the hooks of the user and of plugins need the review too.
    version = ""  # The one that hookkit is tested in.

    def prepare(self, event: str, payload: JsonObject) -> None:
        """Change what no table can describe, in a payload whose fields have Claude Code's names."""

    def project(self) -> str | None:
        """The project, if the agent does not set CLAUDE_PROJECT_DIR."""
        return None

    def has_failed(self, command_output: str) -> bool:
        return False

    def is_internal(self, event: str, payload: JsonObject) -> bool:
        """Whether Claude Code would fire no event here."""
        return False

    def lines(self, reply: JsonObject) -> list[JsonObject]:
        """The reply as it is written, a line for each table."""
        return [reply]
