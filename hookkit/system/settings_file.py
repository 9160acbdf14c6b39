"""A JSON file of the host's (settings, hooks, a manifest), read strictly and changed with care."""

from __future__ import annotations

import json
from typing import Any

from hookkit.errors import HookkitError
from hookkit.system import disk, json_text
from hookkit.system.json import JsonObject

_BOM = b"\xef\xbb\xbf"


class Refusal(HookkitError):
    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(f"{file}:{line}: {cause}" if line else f"{file}: {cause}")
        self.parts = file, line, cause


class SettingsFile:
    """Change `data`, then `save()`. A missing or empty file reads as {}; one that does not parse raises."""

    def __init__(self, path: str) -> None:
        self.path = path
        stored = disk.content(path)
        self.exists = stored is not None
        self.bom = self._had_bom = (stored or b"").startswith(_BOM)
        try:
            text = (stored or b"").decode("utf-8-sig")
            self._text = text if text.strip() else "{}\n"
            self.data: JsonObject = json.loads(
                self._text, object_pairs_hook=_without_repeats, parse_constant=_no_constant
            )
        except UnicodeDecodeError:
            raise self.refusal("it is not UTF-8") from None
        except json.JSONDecodeError as error:
            raise self.refusal(f"not valid JSON: {error.msg}{_advice(error)}", error.lineno) from None
        except (ValueError, RecursionError) as error:
            raise self.refusal(str(error)) from None
        if not isinstance(self.data, dict):
            raise self.refusal("it must hold one JSON object, in { }")

    def refusal(self, cause: str, line: int = 0) -> Refusal:
        return Refusal(disk.shown(self.path), line, cause)

    def changed(self) -> bool:
        return self.bom != self._had_bom or self.data != json.loads(self._text)

    def encoded(self) -> bytes:
        return _BOM * self.bom + json_text.rewritten(self._text, self.data).encode(
            "utf-8", "backslashreplace"
        )

    def save(self) -> bool:
        """Returns whether the file changed."""
        return self.changed() and disk.save(self.path, self.encoded())


def _without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    table: JsonObject = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key `{key}` appears twice, and only the last would count")
        table[key] = value
    return table


def _no_constant(name: str) -> None:
    raise ValueError(f"not valid JSON: {name}")


def _advice(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if found and found in "“”‘’":
        return "; it has curly quotes, and JSON needs straight ones"
    if found == "/":
        return "; JSON has no comments"
    if found == "`":
        return "; remove the Markdown fence"
    after_comma = found in ("}", "]") and error.doc[: error.pos].rstrip().endswith(",")
    if after_comma or "trailing comma" in error.msg:  # Python 3.13 points at the comma itself.
        return "; remove the last comma"
    return ""
