"""Puts the standard library in the place of each private part that failed its test in `private_parts`."""

from __future__ import annotations

import re
import sys
from types import ModuleType
from typing import Any

from hookkit.system import json as fast_json
from hookkit.system import regex


def use(failing: tuple[str, ...]) -> None:
    for name in failing:
        _REPLACEMENTS[name]()


def _replace(module: ModuleType, **parts: object) -> None:
    for name, part in parts.items():
        getattr(module, name)  # Load it first, or it would put its own back.
        setattr(module, name, part)


def _checksum() -> None:
    import hashlib

    def source_hash(key: int, data: bytes) -> bytes:
        return hashlib.sha256(b"%d:" % key + data).digest()[:8]

    vars(sys.modules["_imp"])["source_hash"] = source_hash


def _json_accelerator() -> None:
    """Without it, the standard module falls back on its own Python."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "json"]:
        del sys.modules[name]
    modules: dict[str, Any] = sys.modules
    modules["_json"] = None


def _json() -> None:
    import json

    def loads(text: str) -> Any:
        try:
            return json.loads(text)
        except RecursionError:
            raise ValueError("nested too deeply") from None

    def dumps(value: object, *, ascii_only: bool = True) -> str:
        return json.dumps(value, ensure_ascii=ascii_only, separators=(",", ":"), default=str)

    _replace(fast_json, loads=loads, dumps=dumps)


def _regex() -> None:
    def thaw(frozen: regex.Frozen) -> Any:
        return re.compile(*frozen[:2])

    def freeze(source: str, ignore_case: bool) -> tuple[regex.Frozen, tuple[str, ...]]:
        pattern = re.compile(source, re.IGNORECASE if ignore_case else 0)
        return (source, int(pattern.flags), [], pattern.groups, dict(pattern.groupindex), ()), ()

    _replace(regex, thaw=thaw, freeze=freeze)


def _signals() -> None:
    import signal

    sys.modules["_signal"] = signal


_REPLACEMENTS = {
    "checksum": _checksum,
    "imports": lambda: None,  # The loader leaves out its short cut.
    "json_accelerator": _json_accelerator,
    "json": _json,
    "regex": _regex,
    "signals": _signals,
}
