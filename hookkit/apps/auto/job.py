"""Starts the host, watches it to its end, and leaves nothing behind."""

from __future__ import annotations

import contextlib
import re
import shutil
import tempfile
import time
import uuid

from hookkit.apps.auto import panes, plugin
from hookkit.apps.auto.arguments import Invocation
from hookkit.apps.auto.ending import API_FAILED, FAILED, NOT_STARTED, SIGNALLED, SUCCESS, TIMED_OUT, Ending
from hookkit.apps.auto.guards import Guards
from hookkit.apps.auto.notices import Notices
from hookkit.apps.auto.progress import Progress
from hookkit.apps.auto.record import Record
from hookkit.apps.auto.stalls import Stalls, quoted
from hookkit.effects import supervisor
from hookkit.errors import HookkitError, describe
from hookkit.hosts.claude import launching, preflight
from hookkit.system import detach, files, signals
from hookkit.system.portable import os

_POLL = 0.04
_POLLS_PER_CHECK = 5
_LARGEST_COPY = 64 << 20
_LONGEST_TEMP = 60  # A socket's path must fit in about 100 bytes.


class AutoJob:
    """A context manager, which owns a private folder. `arrived` gains the number of each signal."""

    def __init__(self, arrived: list[int], notices: Notices) -> None:
        self._notices = notices
        self._signals = arrived
        _program("tmux")
        self._claude = _program("claude")
        temp = os.path.abspath(tempfile.gettempdir())
        # The host reads its arguments as UTF-8.
        is_usable = len(os.fsencode(temp)) <= _LONGEST_TEMP and temp.isprintable()
        self._folder = tempfile.mkdtemp(prefix="hookkit-auto-", dir=temp if is_usable else "/tmp")

    def __enter__(self) -> AutoJob:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def prepare(self, arguments: Invocation, text: bytes, rules_files: list[str]) -> None:
        root, stdin, stderr, events = (f"{self._folder}/{name}" for name in ("plugin", "in", "err", "events"))
        self._plugin = plugin.Plugin(root, rules_files)
        self._notices.add(*self._plugin.warnings)
        self._guards = Guards()
        last, piped = launching.split_prompt(text)
        files.replace(stdin, piped)
        files.replace(stderr, b"")
        self._progress = Progress(events)
        ours = [] if arguments.names_session else ["--session-id", str(uuid.uuid4())]
        self._debug_file = self._folder + "/debug"
        if arguments.has("--plugin-dir", "--plugin-url") and not arguments.has(
            "-d", "--debug", "--debug-file"
        ):
            ours += ["--debug-file", self._debug_file]
        env = {**os.environ, supervisor.VARIABLE: events}
        # From a calling session, it would make this one pass for `claude -p`, which takes no keys.
        if env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"):
            del env["CLAUDE_CODE_ENTRYPOINT"]
        argv = [self._claude, "--plugin-dir", root, *ours, *map(self._reachable, arguments.host), *last]
        preflight.require_hooks(argv)
        self._launch = panes.Launch(argv, env, stdin, stderr)

    def _reachable(self, argument: str) -> str:
        """The host inherits no descriptors, so what a shell's `<(...)` names is copied to a file."""
        if not (found := re.fullmatch(r"(--[\w-]+=)?/(?:dev|proc/self)/fd/(\d+)", argument)):
            return argument
        copy = f"{self._folder}/fd{found[2]}"
        files.replace(copy, files.read_all(int(found[2]), _LARGEST_COPY))
        return (found[1] or "") + copy

    def run(self, private: bool, timeout: float | None, accepted: list[str]) -> tuple[Ending, Record]:
        began = time.time()
        seat = (None if private else panes.callers_pane()) or panes.PrivateServer(self._folder)
        with contextlib.ExitStack() as afterwards:
            try:
                seat.start(self._launch)
                afterwards.callback(detach.after_exit(lambda: self._clear_away(seat)))
                stalls = Stalls(seat, self._progress, began, accepted, self._debug_file)
                ending = self._watch(seat, stalls, timeout)
            finally:
                seat.close()
        with contextlib.suppress(OSError):
            self._progress.update()
        self._notices.add(*self._progress.said("told"))
        record = Record(self._progress.transcripts, began)
        if record.answer.strip() in ("", self._progress.acknowledgement):
            record.answer = self._progress.answer
        if ending and record.api_error:
            ending = Ending(ending.status, f"{ending.cause}; the last request had failed: {record.api_error}")
        return ending or self._verdict(seat, record), record

    def _clear_away(self, seat: panes.Seat) -> None:
        seat.close()
        self.__exit__()

    def _watch(self, seat: panes.Seat, stalls: Stalls, timeout: float | None) -> Ending | None:
        """None if the session has ended, or its hooks have said how it ends."""
        started, polls, turns = time.monotonic(), 0, 0
        while True:
            time.sleep(_POLL)
            seat.poll()
            if self._signals:
                return Ending(SIGNALLED + self._signals[0], f"ended by {signals.name(self._signals[0])}")
            try:
                self._progress.update()
            except OSError as error:
                return Ending(FAILED, f"the job's temporary folder was damaged: {describe(error)}")
            if turns < self._progress.turns_ended and (loss := self._guards.loss()):
                return Ending(FAILED, loss)
            turns = self._progress.turns_ended
            if seat.status is not None or self._progress.exit_error or self._progress.said("failed"):
                return None
            self._notices.add(*self._progress.said("told"))
            if isinstance(seat, panes.PrivateServer):  # Even a pipe may lead to the caller's pane.
                self._notices.print_new()
            if timeout and time.monotonic() - started > timeout:
                return Ending(TIMED_OUT, f"timed out after {timeout:g} s")
            polls += 1
            if changed := self._plugin.changed_file():
                return Ending(FAILED, f"the job's own copy of its rules was changed: {changed}")
            with contextlib.suppress(HookkitError, OSError):  # The host may be going at this moment.
                seat.note_children()
                if polls % _POLLS_PER_CHECK == 0 and (ending := stalls.check()):
                    return ending

    def _verdict(self, seat: panes.Seat, record: Record) -> Ending:
        progress = self._progress
        if failures := progress.said("failed"):
            return Ending(FAILED, "\n".join(failures))
        reason = "; ".join(progress.reasons)
        if progress.last == "StopFailure":
            return Ending(API_FAILED, reason or f"API error: {record.api_error}")
        if causes := [*filter(None, [reason]), *progress.said("unmet")]:
            return Ending(FAILED, "\n".join([*causes, *progress.said("refused")]))
        if progress.is_exiting or (seat.status == 0 and progress.last == "Stop"):
            remark = progress.exit_error and f"the session had to be ended by a signal: {progress.exit_error}"
            return Ending(SUCCESS, remark)
        how = f"exited with status {seat.status}" if (seat.status or 0) >= 0 else "was killed"
        said = quoted("it", files.read(self._launch.stderr).decode("utf-8", "replace") or seat.last_screen)
        if progress.last:
            return Ending(FAILED, f"Claude Code {how} before the job was done{said}")
        return Ending(NOT_STARTED, f"Claude Code {how} before it took the prompt{said}")


def _program(name: str) -> str:
    if found := shutil.which(name):
        return os.path.abspath(found)
    raise HookkitError(f"`{name}` is not on PATH; install it, or add its folder (cron's PATH is short)")
