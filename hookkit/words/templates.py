"""Fills in templates."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.errors import HookkitError
from hookkit.model.plan import Slot, Template, Text, Value
from hookkit.model.view import View
from hookkit.system import files, paths
from hookkit.system.deadline import Overrun
from hookkit.words import filters, references, subjects, values

FILE_LIMIT = 4 << 20
_PATH_ENDINGS = ("cwd", "path", "directory")  # Of the payload's fields that hold a path.


class Missing(HookkitError):
    pass


def fill(slot: Slot, view: View, needed: bool = False) -> object:
    """The slot's value, of whatever type. If it has none: an error if it is `needed`, else None."""
    failure = None
    try:
        value = values.single(references.read(slot, view))
    except (HookkitError, OSError) as error:
        value, failure = None, error
    if slot["filters"]:
        value = _filtered(slot, value, view, failure)
    if value is None and needed:
        raise failure or Missing(f"`{{{{ {slot['name']} }}}}` has no value")
    return value


def _filtered(slot: Slot, value: object, view: View, failure: Exception | None) -> object:
    for use in slot["filters"]:
        known = filters.FILTERS[use["name"]]
        if failure and value is None and use["name"] != "default":
            continue  # What cannot be read does not count as zero.
        if value is not None or known.takes_missing:
            argument = fill(use["operand"], view) if use["operand"] else use["number"]
            value = known.work(value, use, argument)
    return value


def values_of(slot: Slot, view: View) -> list[object]:
    """What a condition tests. Raises if it cannot be read."""
    found = references.read(slot, view)
    if not slot["filters"]:
        return found
    value = _filtered(slot, values.single(found), view, None)
    return [] if value is None else [value]


def render(template: Template, view: View, needed: bool = False, clean: Callable[[str], str] = str) -> str:
    """`clean` is applied to each inserted value, and never to the author's own text."""
    if isinstance(template, str):
        return template
    text = ""
    for part in template:
        text += part if isinstance(part, str) else clean(values.shown(fill(part, view, needed)))
    return text


def render_pattern(template: Template, view: View, escape: Callable[[str], str]) -> str | None:
    """None if a value is missing or empty, since `{{ x }}/**` would then match far too much."""

    def literal(text: str) -> str:
        if not text:
            raise Missing
        return escape(paths.from_value(text))

    try:
        return render(template, view, needed=True, clean=literal)
    except Missing:
        return None


def lone_slot(template: Template) -> Slot | None:
    """The slot that is the whole template. Its value keeps its type."""
    if len(template) == 1 and isinstance(template[0], dict):
        return template[0]
    return None


def render_value(value: Value, view: View, needed: bool = False) -> object:
    if isinstance(value, dict):
        return {key: render_value(inner, view, needed) for key, inner in value.items()}
    if isinstance(value, list):
        return [render_value(inner, view, needed) for inner in value]
    if not isinstance(value, tuple):
        return value
    if slot := lone_slot(value):
        filled = fill(slot, view, needed)
        return "" if filled is None else filled
    return render(value, view, needed)


def render_text(text: Text, view: View, needed: bool = False, clean: Callable[[str], str] = str) -> str:
    if not isinstance(text, dict):
        return render(text, view, needed, clean)
    folder = paths.join(paths.parent(view.context.rules_file), view.rule["folder"])
    data = files.read(render_path(text["file"], view, folder), FILE_LIMIT + 1)
    if len(data) > FILE_LIMIT:
        raise HookkitError("the file is larger than the limit of 4 MiB")
    return file_text(data)


def render_reason(text: Text, view: View) -> str:
    """The reason for a `deny` or an `ask`, with no hole where a path or a branch could not be told."""
    if isinstance(text, (str, dict)):
        return render_text(text, view)
    try:
        return "".join(part if isinstance(part, str) else _told(part, view) for part in text)
    except (Missing, Overrun):
        cause = view.doubt or "it took too long"
        return f"Stopped by the rule `{view.rule['name']}`, which could not be judged: {cause}."


def _told(slot: Slot, view: View) -> str:
    value = fill(slot, view)
    if value is None and view.doubt:
        raise Missing
    if value is None and subjects.ALL[slot["subject"]].each and slot["subject"] != "command":
        return f"(unknown {slot['subject']})"
    return values.shown(value)


def file_text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def render_path(template: Template, view: View, folder: str) -> str:
    """No inserted value can climb out of the folder that the author put it in."""
    path = from_home(template, render(template, view, needed=True, clean=_as_path_part), view)
    if _may_be_absolute(template):
        return paths.join(folder, path)
    return f"{folder.rstrip('/')}/{path.lstrip('/')}"


def _may_be_absolute(template: Template) -> bool:
    """Not if it starts with a value that is no path, such as an id or a prompt."""
    if isinstance(template, str) or isinstance(start := template[0], str):
        return True
    if start["subject"] == "field" and len(start["keys"]) == 1:
        return start["keys"][0].endswith(_PATH_ENDINGS)
    return start["subject"] not in ("command", "content")


def from_home(template: Template, text: str, view: View) -> str:
    """Expand a leading `~/` that the author wrote, and not one that a value brought."""
    start = template if isinstance(template, str) else template[0]
    if isinstance(start, str) and start.startswith("~/"):
        return paths.native(view.request.workspace.home + text[1:])
    return text


def _as_path_part(text: str) -> str:
    parts = (
        files.encoded(paths.canonical(text)).replace(b"\0", b"").decode("utf-8", "surrogateescape").split("/")
    )
    return "/".join("__" if part.rstrip(" ") == ".." else part for part in parts)
