"""The entries of another agent's own settings file that a set of rules needs."""

from __future__ import annotations

from collections.abc import Sequence

from hookkit.compiler.rules import Definition
from hookkit.hosts.claude.wiring import command_line, entries
from hookkit.hosts.translation.dialect import Dialect
from hookkit.system.json import JsonObject


def hooks_table(dialect: Dialect, rules: Sequence[Definition], locator: str) -> dict[str, list[JsonObject]]:
    by_own_name: dict[str, list[entries.Need]] = {}
    for event, need in entries.with_lookouts(rules).items():
        if event in dialect.events:
            by_own_name.setdefault(dialect.events[event].own_name or event, []).append(need)
    return {event: [_group(dialect, event, needs, locator)] for event, needs in by_own_name.items()}


def _group(dialect: Dialect, event: str, needs: Sequence[entries.Need], locator: str) -> JsonObject:
    blocks, seconds = any(need.blocks for need in needs), max(need.timeout for need in needs)
    handler = {
        "type": "command",
        "command": command_line.command_line(locator, event, blocks),
        "timeout": seconds * 1000 if seconds >= dialect.milliseconds_from else seconds,
    }
    if dialect.shows_hook_names:
        handler["name"] = "hookkit"
    if blocks and dialect.blocks_on_failure:
        handler["onFailure"] = "block"
    if any(need.tools is None for need in needs):
        return {"hooks": [handler]}
    tools = {tool for need in needs for tool in need.tools or ()}
    return {"matcher": entries.matcher(tools, [dialect], is_regex=True), "hooks": [handler]}
