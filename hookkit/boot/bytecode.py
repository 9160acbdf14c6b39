"""Compiles the bundle's files for the image."""

from __future__ import annotations

import marshal
import sys

_IS_WINDOWS = b" ".join([b"sys.platform", b"==", b'"win32"'])  # In pieces, or it would replace itself.


def prepare(member: str, source: bytes) -> bytes:
    if not member.endswith(".py"):
        return source
    if member.startswith("hookkit/"):  # What is for the other system is then left out.
        source = source.replace(_IS_WINDOWS, b"%a" % (sys.platform == "win32"))
    level = 2 if member.startswith("hookkit/") else 0  # jsonpath-ng keeps its grammar in docstrings.
    return marshal.dumps(compile(source, member, "exec", dont_inherit=True, optimize=level))
