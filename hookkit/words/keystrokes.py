"""Turns `type`, `keys` and `exit` into steps for the session's terminal."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.inspect import wildcard
from hookkit.model import pass_prompt
from hookkit.model.act import Act
from hookkit.model.jobs import Typing
from hookkit.model.plan import Template, Text
from hookkit.model.view import View
from hookkit.system import files, paths
from hookkit.system.terminal import without_controls
from hookkit.words.templates import FILE_LIMIT, file_text, render_text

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
    if _starts_with_a_value(template):
        while (text := text.lstrip()).startswith(tuple(_MODE_KEYS)):
            text = text.lstrip(_MODE_KEYS)
    if not text.strip():
        raise HookkitError("there is no text to type")
    if pass_prompt.is_one(text := without_controls(text).strip()):
        raise HookkitError("only a person can give a pass")
    return text


def _starts_with_a_value(template: Text) -> bool:
    return isinstance(template, tuple) and not (isinstance(template[0], str) and template[0].strip())


def could_type(template: Text, text: str, folder: str) -> bool:
    """Whether some values would make the template give `text`. `folder` is that of its rule."""
    if isinstance(template, dict):
        path = template["file"]
        if not isinstance(path, str) or path.startswith("~/"):
            return True  # Which file it is depends on the call.
        return files.exists(path := paths.join(folder, path)) and _fits(
            file_text(files.read(path, FILE_LIMIT)), text
        )
    return _fits(template, text) and not (
        _starts_with_a_value(template) and text.lstrip().startswith(tuple(_MODE_KEYS))
    )


def _fits(template: Template, text: str) -> bool:
    parts = (template,) if isinstance(template, str) else template
    pattern = "".join(
        wildcard.escape(without_controls(part)) if isinstance(part, str) else "*" for part in parts
    )
    # An empty value at either end takes the space beside it along, so spaces are left out of the comparison.
    return wildcard.matches(wildcard.parse("".join(pattern.split())), "".join(text.split()))
