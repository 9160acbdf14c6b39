"""The environment, without `os`."""

from __future__ import annotations

import sys

from hookkit.system import paths

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
else:
    import posix


def get(name: str) -> str | None:
    value = posix.environ.get(name.encode("utf-8", "replace"))
    return None if value is None else value.decode("utf-8", "surrogateescape")


def put(name: str, value: str) -> None:
    """For this process, and the programs that `run` starts."""
    posix.environ[name.encode()] = value.encode("utf-8", "surrogateescape")


def home() -> str:
    found = get("USERPROFILE" if paths.WINDOWS else "HOME")
    if not found:
        import os.path

        found = os.path.expanduser("~")
    return paths.canonical(found).rstrip("/") or "/"
