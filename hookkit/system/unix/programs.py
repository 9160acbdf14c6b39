"""Finds programs by PATH."""

from __future__ import annotations

import posix

from hookkit.system import env, files, paths


def find(name: str, folder: str | None = None) -> str | None:
    """The program that `name` starts in `folder`. With no folder, relative entries of PATH are left out."""
    for entry in ["."] if "/" in name else (env.get("PATH") or "/bin:/usr/bin").split(":"):
        path = paths.join(paths.join(folder, entry) if folder else entry or ".", name)
        if path.startswith("/") and _is_executable(path):
            return paths.normalize(path)
    return None


def _is_executable(path: str) -> bool:
    return "\0" not in path and posix.access(files.encoded(path), posix.X_OK)


def quiet_shell(line: str) -> list[str]:
    """The arguments that run `line` as a host would, without its stderr."""
    return ["/bin/sh", "-c", f"exec 2>/dev/null\n{line}"]


def for_bundle(path: str) -> list[str]:
    """The arguments that start a copy of hookkit, as its wiring would."""
    return ["/bin/sh", path]
