"""Text on its way to a terminal."""

from __future__ import annotations

from typing import TextIO

from hookkit.system import env, paths

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_CONTROLS = dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)))


def without_controls(text: str) -> str:
    """`text` with every control character but newline and tab left out."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def one_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def paint(text: str, style: str, stream: TextIO | None) -> str:
    """`text` in colour, unless NO_COLOR is set or `stream` is no terminal. None counts as one."""
    if env.get("NO_COLOR") or (
        stream and (not stream.isatty() or env.get("TERM") == "dumb" or _is_old_console())
    ):
        return text
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m"


def _is_old_console() -> bool:
    """Windows' own shows colour codes as text."""
    return paths.WINDOWS and not any(map(env.get, ("WT_SESSION", "TERM_PROGRAM", "TERM")))
