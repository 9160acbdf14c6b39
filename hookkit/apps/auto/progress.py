"""What the session's hooks have reported so far."""

from __future__ import annotations

from hookkit.hosts.claude.transcript import finding, rows
from hookkit.system import files, json
from hookkit.system.json import JsonObject

_TURN_ENDS = ("Stop", "StopFailure", "Interrupt")
# A text for the person; a failure that ends the job; a refused prompt; the checks that one set of rules
# found unmet at its latest Stop.
_SAYINGS = ("told", "failed", "refused", "unmet")
_LONGEST_ACKNOWLEDGEMENT = 4  # Words.


class Progress:
    def __init__(self, path: str) -> None:
        files.replace(path, b"")
        self.path = path
        self.host = ""  # Its pid, once the plugin has loaded.
        self.transcripts: list[str] = []  # More than one after /clear.
        self.last = ""  # The latest prompt or end of a turn, as an event's name.
        self.turns_ended = 0
        self.is_exiting = False
        self.exit_error = ""
        self.answer = ""  # The last reply that said more than "done" or "waiting" when asked which.
        self.acknowledgement = ""
        self._exits: dict[object, list[str]] = {}
        self._said: dict[str, list[JsonObject]] = {event: [] for event in _SAYINGS}
        self._offset = 0

    @property
    def reasons(self) -> list[str]:
        """Why the rules that ended the session say that it failed."""
        return list(dict.fromkeys(text for texts in self._exits.values() for text in texts if text))

    def said(self, event: str) -> list[str]:
        """The texts of one of `_SAYINGS`. Not from hooks that the agent runs by hand, to try some rules."""
        ours = [None, *map(finding.session_id, self.transcripts)]
        found = (row for row in self._said[event] if row.get("session") in ours)
        latest = {row.get("by") or row.get("text"): json.text(row.get("text")) for row in found}
        return list(filter(None, latest.values()))

    def update(self) -> None:
        with open(self.path, "rb") as file:
            file.seek(self._offset)
            lines, newline, _ = file.read().rpartition(b"\n")
        self._offset += len(lines + newline)
        for row in filter(None, map(rows.decode, lines.split(b"\n"))):
            self.host = self.host or str(row.get("host"))
            if str(row.get("host")) == self.host:  # A session that this one starts inherits the file.
                self._take(json.text(row.get("event")), row)

    def _take(self, event: str, row: JsonObject) -> None:
        if (path := json.text(row.get("transcript"))) and path not in self.transcripts:
            self.transcripts.append(path)
        if event == "UserPromptSubmit" or event in _TURN_ENDS:
            self.last = event
            if event in _TURN_ENDS:
                self.turns_ended += 1
                self._said["refused"].clear()
        elif event in _SAYINGS:
            self._said[event] = [*(older for older in self._said[event] if older != row), row]
        elif event == "answer":
            self._take_answer(json.text(row.get("text")), row.get("asked") is True)
        elif event == "dropped" and not self.is_exiting:  # The session's end cancels every other exit.
            self._exits.pop(row.get("by"), None)
        elif event in ("due", "typed", "stuck"):
            self._exits[row.get("by")] = json.listed(row.get("reasons"))
            self.is_exiting |= event != "due"
            self.exit_error = self.exit_error or json.text(row.get("error"))

    def _take_answer(self, text: str, was_asked: bool) -> None:
        if was_asked and len(text.split()) <= _LONGEST_ACKNOWLEDGEMENT:
            self.acknowledgement = text.strip()
        else:
            self.answer, self.acknowledgement = text, ""
