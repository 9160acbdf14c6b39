"""`type`, `keys` and `exit`: keystrokes for the session's own pane, once its turn is over.

Enter is pressed only after the screen has shown what it will act on. While the box holds text, the host
gives Enter to the box, even if a dialog has opened meanwhile.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable

from hookkit.errors import HookkitError
from hookkit.hosts.claude import own_prompts, process, terminal
from hookkit.hosts.claude.keyboard import Keyboard
from hookkit.model.host import BeforeSubmit
from hookkit.model.jobs import Keystroke
from hookkit.system import tmux
from hookkit.system.json import JsonObject
from hookkit.system.terminal import without_controls

# All in seconds.
_POLL = 0.03
_SLOW_POLL = 0.25
_POLL_FAST_FOR = 5.0
_SETTLE = 0.3  # The host rests for an instant between a turn and a queued one.
_SETTLE_DRAFT = 2.0  # Its author may be in mid-sentence.
_SETTLE_SPINNER = 30.0  # Only so that a line mistaken for the spinner cannot stall a session for ever.
_KEY_GAP = 0.1  # Keys that arrive together are read as a paste.
_NO_EFFECT = 1.5  # For a key that may rightly change nothing.
_PATIENCE = 15.0


class _Dropped(Exception):
    """The steps were cancelled, or the host is gone."""


def unavailable() -> str | None:
    """Why this session cannot be sent keystrokes, or None if it can."""
    try:
        terminal.Session()
    except HookkitError as error:
        return str(error)
    return None


def deliver(
    steps: list[Keystroke],
    payload: JsonObject,
    wanted: Callable[[], bool],
    before: BeforeSubmit,
) -> bool:
    """Do `steps` in order, each when the host is at rest. False if cancelled or the host is gone.

    `wanted` is polled until the first keystroke. Raises HookkitError if the screen does not allow a step.
    """
    session = None
    try:
        session = terminal.Session(
            str(payload.get("session_id") or ""), str(payload.get("transcript_path") or "")
        )
        with Keyboard(goes_last=all(kind == "exit" for kind, _ in steps)) as keyboard:
            _Typist(session, keyboard, wanted, before).perform(steps)
    except _Dropped:
        return False
    except HookkitError as error:
        if process.is_gone():
            return False
        if session:
            session.pane.show_if_watched(f"hookkit: {error}")
        raise
    return True


def answer_exit_dialogs(pane: tmux.Pane) -> None:
    """One can be drawn before it listens for keys."""
    deadline = time.monotonic() + _PATIENCE
    with contextlib.suppress(HookkitError):  # The pane goes with the host.
        while not process.is_gone() and time.monotonic() < deadline:
            screen = terminal.look(pane)
            if screen.asks_to_exit and pane.press(terminal.SUBMIT, screen.cursor):
                time.sleep(_SETTLE)
            time.sleep(_POLL)


class _Typist:
    def __init__(
        self,
        session: terminal.Session,
        keyboard: Keyboard,
        wanted: Callable[[], bool],
        before: BeforeSubmit,
    ) -> None:
        self._session = session
        self._pane = session.pane
        self._keyboard = keyboard
        self._wanted = wanted
        self._before = before
        self._committed = False  # From here on the steps outlive whatever they cause.
        self._stashed = False

    def perform(self, steps: list[Keystroke]) -> None:
        in_mid_entry = False  # Whether the box holds what earlier keys put there.
        for kind, value in steps:
            if kind == "exit":
                self._exit()
                return
            if kind == "type":
                self._type(without_controls(value).strip())
            else:
                self._key(value, in_mid_entry)
            in_mid_entry = kind == "keys" and value.lower() not in terminal.SUBMIT_KEYS
        if steps and steps[-1][0] == "keys":
            self._restore_draft()

    def _announce(self, text: str, session_id: str) -> None:
        self._before(text == terminal.EXIT, session_id)
        own_prompts.remember(text)

    def _type(self, text: str) -> None:
        if not text:
            return
        self._stash_draft(self._wait_for_rest())
        self._committed = True
        session_id = self._session.id
        pasted = self._paste(text)
        self._announce(text, session_id)
        self._pane.press(terminal.SUBMIT)
        self._watch(lambda screen: screen.text != pasted.text)
        if text.split()[0] in terminal.NEW_SESSION:
            self._watch(lambda _: self._session.id != session_id)

    def _key(self, key: str, in_mid_entry: bool) -> None:
        """A dialog that opens over an empty box takes the next key, and moves the cursor."""
        while True:
            screen = self._wait_for_rest(_KEY_GAP if in_mid_entry else _SETTLE)
            if not in_mid_entry and self._stash_draft(screen):
                screen = terminal.look(self._pane)
            if screen.has_prompt and self._pane.press(key, screen.cursor):
                break
        self._committed = True
        time.sleep(_KEY_GAP)

    def _exit(self) -> None:
        while not self._offer_exit():
            self._pane.press(terminal.ERASE_LINE)
        self._announce(terminal.EXIT, self._session.id)
        with contextlib.suppress(HookkitError):  # The pane goes with the host, and may be the first to.
            self._pane.press(terminal.SUBMIT)
        answer_exit_dialogs(self._pane)
        process.wait_for_exit()

    def _offer_exit(self) -> bool:
        """Put the exit command in the box. False if a turn began meanwhile, which it would cut short."""
        self._shelve_drafts(self._wait_for_rest())
        mark = self._session.rest()
        self._paste(terminal.EXIT)
        return mark is not None and self._session.rest() == mark and (self._committed or self._wanted())

    def _paste(self, text: str) -> terminal.Screen:
        before = terminal.look(self._pane).text
        self._pane.paste(terminal.pasteable(text))
        while not (pasted := self._watch(lambda screen: screen.text != before and screen.holds_only(text))):
            screen = terminal.look(self._pane)
            if screen.has_box or not screen.is_known:  # A dialog only hides the box for a while.
                raise HookkitError("the prompt box did not show the text alone, so it was not submitted")
        return pasted

    def _stash_draft(self, screen: terminal.Screen) -> bool:
        """Empty the box. True if it held a draft, which the host brings back after the next submit."""
        if screen.is_empty:
            return False
        if screen.has_stash and not screen.cursor_at_start:  # The host has room for only one.
            raise HookkitError("nothing was typed: there is a draft in the prompt box, and another stashed")
        self._pane.press(terminal.STASH)
        patience = _NO_EFFECT if screen.cursor_at_start else _PATIENCE
        if self._watch(lambda now: now.is_emptied_from(screen), patience):
            self._stashed = True
            return True
        after = terminal.look(self._pane)
        if screen.cursor_at_start and after.has_prompt:
            # Without colours, that was a placeholder. The key may have brought an older stash back.
            return after.text != screen.text and self._stash_draft(after)
        raise HookkitError("the draft in the prompt box could not be set aside, so nothing was typed")

    def _restore_draft(self) -> None:
        screen = terminal.look(self._pane)
        if self._stashed and screen.is_empty and screen.has_stash:
            self._pane.press(terminal.STASH)

    def _shelve_drafts(self, screen: terminal.Screen) -> None:
        """A stash ends with the session, so drafts go to the prompt history instead."""
        had_stash = screen.has_stash
        if not screen.cursor_at_start:
            screen = self._shelve(screen)
        # Stashing is the one safe way to tell a draft from a placeholder.
        if self._stash_draft(screen) or had_stash:
            emptied = terminal.look(self._pane)
            self._pane.press(terminal.STASH)
            if draft := self._watch(lambda now: now.has_prompt and now.text != emptied.text, _NO_EFFECT):
                self._shelve(draft)

    def _shelve(self, draft: terminal.Screen) -> terminal.Screen:
        for _ in range(2):  # On a slow machine the keys may arrive too far apart, or together.
            for key in terminal.SHELVE:
                self._pane.press(key)
                time.sleep(_KEY_GAP)
            if emptied := self._watch(lambda now: now.is_emptied_from(draft), _NO_EFFECT):
                return emptied
        raise HookkitError("the session was left open: the draft in the prompt box could not be saved")

    def _watch(
        self, condition: Callable[[terminal.Screen], bool], seconds: float | None = None
    ) -> terminal.Screen | None:
        """The first screen that meets `condition`, or None if none does in time."""
        deadline = time.monotonic() + (seconds or _PATIENCE)
        while not process.is_gone():
            late = time.monotonic() > deadline
            if condition(screen := terminal.look(self._pane)):
                return screen
            if late:
                return None
            time.sleep(_POLL)
        raise _Dropped

    def _wait_for_rest(self, settle: float = _SETTLE) -> terminal.Screen:
        """Wait, for as long as it takes, until the prompt box is free and has stayed so."""
        started = since = time.monotonic()
        last = None
        while not process.is_gone() and (self._committed or self._wanted()):
            now = time.monotonic()
            mark = self._session.rest() if self._keyboard.take() else None
            screen = terminal.look(self._pane) if mark else None
            state = screen and (mark, screen.is_known, screen.has_prompt, screen.is_working, screen.text)
            if state != last:
                last, since = state, time.monotonic()
            elif screen and self._is_free(screen, now - since, settle):
                return screen
            time.sleep(_POLL if now - max(started, since) < _POLL_FAST_FOR else _SLOW_POLL)
        raise _Dropped

    def _is_free(self, screen: terminal.Screen, unchanged_for: float, settle: float) -> bool:
        if screen.is_working:
            settle = _SETTLE_SPINNER
        elif screen.text and not self._committed:
            settle = _SETTLE_DRAFT
        if unchanged_for < settle or not self._session.is_in_front():
            return False
        if not screen.is_known and unchanged_for > _PATIENCE:
            raise HookkitError("Claude Code's prompt box was not found on the screen, so nothing was typed")
        return screen.has_prompt
