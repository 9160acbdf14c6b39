"""A private, bounded record of firings and errors, one JSON object to a line."""

from __future__ import annotations

import time

from hookkit.effects import shared_log
from hookkit.model.context import Context
from hookkit.model.jobs import Job
from hookkit.system import files, json, locks, paths, store

VERSION = 1
_SIZE_LIMIT = 1 << 20
_RECORDINGS_KEPT = 200
_RECORDING_LIMIT = 1 << 20


def path_for(own_folder: str) -> str:
    """When the file is full it becomes `PATH.1`, in place of the one before."""
    return own_folder + "/journal.jsonl"


def recording_path(own_folder: str, name: str) -> str:
    return f"{own_folder}/payloads/{name}.json"


def note(context: Context, rule: str, **facts: object) -> None:
    """A journal that cannot be written never changes an answer."""
    request = context.request
    session = request.session_id[:100]
    entry = {"version": VERSION, "time": round(time.time(), 3), "session": session, "event": request.event}
    if request.tool:
        entry["tool"] = request.tool[:100]
    try:
        folder = _folder(context)
        if "failed" in facts and folder != context.own_folder():
            entry["state"] = paths.name(context.own_folder())  # Which has the reason.
        path = path_for(folder)
        if files.append(path, json.dumps({**entry, "rule": rule, **facts}).encode() + b"\n") > _SIZE_LIMIT:
            _rotate(path)
    except OSError:
        pass


def note_later(context: Context, job: Job, cancelled: bool = False) -> None:
    note(context, job.rule["name"], actions=job.names() + ["(cancelled)"] * cancelled, delayed=True)


def _folder(context: Context) -> str:
    own = context.own_folder()
    if paths.name(own).startswith("="):
        return context.memo.once("log folder", shared_log.labelled, context.rules_file)
    return own


def _rotate(path: str) -> None:
    with locks.Lock(path + ".lock"):
        found = files.stat(path)
        if found and found.st_size > _SIZE_LIMIT:  # Unless a parallel call has just done it.
            files.rename(path, path + ".1")


def record(context: Context) -> str | None:
    """Keep the payload for `hookkit explain`, and return its name."""
    data = json.dumps({**context.request.payload, "hook_event_name": context.request.event}).encode()
    if len(data) > _RECORDING_LIMIT:
        return None
    name = store.random_name(4)
    try:
        path = recording_path(_folder(context), name)
        files.replace(path, data)
        files.keep_newest(paths.parent(path), _RECORDINGS_KEPT)
    except OSError:
        return None
    return name
