"""Work that is done once in a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class Memo:
    def __init__(self) -> None:
        self._results: dict[object, tuple[object, object]] = {}
        self._failures: dict[object, BaseException] = {}

    def __getstate__(self) -> object:
        """What another process can use: an `id` in a key would mean nothing there."""
        named = {key: result for key, result in self._results.items() if isinstance(key, str)}
        return {"_results": named, "_failures": {}}

    def once(self, key: object, work: Callable[..., Result], *arguments: object) -> Result:
        """Do `work` for the first rule that needs it. Later rules get its result, or its failure."""
        if (known := self._results.get(key)) is None:
            if key in self._failures:
                raise self._failures[key]
            try:
                known = self._results[key] = (
                    work(*arguments),
                    arguments,
                )  # Keeps alive what `key` is the id of.
            except BaseException as error:
                self._failures[key] = error
                raise
        return known[0]  # type: ignore[return-value]
