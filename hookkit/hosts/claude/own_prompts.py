"""Remembers what hookkit has just typed, for every plugin in the session: it is not a person's prompt."""

from __future__ import annotations

import time

from hookkit.system import env, files, paths, store

_SECONDS = 60


def _path(text: str) -> str:
    words = text.replace("\\", " ").split()  # The host trims and rewraps a paste.
    return f"{store.root()}/typed/{store.fingerprint(' '.join([env.get('CLAUDE_PID') or '', *words]))}"


def remember(text: str) -> None:
    path = _path(text)
    files.replace(path, b"")
    store.prune(paths.parent(path), days=1)


def is_own(prompt: str) -> bool:
    if prompt.lstrip().startswith("<pasted_content"):
        prompt = prompt.partition(">")[2].rpartition("</pasted_content")[0]
    found = files.stat(_path(prompt))
    return found is not None and time.time() - found.st_mtime < _SECONDS
