"""Words the outcome of a Row or a Press for the mod, which draws each piece as it is given."""

from __future__ import annotations

from hookkit.hosts.claude import status
from hookkit.model.jobs import Typing
from hookkit.model.outcome import Cell, Outcome
from hookkit.system import json, terminal
from hookkit.system.json import JsonObject
from hookkit.words.values import as_number, as_text

_USUAL_COLUMNS = 80


def reply(outcome: Outcome) -> JsonObject:
    lines: dict[int, list[JsonObject]] = {}
    hotkeys: set[str] = set()
    for cell in outcome.cells:
        line = lines.setdefault(cell.show["line"], [])
        pieces = _pieces(cell, outcome, hotkeys)
        if line and pieces:
            are_buttons = "button" in line[-1] and "button" in pieces[0]
            line.append({"text": " " if are_buttons else status.BAR, "color": "dim"})
        line += pieces
    state = outcome.context.opened_state
    parts = {
        "lines": [line for _, line in sorted(lines.items()) if line],
        "tell": terminal.without_controls("\n".join(outcome.texts["tell"])),
        "is_typing": any(isinstance(job.work, Typing) and not job.wait for job in outcome.jobs),
        "has_stored": bool(state and state.has_saved),
    }
    return {name: value for name, value in parts.items() if value}


def _pieces(cell: Cell, outcome: Outcome, hotkeys: set[str]) -> list[JsonObject]:
    spans = _status(cell.show["status"], outcome) if cell.show["status"] else [(cell.text, "")]
    spans = [(text, cell.show["color"] or colour) for text, colour in spans if text]
    if not (cell.show["is_button"] and spans):
        return [{"text": text, "color": colour} if colour else {"text": text} for text, colour in spans]
    button = {"text": "".join(text for text, _ in spans), "button": cell.rule["key"]}
    letter = cell.rule["id"][
        :1
    ].lower()  # The label may change, and a key must not come to mean another button.
    if "a" <= letter <= "z" and letter not in hotkeys:
        hotkeys.add(letter)
        button["hotkey"] = letter
    return [button]


def _status(part: str, outcome: Outcome) -> list[status.Span]:
    def fact(name: str) -> object:
        given = outcome.context.given
        return given[f"session.{name}"] if f"session.{name}" in given else outcome.request.fact(name)

    if part == "cache":
        left = as_number(fact("cache_seconds"))
        return [] if left is None else [status.cache(left, as_text(fact("cache_ttl")))]
    if part == "style":
        return [status.style(as_text(fact("output_style")))]
    if part == "context":
        return [status.context(fact("context_used"))]
    payload = outcome.request.payload
    width = int(as_number(payload.get("columns")) or _USUAL_COLUMNS)
    return status.loaded(json.text(payload.get("transcript_path")), width)
