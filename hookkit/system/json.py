"""JSON through `_json`, the C half of the standard module."""

from __future__ import annotations

from typing import Any

JsonObject = dict[str, Any]


class _Settings:
    strict = True
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """No hooks, whichever ones this Python knows of."""


def _native() -> Any:
    return __import__("_json")


def loads(source: str) -> Any:
    """As `json.loads`; raises ValueError."""
    source = source.strip(" \t\r\n")
    try:
        value, end = _native().make_scanner(_Settings())(source, 0)
        if end == len(source):
            return value
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except (StopIteration, ValueError, SystemError):
        pass
    import json  # Only the Python half can word the error.

    return json.loads(source)


def from_file(data: bytes) -> Any:
    """As `loads`, for a file that an editor may have saved with a BOM."""
    return loads(data.removeprefix(b"\xef\xbb\xbf").decode())


def dumps(value: object, *, ascii_only: bool = True) -> str:
    """As `json.dumps` with no spaces: always one line."""
    native = _native()
    quote = native.encode_basestring_ascii if ascii_only else native.encode_basestring
    encode = native.make_encoder(None, str, quote, None, ":", ",", False, False, True)
    return "".join(encode(value, 0))


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def table(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
