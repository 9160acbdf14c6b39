"""Looks up a program. The build spreads the rows over shelves, so that a call reads only a few."""

from __future__ import annotations

from hookkit.inspect.programs import shelving
from hookkit.inspect.programs.program import Program, shelf_of
from hookkit.system import resources

UNLISTED = Program("")
_ROWS: dict[int, dict[str, str]] = {}
_PROGRAMS: dict[str, Program] = {}


def program(key: str) -> Program:
    """`key` is a name, with any subcommands after it."""
    if key not in _PROGRAMS:
        number = shelf_of(key)
        if number not in _ROWS:
            _ROWS[number] = _shelf(number)
        if key not in _ROWS[number]:
            return UNLISTED
        _PROGRAMS[key] = Program(_ROWS[number][key])
    return _PROGRAMS[key]


def _shelf(number: int) -> dict[str, str]:
    try:
        lines = resources.read(f"inspect/programs/shelves/{number}").split("\n")
    except FileNotFoundError:  # A checkout has only the rows.
        lines = shelving.shelves()[number].split("\n")
    return dict(zip(lines[::2], lines[1::2]))


def family(name: str) -> str:
    """The name under which the table knows a program: `python3.12` is `python`."""
    return name.rstrip("0123456789.") if name.startswith(("python", "pip")) else name
