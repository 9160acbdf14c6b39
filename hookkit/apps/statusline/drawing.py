"""Draws the status line from the payload on stdin."""

from __future__ import annotations

import sys
import time

from hookkit.apps.statusline import cells
from hookkit.errors import HookkitError
from hookkit.system import env, files, json, programs, run

_PAYLOAD_LIMIT = 1 << 20
_HOST_MARGIN = 4  # The host indents the status line, and leaves as much on the right.
_KEPT_TIMEOUT = 5


def draw(kept_command: str | None) -> int:
    if files.is_terminal(0):
        raise HookkitError("Claude Code runs this with a payload on stdin; set that up with `--install`")
    data = files.read_all(0, _PAYLOAD_LIMIT)
    try:
        payload = json.table(json.loads(data.decode("utf-8", "replace")))
    except ValueError as error:
        raise HookkitError(f"stdin is not a status line payload: {error}") from None
    columns = env.get("COLUMNS") or ""
    width = (int(columns) if columns.isdecimal() else 80) - _HOST_MARGIN
    drawn = (
        _kept_rows(kept_command, payload) if kept_command else "",
        cells.session_row(payload, time.time(), width),
        cells.loaded_row(json.text(payload.get("transcript_path")), width),
    )
    sys.stdout.write("".join(f"{row}\n" for row in drawn if row))
    return 0


def _kept_rows(command: str, payload: object) -> str:
    """Run as the host would. If it fails or hangs, our own rows are still drawn."""
    return run.run(programs.quiet_shell(cells.from_word(command)), payload, ".", _KEPT_TIMEOUT)[1]
