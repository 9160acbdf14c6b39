"""In place of `fork`: packs some work with all that it refers to, for another process of the same build."""

from __future__ import annotations

import io
import marshal
import pickle
import re
import sys
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any


def pack(work: Callable[[], object]) -> bytes:
    packed = io.BytesIO()
    _Packer(packed).dump(work)
    return packed.getvalue()


def unpack(data: bytes) -> Callable[[], object]:
    work: Callable[[], object] = pickle.loads(data)
    return work


class _Packer(pickle.Pickler):
    """Also takes inner functions, regex matches, and text with attributes."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and "<" in value.__qualname__:
            # The variables come afterwards, since they may lead back to the function.
            state = value.__defaults__, [cell.cell_contents for cell in value.__closure__ or ()]
            return _function, (marshal.dumps(value.__code__), value.__module__), state, None, None, _fill
        if isinstance(value, re.Match):
            return _match, (value.re, value.string, value.start())
        if isinstance(value, str):
            return _text, (type(value), str.__str__(value)), getattr(value, "__dict__", None)
        return NotImplemented


def _function(marshalled: bytes, module: str) -> FunctionType:
    __import__(module)
    hasattr(sys.modules[module], "_")  # One of our modules runs when a name in it is first used.
    code = marshal.loads(marshalled)
    return FunctionType(code, vars(sys.modules[module]), closure=tuple(CellType() for _ in code.co_freevars))


def _fill(function: FunctionType, state: tuple[Any, list[object]]) -> None:
    function.__defaults__, values = state
    for cell, value in zip(function.__closure__ or (), values):
        cell.cell_contents = value


def _match(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return pattern.match(text, start)


def _text(kind: type[str], text: str) -> str:
    return str.__new__(kind, text)
