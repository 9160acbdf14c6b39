"""Warnings about actions that the host will cut short, or that cannot work as written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Definition
from hookkit.compiler.templates import has_filter
from hookkit.compiler.walk import blocks_in, following
from hookkit.model.plan import Block, Run, Text, Value
from hookkit.model.vocabulary import Pitfalls
from hookkit.system import files, paths
from hookkit.words.templates import file_text

_TAKE_NO_GLOBS = ("ls", "cat", "rm", "cp", "mv", "wc", "chmod", "head", "tail", "shellcheck", "gofmt")
_SHELL_SYNTAX = ("|", "||", "&&", ">", ">>", "2>&1")


def action_warnings(rule: Definition, folder: str) -> Iterator[Problem]:
    own_folder = paths.join(folder, rule.written.folder)
    for event, compiled in rule.by_event.items():
        for block in blocks_in(compiled["block"]):
            for key, text in _block_warnings(block, event, own_folder, rule.vocabulary.pitfalls()):
                yield (rule.location / key).warning(text)


def _block_warnings(block: Block, event: str, folder: str, pitfalls: Pitfalls) -> Iterator[tuple[str, str]]:
    actions = block["actions"]
    if text := pitfalls.context_warning(_size(actions.get("context", ""), folder)):
        yield "context", text
    if _quotes_the_line(actions.get("rewrite", {}).get("command")):
        yield "rewrite", "the line is quoted as one word, which names no program; write `{{ command | raw }}`"
    if "run" in actions:
        yield from (("run", text) for text in _run_warnings(actions["run"], event, pitfalls))
    for name in ("passed", "failed"):
        if "run" in actions and _stores_a_later_output(following(actions["run"]).get(name)):
            yield (
                name,
                f"`output` beside `{name}.run` is its own; store the earlier one beside the first `run`",
            )
    decisions = [name for name in actions if name in ("deny", "ask", "allow", "rewrite")]
    if len(decisions) > 1 and (decisions[0] == "deny" or decisions[1] == "allow"):
        yield decisions[1], f"`{decisions[1]}` does nothing beside `{decisions[0]}`"
    if block["counter"] and event in block["counter"]["resets"]:
        yield "reset", f"`max` is never reached, since each {event} resets the count"


def _stores_a_later_output(block: Block | None) -> bool:
    run = block["actions"].get("run") if block else None
    return bool(run and run["then"] and run["then"]["actions"].keys() & {"set", "add"})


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


def _run_warnings(run: Run, event: str, pitfalls: Pitfalls) -> Iterator[str]:
    words = [word for word in run["argv"] if isinstance(word, str)]
    program = run["argv"][0]
    if isinstance(program, str) and " " in program and "/" not in program.partition(" ")[0]:
        yield f"`{program}` is taken as one program's name; give each word its own place in the list"
    has_shell = any(re.fullmatch(r"(.*/)?\w*sh", word) for word in words)
    for word in words:
        variables = re.findall(r"\$\{?([A-Z][A-Z0-9_]+)", word)
        if has_shell and " " in word:
            yield from filter(None, (pitfalls.variable_warning(name, [event]) for name in variables))
        elif variables and word.startswith("$"):
            yield pitfalls.variable_warning(variables[0], [event]) or (
                f"`run` has no shell to expand `${variables[0]}`; write `{{{{ env.{variables[0]} }}}}`"
            )
        elif re.fullmatch(r"[\w./-]*\*[\w.*/-]*", word) and program in _TAKE_NO_GLOBS:
            yield f'`run` has no shell to expand `{word}`; use ["sh", "-c", "..."]'
        elif word in _SHELL_SYNTAX:
            yield f'`run` has no shell, so `{word}` is passed as an argument; use ["sh", "-c", "..."]'
