"""Turns `type`, `keys` and `exit` into steps for the session's terminal."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.model.act import Act
from hookkit.model.jobs import Typing
from hookkit.model.plan import Text
from hookkit.model.view import View
from hookkit.system.terminal import without_controls
from hookkit.words.templates import render_text

_MODE_KEYS = "/!"  # The host runs a line that starts with one of these.


def submit(act: Act, texts: list[Text]) -> None:
    act.later(Typing([("type", _typed(text, act.views[0])) for text in texts]))


def press(act: Act, keys: list[str]) -> None:
    act.later(Typing([("keys", key) for key in keys]))


def leave(act: Act, reason: Text) -> None:
    act.later(Typing([("exit", render_text(reason, act.views[0]))]))


def _typed(template: Text, view: View) -> str:
    # A key that the author did not put first cannot come to be first through a value.
    text = render_text(template, view, True, lambda value: without_controls(value).replace("\t", " "))
    if isinstance(template, tuple) and not (isinstance(template[0], str) and template[0].strip()):
        while (text := text.lstrip()).startswith(tuple(_MODE_KEYS)):
            text = text.lstrip(_MODE_KEYS)
    if not text.strip():
        raise HookkitError("there is no text to type")
    return without_controls(text).strip()
