"""Binds a cmdlet's arguments to its parameters, by its row."""

from __future__ import annotations

from typing import Optional

from hookkit.inspect.programs import table
from hookkit.inspect.programs.program import cmdlet_key

# A parameter's name as written, or "" for a value alone; and the values, if it has any.
Argument = tuple[str, Optional[list[str]]]


def has_row(name: str) -> bool:
    return name != "*" and table.program(cmdlet_key(name)) is not table.UNLISTED


class Signature:
    """A cmdlet that has no row has only the common parameters."""

    def __init__(self, name: str) -> None:
        row = table.program(cmdlet_key(name))
        self.is_known = has_row(name)
        self.names = row.listed("names") or [name]
        self.positional, self.twin = row.listed("positional"), row.listed("twin")
        self.kinds: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        for flag, kind in [*row.flags.items(), *table.program(cmdlet_key("*")).flags.items()]:
            spellings = flag[1:].split("/")
            self.kinds[spellings[0]] = kind
            self._spellings.update({spelling.lower(): spellings[0] for spelling in spellings})

    def parameter(self, flag: str) -> str:
        """The name that `-flag` stands for, or the flag's own in lower case."""
        given = flag[1:].lower()
        fitting = (name for known, name in self._spellings.items() if known.startswith(given))
        return self._spellings.get(given) or (next(fitting, given) if self.is_known and given else given)

    def bind(self, arguments: list[Argument]) -> dict[str, list[str]]:
        """The values of each parameter that is given. Those that none takes are under ""."""
        bound: dict[str, list[str]] = {}
        loose: list[list[str]] = []
        waiting = ""
        for flag, values in arguments:
            if not flag and waiting:
                bound[waiting] += values or []
            elif not flag:
                loose.append(values or [])
            name = self.parameter(flag) if flag else ""
            waiting = name if values is None and self.kinds.get(name) else ""
            if name == "WhatIf" and values not in (None, ["True"]):
                continue  # It excuses a command, so it counts only if it is certainly on.
            if name and (self.kinds.get(name) or values not in (["False"], ["0"])):
                bound.setdefault(name, []).extend(values or [] if self.kinds.get(name, "=") else [])
        free = [name for name in self.positional if name not in bound]
        for at, values in enumerate(loose):
            # A word too many may be the value of an unlisted parameter, so any of them may be the file.
            spare = free[-1] if free and self.kinds[free[-1]] != "=" else ""
            bound.setdefault(free[at] if at < len(free) else spare, []).extend(values)
        return bound


def takes_value(name: str, flag: str) -> bool:
    """For a pattern: whether the word after `flag` is its value, and no operand."""
    if len(flag) < 3 or not ("-" in name or flag[1:].istitle()) or not has_row(name):
        return False
    signature = Signature(name)
    parameter = signature.parameter(flag)
    return bool(signature.kinds.get(parameter)) and parameter not in signature.positional


def as_words(flag: str, values: list[str] | None) -> list[str]:
    if not flag:
        return values or []
    return [flag] if values is None else [f"{flag}:{','.join(values)}"]
