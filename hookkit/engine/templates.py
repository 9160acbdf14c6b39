"""Fills in templates. A compiled one is plain text, or a tuple of texts and slots."""

from __future__ import annotations

from hookkit.engine import subjects
from hookkit.engine.deadline import Overrun
from hookkit.engine.values import as_text
from hookkit.errors import HookkitError
from hookkit.lean import files, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Union

    from hookkit.engine.call import View

    # Its name as written, subject, key, and filters with their arguments.
    Slot = tuple[str, str, Any, tuple[tuple[Any, ...], ...]]
    Template = Union[str, tuple[Union[str, Slot], ...]]

FILE_LIMIT = 4 << 20
_PATH_ENDINGS = ("cwd", "path", "directory")  # Of the payload's fields that hold a path.


class Missing(HookkitError):
    pass


def fill(slot: Slot, view: View, needed: bool = False) -> Any:
    """The slot's value, of whatever type. If it has none: an error if it is `needed`, else None."""
    name, subject, key, filters = slot
    failure = None
    try:
        values = subjects.read(subject, key, view)
    except (HookkitError, OSError) as error:
        values, failure = [], error
    value = values if len(values) > 1 else values[0] if values else None
    if filters:
        from hookkit.engine.filters import apply

        value = apply(filters, value)
    if value is None and needed:
        raise failure or Missing(f"`{{{{ {name} }}}}` has no value")
    return value


def shown(value: object) -> str:
    return ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def render(template: Template, view: View, needed: bool = False, clean: Callable[[str], str] = str) -> str:
    """`clean` is applied to each inserted value, and never to the author's own text."""
    if isinstance(template, str):
        return template
    return "".join(
        part if isinstance(part, str) else clean(shown(fill(part, view, needed))) for part in template
    )


def render_pattern(template: Template, view: View, escape: Callable[[str], str]) -> str | None:
    """None if a value is missing or empty, since `{{ x }}/**` would then match far too much."""

    def literal(text: str) -> str:
        if not text:
            raise Missing
        return escape(text)

    try:
        return render(template, view, needed=True, clean=literal)
    except Missing:
        return None


def render_value(value: Any, view: View, needed: bool = False) -> Any:
    """Any TOML value with its templates filled in. A slot on its own keeps its value's type."""
    if isinstance(value, dict):
        return {key: render_value(inner, view, needed) for key, inner in value.items()}
    if isinstance(value, list):
        return [render_value(inner, view, needed) for inner in value]
    if not isinstance(value, tuple):
        return value
    if len(value) > 1:
        return render(value, view, needed)
    filled = fill(value[0], view, needed)
    return "" if filled is None else filled


def render_text(text: Any, view: View, needed: bool = False, clean: Callable[[str], str] = str) -> str:
    """A template, or `{"file": template}` for a file's text as it is."""
    if not isinstance(text, dict):
        return render(text, view, needed, clean)
    folder = paths.join(paths.parent(view.call.rules_file), view.rule["folder"])
    data = files.read(render_path(text["file"], view, folder), FILE_LIMIT + 1)
    if len(data) > FILE_LIMIT:
        raise HookkitError("the file is larger than the limit of 4 MiB")
    return file_text(data)


def render_reason(text: Any, view: View) -> str:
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
    return f"(unknown {slot[2]})" if value is None and slot[1] == "scope" else shown(value)


def file_text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def render_path(template: Template, view: View, folder: str) -> str:
    """No inserted value can climb out of the folder that the author put it in."""
    path = from_home(template, render(template, view, needed=True, clean=_as_path_part), view)
    return paths.join(folder, path if _may_be_absolute(template) else path.lstrip("/"))


def _may_be_absolute(template: Template) -> bool:
    """Not if it starts with a value that is no path, such as an id or a prompt."""
    if isinstance(template, str) or isinstance(start := template[0], str):
        return True
    _, subject, key, _ = start
    if subject == "field" and len(key) == 1:
        return bool(key[0].endswith(_PATH_ENDINGS))
    return subject not in ("command", "content")


def from_home(template: Template, text: str, view: View) -> str:
    """Expand a leading `~/` that the author wrote, and not one that a value brought."""
    start = template if isinstance(template, str) else template[0]
    return view.call.home + text[1:] if isinstance(start, str) and start.startswith("~/") else text


def _as_path_part(text: str) -> str:
    parts = files.encoded(text).replace(b"\0", b"").decode("utf-8", "surrogateescape").split("/")
    return "/".join("__" if part == ".." else part for part in parts)
