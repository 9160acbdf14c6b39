"""The filters of `{{ value | filter }}`."""

from __future__ import annotations

from hookkit.engine.templates import shown
from hookkit.engine.values import as_text
from hookkit.lean import json, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_SAFE = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+:,./_-"


def apply(filters: Sequence[tuple[Any, ...]], value: object) -> object:
    for name, *arguments in filters:
        if value is not None or name == "default":
            value = FILTERS[name][1](value, *arguments)
    return value


def _lines(value: object, which: slice) -> object:
    return value[which] if isinstance(value, list) else "\n".join(as_text(value).splitlines()[which])


def _each(change: Callable[[str], str]) -> Callable[[object], object]:
    def apply_to_each(value: object) -> object:
        return (
            [change(as_text(item)) for item in value] if isinstance(value, list) else change(as_text(value))
        )

    return apply_to_each


def _stem(path: str) -> str:
    name = paths.name(path)
    return name.rpartition(".")[0] or name


def _quote(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_quote, value))
    text = as_text(value)
    return text if text and not text.strip(_SAFE) else "'" + text.replace("'", "'\\''") + "'"


def _redact(value: object, patterns: Any) -> object:
    from hookkit.engine.redact import redact

    return redact(value, patterns)


# Each filter's argument, if it takes one, and its work.
FILTERS: dict[str, tuple[type | None, Callable[..., object]]] = {
    "head": (int, lambda value, count: _lines(value, slice(count))),
    "tail": (int, lambda value, count: _lines(value, slice(-count, None) if count else slice(0))),
    "cut": (int, lambda value, count: shown(value)[:count]),
    "name": (None, _each(paths.name)),
    "stem": (None, _each(_stem)),
    "dir": (None, _each(paths.parent)),
    "json": (None, lambda value: json.dumps(value, ascii_only=False)),
    "quote": (None, _quote),
    "raw": (None, lambda value: value),
    "redact": (None, _redact),
    "default": (str, lambda value, text: text if value in (None, "", []) else value),
}
