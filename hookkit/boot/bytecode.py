"""Compiles the bundle's files for the image."""

from __future__ import annotations

import marshal


def prepare(member: str, source: bytes) -> bytes:
    if not member.endswith(".py"):
        return source
    level = 2 if member.startswith("hookkit/") else 0  # jsonpath-ng keeps its grammar in docstrings.
    return marshal.dumps(compile(source, member, "exec", dont_inherit=True, optimize=level))
