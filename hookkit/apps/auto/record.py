"""This run's part of the session's transcripts. A resumed or forked one also holds earlier runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.hosts.claude.transcript import finding, rows, steps
from hookkit.hosts.claude.transcript.summary import Summary
from hookkit.system.portable import os


class Record:
    def __init__(self, paths: Sequence[str] = (), began: float = 0) -> None:
        written = list(filter(os.path.exists, paths))
        starts = ((path, finding.first_prompt(path, began)) for path in written)
        self._parts = [(path, start) for path, start in starts if start is not None]
        summaries = [Summary(*part) for part in self._parts]
        self.session_id = finding.session_id(written[-1]) if written else None
        self.turns = sum(summary.turns for summary in summaries)
        self.usage = {name: sum(summary.usage[name] for summary in summaries) for name in rows.TOKEN_COUNTS}
        self.api_error = summaries[-1].error if summaries else ""
        self.answer = next((summary.answer for summary in reversed(summaries) if summary.answer), "")

    def steps(self) -> Iterator[steps.Step]:
        for part in self._parts:
            yield from steps.read(*part)
