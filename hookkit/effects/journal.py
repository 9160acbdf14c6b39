"""A private, bounded record of firings and errors, one JSON object to a line."""

from __future__ import annotations

import posix
import time

from hookkit.effects.folders import own_folder
from hookkit.lean import files, json, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Call

VERSION = 1
_SIZE_LIMIT = 1 << 20
_RECORDINGS_KEPT = 200
_RECORDING_LIMIT = 1 << 20


def path_for(rules_file: str) -> str:
    """When the file is full it becomes `PATH.1`, in place of the one before."""
    return own_folder(rules_file) + "/journal.jsonl"


def recording_path(rules_file: str, name: str) -> str:
    return f"{own_folder(rules_file)}/payloads/{name}.json"


def note(call: Call, rule: str, **facts: object) -> None:
    """A journal that cannot be written never changes an answer."""
    session = str(call.payload.get("session_id", ""))[:100]
    entry = {"version": VERSION, "time": round(time.time(), 3), "session": session, "event": call.event}
    if call.tool:
        entry["tool"] = call.tool[:100]
    try:
        path = path_for(call.rules_file)
        if files.append(path, json.dumps({**entry, "rule": rule, **facts}).encode() + b"\n") > _SIZE_LIMIT:
            _rotate(path)
    except OSError:
        pass


def _rotate(path: str) -> None:
    lock = files.lock(path + ".lock")
    try:
        if posix.stat(path).st_size > _SIZE_LIMIT:  # Unless a parallel call has just done it.
            posix.rename(path, path + ".1")
    finally:
        posix.close(lock)


def record(call: Call) -> str | None:
    """Keep the payload for `hookkit explain`, and return its name."""
    data = json.dumps({**call.payload, "hook_event_name": call.event}).encode()
    if len(data) > _RECORDING_LIMIT:
        return None
    name = posix.urandom(4).hex()
    try:
        path = recording_path(call.rules_file, name)
        files.replace(path, data)
        files.keep_newest(paths.parent(path), _RECORDINGS_KEPT)
    except OSError:
        return None
    return name
