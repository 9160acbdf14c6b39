"""Writes the table in docs/agents.md from the agents' own tables: python -m tools.agents_table"""

from __future__ import annotations

import re
from pathlib import Path

from hookkit.hosts import others
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.translation.dialect import Dialect

PAGE = Path(__file__).resolve().parents[1] / "docs" / "agents.md"
_BETWEEN_MARKS = re.compile(r"(?s)(?<=<!-- table -->\n).*(?=<!-- end -->)")
_ORDER = ("deny", "ask", "allow", "rewrite", "context", "tell", "output", "halt")


def _cell(dialect: Dialect, event: str) -> str:
    if not (row := dialect.events.get(event)):
        return "–"
    actions = ", ".join(action for action in _ORDER if action in row.forms) or "fires"
    return f"{actions} ({row.caveat})" if row.caveat else actions


def _tools(dialect: Dialect) -> str:
    names = {name for tool in dialect.tools.values() for name in (tool.name, tool.also) if name}
    return ", ".join(sorted(names))


def table() -> str:
    dialects = others.dialects()
    events = [event for event in EVENTS if any(event in dialect.events for dialect in dialects)]
    rows = [
        ["", *(f"{dialect.title} {dialect.version or '(untested)'}" for dialect in dialects)],
        ["---"] * (len(dialects) + 1),
        ["Loads a plugin", *("yes" if dialect.loads_plugins else "no" for dialect in dialects)],
        *([event, *(_cell(dialect, event) for dialect in dialects)] for event in events),
        ["Tools, beside MCP", *map(_tools, dialects)],
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page() -> str:
    return _BETWEEN_MARKS.sub(lambda _: table(), PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
