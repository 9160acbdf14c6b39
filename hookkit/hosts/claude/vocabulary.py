"""Claude Code's names, in which rules are written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hookkit.hosts.claude import pitfalls, tools
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import ABSOLUTE_FIELDS, INPUT_FIELDS, TEXT_FIELDS, TOOL_NAMES, tool_call
from hookkit.model.vocabulary import Event, Part, Pitfalls, Vocabulary
from hookkit.system.json import JsonObject

FACTS = {
    "idle": "on Stop: no background task, scheduled wake-up or queued notification is left",
    "context_tokens": "the tokens in context, as of the model's latest reply",
    "context_percent": "`context_tokens` as a whole percentage of the model's window",
    "input_tokens": "the tokens sent to the model so far, by subagents too, cached or not",
    "cached_tokens": "those of `input_tokens` that were read from the prompt cache",
    "output_tokens": "the tokens that the model has written so far, in subagents too",
    "total_tokens": "`input_tokens` and `output_tokens` together",
    "title": "the name given to the session, as by /rename",
    "skills": "the names of the skills and commands whose text is in context",
    "cache_ttl": 'how long the prompt cache lives after a request: "5m" or "1h"',
    "continues": 'on StopFailure: when the host will carry on after a usage limit, such as "at 3pm"',
    "mod": "whether the plugin's mod is loaded. The facts below this one need it.",
    "context_used": "the percentage that the status line shows, in which 100 is where the host compacts",
    "context_window": "the size of the model's window, in tokens",
    "cache_seconds": "the time until the prompt cache expires; 0 once it has",
    "cost": "the host's estimate of what the session has cost, in US dollars at list price",
    "output_style": "the output style's name",
    "next_output_style": "the style that follows it, for a button that goes through them all",
}


class _Names:
    events: Mapping[str, Event] = EVENTS
    tools_with: Mapping[Part, Sequence[str]] = {
        "line": tools.SHELLS,
        "files": (*tools.SHELLS, *tools.WRITERS, *tools.READERS, tools.MCP_PREFIX + "*"),
        "writes": (*tools.SHELLS, *tools.WRITERS, tools.MCP_PREFIX + "*"),
        "content": tuple(tools.WRITERS),
    }
    input_fields: Mapping[str, str] = INPUT_FIELDS
    tool_names: Sequence[str] = TOOL_NAMES
    absolute_fields: Sequence[str] = ABSOLUTE_FIELDS
    text_fields: Sequence[str] = TEXT_FIELDS
    facts: Mapping[str, str] = FACTS
    plugin_variable = "CLAUDE_PLUGIN_ROOT"
    before_tool = "PreToolUse"
    skill_shell = "PreSkillShellCommand"
    skill_tools: Sequence[str] = ("Bash", "PowerShell")
    prompt = "UserPromptSubmit"
    stop = "Stop"
    failure = "StopFailure"
    end = "SessionEnd"
    row = "Row"
    press = "Press"

    def pitfalls(self) -> Pitfalls:
        return pitfalls

    def sample_call(self, short: JsonObject, payload: JsonObject, tools: Sequence[str]) -> JsonObject:
        return tool_call(short, payload, tools)


VOCABULARY: Vocabulary = _Names()
