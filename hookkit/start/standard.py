"""Puts the standard library in the place of each private part that failed its test in `private_parts`."""

from __future__ import annotations

import sys
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def use(failing: tuple[str, ...]) -> None:
    for name in failing:
        _REPLACEMENTS[name]()


def _checksum() -> None:
    import hashlib

    from hookkit.lean import files
    from hookkit.start import loader

    def source_hash(key: int, data: bytes) -> bytes:
        return hashlib.sha256(b"%d:" % key + data).digest()[:8]

    for module in (files, loader):
        vars(module)["_imp"] = SimpleNamespace(source_hash=source_hash)


def _json_accelerator() -> None:
    """Without it, the standard module falls back on its own Python."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "json"]:
        del sys.modules[name]
    modules: dict[str, Any] = sys.modules
    modules["_json"] = None


def _json() -> None:
    import json

    from hookkit import lean

    def loads(text: str) -> Any:
        try:
            return json.loads(text)
        except RecursionError:
            raise ValueError("nested too deeply") from None

    def dumps(value: object, *, ascii_only: bool = True) -> str:
        return json.dumps(value, ensure_ascii=ascii_only, separators=(",", ":"), default=str)

    module = sys.modules["hookkit.lean.json"] = vars(lean)["json"] = type(sys)("hookkit.lean.json")
    vars(module).update(loads=loads, dumps=dumps, from_file=lambda data: loads(data.decode("utf-8-sig")))


def _regex() -> None:
    from hookkit.lean import regex

    def thaw(frozen: regex.Frozen) -> Any:
        import re

        return re.compile(*frozen[:2])

    def freeze(source: str, ignore_case: bool) -> tuple[regex.Frozen, tuple[str, ...]]:
        import re

        pattern = re.compile(source, re.IGNORECASE if ignore_case else 0)
        return (source, int(pattern.flags), None, pattern.groups, dict(pattern.groupindex), None), ()

    vars(regex).update(thaw=thaw, freeze=freeze)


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
