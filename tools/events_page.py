"""Writes docs/events.md from the event table.

python -m tools.events_page
"""

from __future__ import annotations

import textwrap
from pathlib import Path

from hookkit.hosts.claude.events import COMMON_FIELDS, REPLY_NEEDS, EventRow
from hookkit.hosts.claude.wiring.layout import HOOK_EVENTS as EVENTS
from hookkit.words.actions import having

PAGE = Path(__file__).resolve().parents[1] / "docs" / "events.md"
HOST_VERSION = "2.1.358"

# What the host's types promise and no test has seen it do.
UNSEEN = {"PostToolUse": ("reply.classifierContext",)}

DENY_DOES = {
    "PreToolUse": "The tool does not run, and the model reads the reason.",
    "PreSkillShellCommand": "The command does not run, and the model reads the reason.",
    "PermissionRequest": "No dialog opens, the tool does not run, and the model reads the reason.",
    "PostToolUse": "The tool has run already. The model reads the reason beside its result.",
    "PostToolUseFailure": "The model reads the reason beside the error.",
    "PostToolBatch": "The turn ends before the next request.",
    "UserPromptSubmit": "The prompt is not sent, and the person sees the reason.",
    "UserPromptExpansion": "The command is not sent, and the person sees the reason.",
    "Stop": "The agent goes back to work, with the reason.",
    "SubagentStop": "The subagent goes back to work, with the reason.",
    "TeammateIdle": "The teammate goes back to work, with the reason.",
    "TaskCreated": "The task is not created, and the model reads the reason.",
    "TaskCompleted": "The task stays open, and the model reads the reason.",
    "PreCompact": "The conversation is not compacted.",
    "PreModelSwitch": "The model stays as it is, and the person sees the reason.",
    "Elicitation": "The server gets `decline`, and no form opens.",
    "ElicitationResult": "The server gets `decline` in place of the person's answer.",
    "ConfigChange": "The session keeps its old settings. The file stays changed.",
    "WorktreeCreate": "No worktree is made, and the model reads the reason.",
    "WorktreeRemove": "The worktree stays, and the removal is reported as failed.",
}

NOTES = {
    "PreToolUse": "With `reply.continue = false` the tool still runs, unless it is denied too.",
    "PreSkillShellCommand": "A PreToolUse rule on commands or paths covers these commands too. "
    "Its `ask` denies here, since no dialog can open.",
    "PermissionRequest": "`rewrite` needs `allow` beside it.",
    "PostToolUse": "`reply.updatedToolOutput = TEXT` replaces the output of a shell, Read or an MCP tool. "
    "For other tools, `reply.updatedToolOutput.FIELD` changes one field of `tool_response`. "
    "`reply.updatedMCPToolOutput` applies to MCP tools only.",
    "SessionStart": "`reply.initialUserMessage` applies only with `-p`.",
    "StopFailure": "`retry` needs an interactive session. Once any rule has `retry`, the host reads no reply "
    "to this event, so use `notify` in place of `reply.terminalSequence`.",
    "SubagentStart": "`context` goes to the subagent.",
    "SubagentStop": "`context` sends the subagent back to work, and `reply.continue = false` overrides that. "
    "Rules skip the host's internal agents.",
    "Stop": "`context` sends the agent back to work, as `deny` does.",
    "MessageDisplay": "The host holds the text back until the hook returns.",
    "PreCompact": "`context` joins the instructions for the summary. To tell the model something after "
    'the compaction, use SessionStart with `if.source = "compact"`.',
    "PreModelSwitch": "`allow` skips the question about losing the prompt cache. "
    "The model later reads a `tell` too, as part of the output of `/model`.",
    "CwdChanged": "In a plugin it fires only if a settings file has a hook for it too. "
    "`reply.watchPaths` replaces the list of watched files.",
    "FileChanged": "It fires only for paths in `reply.watchPaths`, so list some on SessionStart. "
    "Its own `reply.watchPaths` replaces that list.",
    "WorktreeCreate": "Hooking it turns off the host's own `git worktree`: on every match, `run` must make "
    "the folder and `reply.worktreePath` must name it. With no path, the creation fails.",
    "WorktreeRemove": "Unless a rule denies, the host reports the worktree removed, so `run` must remove it.",
}

INTRODUCTION = f"""\
# Events

<!-- Written by tools/events_page.py from hookkit/hosts/claude/events.py. -->

A rule's `on` names one or more of these {len(EVENTS)} events. Each takes `tell`, `set`, `add`, `log`,
`run` and `notify`; all but SessionEnd take `type`, `keys` and `exit`. The table gives what else an event
takes. Any other action or `reply` field is a load error. Two more events, [Row and Press](row.md), come from
the mod.

Tests run every event, and the actions and fields in this table, through Claude Code {HOST_VERSION} on Linux
against a scripted API. † marks a field that the host's types promise and that was not seen to work there.
"""

TELLING = """\
## When the person is told

The host shows a hook's message on only some events. For the rest, hookkit keeps the text and shows it with
a later event, which `hookkit sync` wires. hookkit's own messages take the same way.

| `tell` | The person sees the text |
|---|---|
| at once | in the conversation |
| later | at the end of the turn or with the next prompt, or sooner if another rule uses the state |
| later, and notifies | with the next prompt; at once as a notification too, unless a rule retries or types |
| as an error | on the terminal, worded as a failed hook: the host shows nothing else as a session ends |

On CwdChanged and FileChanged the host also flashes the text in its footer, unless an earlier one is still
there. The last ten waiting texts are kept.

Text from a tool call inside a subagent is not shown in the main conversation. It waits for the main agent's
next event that uses the state, and `hookkit sync` wires no event just for that.
"""


def _takes(name: str, event: EventRow) -> str:
    words = [action for action in having("answer") if event.takes(action)]
    words += [f"reply.{field}" for field in event.reply_shapes() if field != "terminalSequence"]
    return ", ".join(f"`{word}`" + "†" * (word in UNSEEN.get(name, ())) for word in words)


def _telling(event: EventRow) -> str:
    if event.has("mute"):
        return "later, and notifies" if event.has("turn-end") else "later"
    return "as an error" if event.has("last") else "at once"


def _fields(event: EventRow, names: str) -> str:
    values = event.field_values()
    plain = (field.partition("=")[0] for field in names.split())
    return ", ".join(
        f"`{name}`" + (f" ({', '.join(values[name])})" if values[name] else "") for name in plain
    )


def _wrapped(text: str) -> str:
    indent = "  " * text.startswith("- ")
    return textwrap.fill(text, 110, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)


def _overview() -> str:
    rows = (
        f"| [{name}](#{name.lower()}) | {_takes(name, event)} | {_telling(event)} |"
        for name, event in EVENTS.items()
    )
    return "\n".join(["| Event | Takes | `tell` |", "|---|---|---|", *rows]) + "\n"


def _common() -> str:
    plain = [name for name, event in EVENTS.items() if event.has("plain")]
    costly = [name for name, event in EVENTS.items() if event.has("costly")]
    needs = "; ".join(f"`reply.{field}` needs `{needed}`" for field, needed in REPLY_NEEDS.items())
    points = [
        f"Any payload may have {_fields(EVENTS['Stop'], COMMON_FIELDS)}. `name.*` below is a list or a "
        "table with fields of its own.",
        f"All events but {' and '.join(plain)} take `reply.terminalSequence`: a bell, a title or a "
        "notification code.",
        f"Some fields count only beside another in the same rule: {needs}.",
        f'`on = "*"` leaves out {", ".join(costly)}: hooking them changes what the host does.',
    ]
    return "## Common to all events\n\n" + "".join(_wrapped(f"- {point}") + "\n" for point in points)


def _section(name: str, event: EventRow) -> str:
    points = [f"Fires: {event.when}."]
    if event.fields:
        points.append(f"Fields: {_fields(event, event.fields)}.")
    if event.deny:
        points.append(
            f"`deny`: {DENY_DOES[name]}" + " The person is told the reason later." * event.has("curt")
        )
    if name in NOTES:
        points.append(NOTES[name])
    return f"### {name}\n\n" + "".join(_wrapped(f"- {point}") + "\n" for point in points)


def page() -> str:
    sections = [_section(name, event) for name, event in EVENTS.items()]
    return "\n".join([INTRODUCTION, _overview(), TELLING, _common(), "## Each event\n", *sections])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
