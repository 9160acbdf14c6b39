"""Texts that stand for several in a condition: `{{ list.NAME }}`, from any file's `[list]`, and `{a,b}`."""

from __future__ import annotations

import re
from typing import TypeVar

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.words.keys import CONDITION_KEYS

_NAME = r"[\w/-]+"
_REFERENCE = rf"\{{\{{\s*list\.({_NAME})\s*\}}\}}"
_TEMPLATE = r"\{\{(?:'[^']*'|[^{}'])*\}\}"
_CHOICE = rf"(?:{_TEMPLATE}|[^{{}},])*"
_TEMPLATE_OR_CHOICES = rf"{_TEMPLATE}|(?<!\[)\{{({_CHOICE}(?:,{_CHOICE})+)\}}"
_LENGTH_LIMIT = 10_000

Option = TypeVar("Option")


def unbraced(options: list[Option]) -> list[Option | str]:
    """`*.{js,ts}` as `*.js` and `*.ts`."""
    spread: list[Option | str] = []
    for option in options:
        if isinstance(option, str) and "," in option and (found := _innermost_choices(option)):
            before, after = option[: found.start()], option[found.end() :]
            choices = re.findall(f"({_CHOICE}),", found[1] + ",")
            spread += unbraced([before + choice.strip() + after for choice in choices])
            if len(spread) > _LENGTH_LIMIT:
                raise Invalid(f"the braces give more than {_LENGTH_LIMIT:,} patterns")
        else:
            spread.append(option)
    return spread


def _innermost_choices(text: str) -> re.Match[str] | None:
    return next((found for found in re.finditer(_TEMPLATE_OR_CHOICES, text) if found[1]), None)


class Lists:
    def __init__(self) -> None:
        self._written: dict[str, tuple[list[object], Location]] = {}
        self._expanded: dict[str, list[object]] = {}
        self._open: set[str] = set()

    def define(self, table: object, location: Location) -> None:
        with location:
            for name, items in shapes.table("list", table, 'list.shells = ["sh", "bash"]').items():
                with location / name as here:
                    if not re.fullmatch(_NAME, name):
                        raise Invalid("the name of a list is made of letters, digits, `_`, `-` and `/`")
                    if name in self._written:
                        raise Invalid(f"the list `{name}` is already defined at {self._written[name][1]}")
                    if not isinstance(items, list):
                        raise shapes.wrong(f"list.{name}", "a list", items)
                    self._written[name] = shapes.listed(f"list.{name}", items), here

    def resolve(self, rules: list[tuple[shapes.Table, Location]]) -> None:
        """Write the lists out in the conditions of these rules, once every file has been read."""
        if not self._written and "list." not in repr(rules):
            return
        for name, (_, location) in self._written.items():
            with location:
                self.items(name)
        for table, location in rules:
            self._resolve_block(table, location)

    def _resolve_block(self, block: shapes.Table, location: Location) -> None:
        for key, value in block.items():
            if key in CONDITION_KEYS:
                block[key] = self._resolved(value, location / key)
            elif key in ("passed", "failed") and isinstance(value, dict):
                self._resolve_block(value, location / key)

    def _resolved(self, value: object, location: Location) -> object:
        with location:
            if isinstance(value, dict):
                return {key: self._resolved(inner, location / key) for key, inner in value.items()}
            if isinstance(value, list):
                return self._spread(value, location)
            if isinstance(value, str) and re.search(_REFERENCE, value):
                return self._spread([value], location)
            return value
        return "x"  # A valid test, so that one mistake gives one error.

    def items(self, name: str) -> list[object]:
        if name not in self._written:
            raise unknown("list", name, self._written)
        if name in self._open:
            raise Invalid(f"the list `{name}` contains itself")
        if name not in self._expanded:
            self._open.add(name)
            try:
                self._expanded[name] = self._spread(*self._written[name])
            finally:
                self._open.remove(name)
        return self._expanded[name]

    def _spread(self, options: list[object], location: Location) -> list[object]:
        spread = []
        for option in options:
            if not isinstance(option, str):
                spread.append(self._resolved(option, location))
            elif found := re.search(_REFERENCE, option):
                spread += self._spread(self._filled(found), location)
                if len(spread) > _LENGTH_LIMIT:
                    raise Invalid(f"the lists give more than {_LENGTH_LIMIT:,} entries here")
            else:
                spread.append(option)
        return spread

    def _filled(self, reference: re.Match[str]) -> list[object]:
        """The text around a reference, once for each item of its list."""
        before, after = reference.string[: reference.start()], reference.string[reference.end() :]
        items = self.items(reference[1])
        if not before and not after:
            return items
        if not all(isinstance(item, str) for item in items):
            raise Invalid(f"the list `{reference[1]}` holds more than text, so it must stand alone")
        return [f"{before}{item}{after}" for item in items]
