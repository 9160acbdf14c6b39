"""Values and lists, as the commands print them."""

from __future__ import annotations

import functools
import json

from hookkit.system import regex
from hookkit.system.terminal import without_controls
from hookkit.words import redact


def brief(value: object, width: int = 100) -> str:
    """Any value on one line, much as TOML writes it."""
    if isinstance(value, dict):
        text = "{ " + ", ".join(f"{key} = {brief(inner, width)}" for key, inner in value.items()) + " }"
    elif isinstance(value, list):
        text = "[" + ", ".join(brief(inner, width) for inner in value[:width]) + "]"
    elif isinstance(value, str) and _reads_better_unescaped(value):
        text = f"'{value}'"
    else:
        text = without_controls(json.dumps(value, ensure_ascii=False, default=str))
    return clipped(text, width)


def _reads_better_unescaped(text: str) -> bool:
    return ("\\" in text or '"' in text) and "'" not in text and text.isprintable()


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def some(names: list[str], most: int) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number:,} {noun}s"


def redacted(value: object) -> object:
    return redact.redact(value, _secret_shapes())


@functools.cache
def _secret_shapes() -> tuple[regex.Frozen, ...]:
    return tuple(regex.freeze(source, False)[0] for source in redact.sources())
