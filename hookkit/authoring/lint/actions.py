"""Warnings about actions that the host will cut short, or that cannot work as written."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence

from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Definition
from hookkit.compiler.templates import has_filter
from hookkit.compiler.walk import blocks_in
from hookkit.model.plan import Block, Run, Text, Value
from hookkit.system import files, paths
from hookkit.words.templates import file_text

_CONTEXT_LIMIT = 10_000
_SET_BY_HOST = (
    "CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_PROJECT_DIR CLAUDE_CODE_SESSION_ID CLAUDE_PID "
    "CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ATTENDED CLAUDE_ENV_FILE CLAUDE_CODE_REMOTE "
    "CLAUDE_EFFORT CLAUDE_CONFIG_DIR"
)
_WITH_ENV_FILE = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
# Variables that hook scripts often expect, and what holds the value instead.
_NEVER_SET = {
    r"(CLAUDE_)?TOOL_NAME": "tool",
    r"CLAUDE_(TOOL_|EDITED_)?FILE\w*|(CLAUDE_)?TOOL_INPUT_FILE_PATH": "path",
    r"CLAUDE_(BASH_|TOOL_)?COMMAND": "command",
    r"(CLAUDE_)?TOOL_(OUTPUT|RESULT|RESPONSE)": "tool_response",
    r"CLAUDE_TOOL\w*|TOOL_INPUT\w*": "tool_input",
    r"CLAUDE_(USER_)?PROMPT": "prompt",
    r"CLAUDE_SESSION_ID": "session_id",
    r"CLAUDE_(CWD|WORKING_DIR\w*)": "cwd",
    r"CLAUDE_TRANSCRIPT\w*": "transcript_path",
    r"CLAUDE_(HOOK_)?EVENT\w*": "hook_event_name",
    r"CLAUDE_NOTIFICATION": "message",
    r"CLAUDE_MODEL": "model",
}
_TAKE_NO_GLOBS = ("ls", "cat", "rm", "cp", "mv", "wc", "chmod", "head", "tail", "shellcheck", "gofmt")
_SHELL_SYNTAX = ("|", "||", "&&", ">", ">>", "2>&1")


def variable_warning(name: str, events: Sequence[str]) -> str | None:
    known = _SET_BY_HOST.split()
    for pattern, instead in _NEVER_SET.items():
        if re.fullmatch(pattern, name):
            return f"the host never sets `{name}`; use `{instead}` from the payload"
    if name == "CLAUDE_ENV_FILE" and not set(events).intersection(_WITH_ENV_FILE):
        return f"the host does not set `{name}` on {events[0]}; it does on SessionStart"
    if name not in known and (close := difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.82)):
        return f"the host never sets `{name}`; did you mean `{close[0]}`?"
    return None


def action_warnings(rule: Definition, folder: str) -> Iterator[Problem]:
    for event, compiled in rule.by_event.items():
        for block in blocks_in(compiled["block"]):
            for key, text in _block_warnings(block, event, paths.join(folder, rule.written.folder)):
                yield (rule.location / key).warning(text)


def _block_warnings(block: Block, event: str, folder: str) -> Iterator[tuple[str, str]]:
    actions = block["actions"]
    if (size := _size(actions.get("context", ""), folder)) > _CONTEXT_LIMIT:
        yield (
            "context",
            f"this context has {size:,} characters, and past {_CONTEXT_LIMIT:,} the model gets only "
            "the first 2,000; shorten it, or move it into a skill",
        )
    if _quotes_the_line(actions.get("rewrite", {}).get("command")):
        yield "rewrite", "the line is quoted as one word, which names no program; write `{{ command | raw }}`"
    if "run" in actions:
        yield from (("run", text) for text in _run_warnings(actions["run"], event))
    decisions = [name for name in actions if name in ("deny", "ask", "allow", "rewrite")]
    if len(decisions) > 1 and (decisions[0] == "deny" or decisions[1] == "allow"):
        yield decisions[1], f"`{decisions[1]}` does nothing beside `{decisions[0]}`"
    if block["counter"] and event in block["counter"]["resets"]:
        yield "reset", f"`max` is never reached, since each {event} resets the count"


def _quotes_the_line(template: Value | None) -> bool:
    """Whether a new shell line starts with the old one, and without `raw`."""
    first = next(filter(None, template), "") if isinstance(template, tuple) else ""
    if isinstance(first, str):
        return False
    return first["name"] in ("command", "tool_input.command") and not has_filter(first, "raw")


def _size(text: Text, folder: str) -> int:
    if not isinstance(text, dict):
        return sum(len(part) for part in text if isinstance(part, str))
    try:
        return len(file_text(files.read(paths.join(folder, str(text["file"])), 1 << 20)))
    except (OSError, ValueError):
        return 0


def _run_warnings(run: Run, event: str) -> Iterator[str]:
    words = [word for word in run["argv"] if isinstance(word, str)]
    program = run["argv"][0]
    if isinstance(program, str) and " " in program and "/" not in program.partition(" ")[0]:
        yield f"`{program}` is taken as one program's name; give each word its own place in the list"
    has_shell = any(re.fullmatch(r"(.*/)?\w*sh", word) for word in words)
    for word in words:
        variables = re.findall(r"\$\{?([A-Z][A-Z0-9_]+)", word)
        if has_shell and " " in word:
            yield from filter(None, (variable_warning(name, [event]) for name in variables))
        elif variables and word.startswith("$"):
            yield variable_warning(variables[0], [event]) or (
                f"`run` has no shell to expand `${variables[0]}`; write `{{{{ env.{variables[0]} }}}}`"
            )
        elif re.fullmatch(r"[\w./-]*\*[\w.*/-]*", word) and program in _TAKE_NO_GLOBS:
            yield f'`run` has no shell to expand `{word}`; use ["sh", "-c", "..."]'
        elif word in _SHELL_SYNTAX:
            yield f'`run` has no shell, so `{word}` is passed as an argument; use ["sh", "-c", "..."]'
