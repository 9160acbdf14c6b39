"""What a job has to say besides its transcript: for stderr as soon as that is safe, and for the log."""

from __future__ import annotations

import contextlib
import sys

from hookkit.apps.auto import panes
from hookkit.apps.step_formats import printable


class Notices:
    def __init__(self) -> None:
        self._is_printed: dict[str, bool] = {}

    @property
    def texts(self) -> list[str]:
        return list(self._is_printed)

    def add(self, *texts: str) -> None:
        """A text that comes again is given once."""
        for text in texts:
            self._is_printed.setdefault(printable(text).removeprefix("hookkit: "), False)

    def print_new(self, is_last_chance: bool = False) -> None:
        """They are held back while another job's session has the terminal."""
        new = [text for text, is_printed in self._is_printed.items() if not is_printed]
        if new and panes.wait_for_terminal(block=is_last_chance):
            self._is_printed.update(dict.fromkeys(new, True))
            with contextlib.suppress(OSError):  # After a hang-up there is no terminal.
                print("\n".join(f"hookkit: {text}" for text in new), file=sys.stderr, flush=True)
