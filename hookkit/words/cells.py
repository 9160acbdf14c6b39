"""The `show` action: one cell of the row above the prompt."""

from __future__ import annotations

from hookkit.model.act import Act
from hookkit.model.outcome import Cell
from hookkit.model.plan import Show
from hookkit.system.terminal import one_line
from hookkit.words.templates import render

COLORS = ("dim", "red", "yellow", "green", "cyan")
STATUS_PARTS = ("cache", "style", "context", "loaded")
LINES = 5
_LONGEST = 300


def show(act: Act, cell: Show) -> None:
    text = one_line(render(cell["text"], act.views[0]))[:_LONGEST].encode("utf-8", "replace").decode()
    act.outcome.cells.append(Cell(act.firing.rule, cell, text))
