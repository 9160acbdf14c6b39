"""Notices a session that will not get anywhere by itself, and names the remedy."""

from __future__ import annotations

import time

from hookkit.apps.auto.ending import API_FAILED, FAILED, NOT_STARTED, Ending
from hookkit.apps.auto.panes import Seat
from hookkit.apps.auto.progress import Progress
from hookkit.apps.step_formats import printable
from hookkit.hosts.claude import launching, terminal
from hookkit.hosts.claude.transcript import finding
from hookkit.system.portable import os
from hookkit.words.values import as_truth

# How many seconds each state must last.
_KNOWN_DIALOG = 0.4
_COMMAND_DONE = 1.0
_KEY_EFFECT = 3.0
_OTHER_DIALOG = 4.0
_NO_TURN = 8.0
_UNANSWERED = 30.0
_NO_PLUGIN = 60.0
_BY_HAND = "run `claude` here once and answer it"
_NO_HOOKS = (
    "Claude Code did not run hookkit's plugin, so the session could not have ended; "
    "look for `disableAllHooks` or a managed policy in its settings, or add `--debug-file FILE`"
)


class Stalls:
    def __init__(
        self, seat: Seat, progress: Progress, began: float, accepted: list[str], debug_file: str
    ) -> None:
        self._seat = seat
        self._progress = progress
        self._began = began
        self._accepted = accepted
        self._debug_file = debug_file
        self._is_starting = True
        self._state: object = None
        self._since = self._started = time.monotonic()

    def check(self) -> Ending | None:
        """Raises HookkitError if tmux does not answer."""
        progress = self._progress
        if self._is_starting and (cause := terminal.plugin_failure(self._debug_file)):
            return Ending(NOT_STARTED, f"a plugin did not load, so mend it or leave it out: {cause[:500]}")
        self._is_starting = not progress.last
        status = terminal.Status(progress.host or self._seat.pid)
        if not progress.host and (ending := self._without_plugin(status.session_id)):
            return ending
        if not progress.last:
            screen = terminal.look(self._seat.pane)
            if dialog := screen.startup_dialog:
                return self._startup_dialog(dialog, screen)
            if screen.is_known and not screen.has_box:
                return self._after(_OTHER_DIALOG, NOT_STARTED, "Claude Code opened a dialog, not a turn")
        if status.is_idle and self._lacks_turn_end() and (refusals := progress.said("refused")):
            return Ending(FAILED, "\n".join(refusals)) if self._held("refused") > _COMMAND_DONE else None
        if status.is_idle and not progress.last and self._has_run_command():
            return self._after(_COMMAND_DONE, FAILED, "the prompt is a /command that starts no turn")
        if status.is_idle and self._lacks_turn_end():
            return self._after(_NO_TURN, FAILED, "the prompt did not lead to a finished turn")
        if status.is_idle and progress.last == "Interrupt" and self._is_alone():
            return self._after(_NO_TURN, FAILED, "the turn was interrupted, and nobody is attached")
        if status.has_dialog and progress.last == "StopFailure" and self._is_alone():
            return self._after(_NO_TURN, API_FAILED, "after an API error, Claude Code waits for a person")
        if status.has_dialog and self._is_alone():
            return self._after(_UNANSWERED, FAILED, "a dialog is open, and nobody is here to answer it")
        self._held(None)
        return None

    def _without_plugin(self, session: str) -> Ending | None:
        if time.monotonic() - self._started > _NO_PLUGIN:
            return self._with_screen(NOT_STARTED, f"no session began within {_NO_PLUGIN:g} s")
        # The host records a prompt only after its SessionStart hooks have run.
        if (path := finding.find(session)) and finding.first_prompt(path, self._began) is not None:
            self._progress.update()
            if not self._progress.host:
                self._progress.transcripts.append(path)
                return Ending(NOT_STARTED, _NO_HOOKS)
        return None

    def _startup_dialog(self, dialog: terminal.Dialog, screen: terminal.Screen) -> Ending | None:
        is_selected = bool(dialog.accept) and screen.has_selected(dialog.accept)
        if self._held((dialog, is_selected)) < _KNOWN_DIALOG:
            return None
        if dialog.name in self._accepted:
            self._seat.pane.press(terminal.SUBMIT if is_selected else "Down")
            self._since = time.monotonic() + _KEY_EFFECT  # A second key could land in the next dialog.
            return None
        if dialog.name not in launching.COMPLAINTS:
            return self._with_screen(NOT_STARTED, f"Claude Code asks a question; {_BY_HAND}")
        choice = f"; {_BY_HAND}, or pass `--accept {dialog.name}`" if dialog.accept else ""
        return Ending(NOT_STARTED, f"Claude Code {launching.COMPLAINTS[dialog.name]}{choice}")

    def _has_run_command(self) -> bool:
        written = filter(os.path.exists, self._progress.transcripts)
        return any(finding.has_run_command(path, self._began) for path in written)

    def _lacks_turn_end(self) -> bool:
        """Without one, nothing will exit. Past the first turn, the prompt may have been a person's."""
        progress = self._progress
        return not progress.turns_ended or (progress.last == "UserPromptSubmit" and self._is_alone())

    def _is_alone(self) -> bool:
        is_reachable = as_truth(os.environ.get("CLAUDE_AUTO_QUESTIONS_OK"))
        return not is_reachable and self._seat.pane.value("session_attached") == "0"

    def _after(self, seconds: float, status: int, cause: str) -> Ending | None:
        return self._with_screen(status, cause) if self._held(cause) > seconds else None

    def _held(self, state: object) -> float:
        if state != self._state:
            self._state, self._since = state, time.monotonic()
        return time.monotonic() - self._since

    def _with_screen(self, status: int, cause: str) -> Ending:
        return Ending(status, cause + quoted("its screen", self._seat.pane.capture()[0]))


def quoted(source: str, text: str) -> str:
    """The last lines of what the host showed, to follow a cause."""
    lines = [line.strip()[:300] for line in printable(text).splitlines() if any(map(str.isalnum, line))]
    return "\n  ".join([f"; {source} says:", *lines[-15:]]) if lines else ""
