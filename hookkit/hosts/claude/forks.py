"""Which session a forked one came from. No payload says, so its transcript or the host's arguments must."""

from __future__ import annotations

import time
from collections.abc import Iterator

from hookkit.hosts.claude import process, scopes
from hookkit.hosts.claude.transcript import rows
from hookkit.system import files, json, paths
from hookkit.system.json import JsonObject

_LONGEST_LAG = 0.4  # The host writes its transcript in batches, 0.1 s apart.


def ancestors(payload: JsonObject) -> list[str] | None:
    """The sessions that this one continues, nearest first. None for a fork whose origin is not yet known."""
    own, path = json.text(payload.get("session_id")), json.text(payload.get("transcript_path"))
    path = paths.canonical(path)
    if not path or payload.get("source") in ("startup", "clear"):
        return []
    try:
        if marked := _marked(path, own):
            return marked
        arguments = process.arguments()
        if "--fork-session" not in arguments:
            return []
        named = _resumed(arguments)
        # The arguments outlast /clear, whose own rows then tell the new session from the fork.
        deadline = time.monotonic() + _LONGEST_LAG * (payload.get("hook_event_name") != "SessionStart")
        while not _first_message(path) and time.monotonic() < deadline:
            time.sleep(0.02)
        if first := _first_message(path):  # An older host's copy has no marks, but keeps each row's id.
            starts = ((other, _first_message(other).get("uuid")) for _, other in _others(path))
            related = [_id(other) for other, start in starts if start == first.get("uuid")]
            return sorted(related, key=lambda session: session != named)
        # The host writes the copy only after the first prompt's hooks.
        if not {"-c", "--continue"}.isdisjoint(arguments):
            named = _continued(path)
        return [named] if _is_id(named) else None
    except (OSError, ValueError):
        return []


def _messages(path: str, kind: bytes) -> Iterator[JsonObject]:
    if files.exists(path):
        with rows.open_file(path) as file:
            for _, _, head, _ in rows.lines(file, 0):
                if rows.kind(head) == kind and (row := rows.decode(head)):
                    yield row


def _first_message(path: str) -> JsonObject:
    return next(_messages(path, b"user"), {})


def _marked(path: str, own: str) -> list[str]:
    """Copied replies come first, and name the session that got them or that they were copied from."""
    found: list[str] = []
    for reply in _messages(path, b"assistant"):
        marks = (reply.get("requestSessionId"), json.table(reply.get("forkedFrom")).get("sessionId"))
        sessions = [mark for mark in map(json.text, marks) if mark and mark != own]
        if not sessions and json.table(reply.get("message")).get("model") != "<synthetic>":
            break
        found += sessions
    return list(dict.fromkeys(reversed(found)))


def _resumed(arguments: list[str]) -> str:
    for option, value in zip(arguments, [*arguments[1:], ""]):
        if option in ("-r", "--resume"):
            return _id(value)
        if option.startswith("--resume="):
            return _id(option.partition("=")[2])
    return ""


def _continued(path: str) -> str:
    """The folder's latest session, unless one has changed since the host chose."""
    status = json.table(json.from_file(files.read(f"{scopes.config_folder()}/sessions/{process.pid()}.json")))
    for changed, other in _others(path):
        is_scripted = json.text(_first_message(other).get("entrypoint")).startswith("sdk")
        if process.has_no_ui() or not is_scripted:  # The terminal UI passes over those.
            return _id(other) if changed * 1000 < rows.count(status.get("startedAt")) else ""
    return ""


def _others(path: str) -> list[tuple[float, str]]:
    found = files.by_age(paths.parent(path))
    return [(changed, other) for changed, other in found if other.endswith(".jsonl") and other != path]


def _id(path: str) -> str:
    return paths.name(path).removesuffix(".jsonl")


def _is_id(text: str) -> bool:
    return [len(part) for part in text.split("-")] == [8, 4, 4, 4, 12]
