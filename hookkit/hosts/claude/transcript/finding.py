"""Where the host keeps the transcript of each session, and where in it a run began."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime, timezone

from hookkit.errors import HookkitError
from hookkit.hosts.claude import scopes
from hookkit.hosts.claude.transcript import long_rows, rows
from hookkit.inspect.workspace import projects
from hookkit.system import files, json, paths
from hookkit.system.json import JsonObject
from hookkit.system.portable import glob, os

_LONGEST_NAME = 200  # The host cuts a longer folder name here, and adds a hash.
_COMMAND_ENDS = ("<local-command-std", "Unknown command: ")


def find(session: str) -> str | None:
    """The transcript of a session in any project. The start of its id will do, unless it is ambiguous."""
    if not session or "/" in session:
        return None
    name = glob.escape(session)
    found = _newest_first(f"*/{name}.jsonl") or _newest_first(f"*/{name}*.jsonl")
    sessions = sorted({session_id(path) for path in found})
    if len(sessions) > 1:
        raise HookkitError(f"`{session}` starts {len(sessions)} session ids: {', '.join(sessions[:5])}")
    return next(iter(found), None)


def latest(folder: str) -> str | None:
    """The newest transcript of a session started in `folder`, or else above it in the same repository."""
    for project in projects.up_to_repository(os.path.realpath(folder)):
        # macOS takes both spellings of an accent for one name, so the host may have had the other.
        for spelling in (project, unicodedata.normalize("NFC", project)):
            if found := _newest_first(f"{_folder_pattern(spelling)}/*.jsonl"):
                return found[0]
    return None


def started_near(folder: str) -> list[str]:
    """The transcripts of sessions started in or below `folder`, and in any whose name only begins alike."""
    spellings = {folder, unicodedata.normalize("NFC", folder)}
    return [path for name in spellings for path in _newest_first(f"{_folder_pattern(name)}*/*.jsonl")]


def first_prompt(path: str, since: float) -> int | None:
    """The offset of the first prompt from that time on. A fork's copied rows keep their times."""
    return next((start for start, _ in _rows_since(path, since, (b"user",))), None)


def has_run_command(path: str, since: float) -> bool:
    """Whether the host has answered a /command by itself, or refused one, from that time on."""
    return any(
        (json.text(row.get("content")) or rows.text(row)).startswith(_COMMAND_ENDS)
        for _, row in _rows_since(path, since, (b"system", b"user"))
    )


def session_id(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")


def root() -> str:
    return scopes.config_folder() + "/projects"


def _rows_since(path: str, since: float, kinds: tuple[bytes, ...]) -> Iterator[tuple[int, JsonObject]]:
    stamp = datetime.fromtimestamp(since, timezone.utc).isoformat(timespec="milliseconds")[:23]
    with rows.open_file(path) as file:
        for start, end, head, _ in rows.lines(file, 0):
            row = long_rows.decode(file, start, end, head) if rows.kind(head) in kinds else {}
            if json.text(row.get("timestamp")) >= stamp:
                yield start, row


def _folder_pattern(project: str) -> str:
    # The host counts in UTF-16, where an emoji is two characters.
    name = re.sub(r"[^a-zA-Z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", paths.native(project))
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "-*"


def _newest_first(pattern: str) -> list[str]:
    found = ((files.stat(path), path) for path in glob.glob(f"{glob.escape(root())}/{pattern}"))
    return [path for _, path in sorted(((stat.st_mtime, path) for stat, path in found if stat), reverse=True)]
