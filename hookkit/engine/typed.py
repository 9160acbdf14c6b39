"""Turns `type`, `keys` and `exit` into steps for the session's pane."""

from __future__ import annotations

from hookkit.engine.templates import render_text
from hookkit.errors import HookkitError
from hookkit.lean.terminal import without_controls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookkit.engine.call import View

_MODE_KEYS = "/!"  # The host runs a line that starts with one of these.


def steps(action: str, argument: Any, view: View) -> list[tuple[str, str]]:
    if action == "keys":
        return [("keys", key) for key in argument]
    if action == "exit":
        return [("exit", render_text(argument, view))]
    return [("type", _typed(text, view)) for text in argument]


def _typed(template: Any, view: View) -> str:
    # A key that the author did not put first cannot come to be first through a value.
    text = render_text(template, view, True, lambda value: without_controls(value).replace("\t", " "))
    if isinstance(template, tuple) and not (isinstance(template[0], str) and template[0].strip()):
        while (text := text.lstrip()).startswith(tuple(_MODE_KEYS)):
            text = text.lstrip(_MODE_KEYS)
    if not text.strip():
        raise HookkitError("there is no text to type")
    return without_controls(text).strip()
