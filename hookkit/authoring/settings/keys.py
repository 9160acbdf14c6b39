"""Names each value and list entry in a settings file, as in `permissions.allow.Bash(ls *)`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Union

Steps = tuple[Union[str, int], ...]


class Node(NamedTuple):
    """A text in a list is named by itself, and any other entry by its number, from 1."""

    key: str
    steps: Steps
    value: object

    @property
    def is_entry(self) -> bool:
        return isinstance(self.steps[-1], int)

    @property
    def is_leaf(self) -> bool:
        return self.is_entry or not (self.value and isinstance(self.value, (dict, list)))


def nodes(value: object, prefix: str = "", steps: Steps = ()) -> Iterator[Node]:
    """Each table and list comes before what is in it."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield Node(prefix + name, (*steps, name), inner)
            yield from nodes(inner, f"{prefix}{name}.", (*steps, name))
    elif isinstance(value, list):
        for at, entry in enumerate(value):
            yield Node(f"{prefix}{entry if isinstance(entry, str) else at + 1}", (*steps, at), entry)
