"""JSON through `_json`, the C half of the standard module."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_native: Any = _json


class _Settings:
    strict = True
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """No hooks, whichever ones this Python knows of."""


_scan = _native.make_scanner(_Settings())


def loads(text: str) -> Any:
    """As `json.loads`; raises ValueError."""
    text = text.strip(" \t\r\n")
    try:
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except (StopIteration, ValueError, SystemError):
        pass
    import json  # Only the Python half can word the error.

    return json.loads(text)


def from_file(data: bytes) -> Any:
    """As `loads`, for a file that an editor may have saved with a BOM."""
    return loads(data.removeprefix(b"\xef\xbb\xbf").decode())


def dumps(value: object, *, ascii_only: bool = True) -> str:
    """As `json.dumps` with no spaces: always one line."""
    quote = _native.encode_basestring_ascii if ascii_only else _native.encode_basestring
    encode = _native.make_encoder(None, str, quote, None, ":", ",", False, False, True)
    return "".join(encode(value, 0))
