"""`hookkit auto`: run an unattended session that ends by itself."""

from __future__ import annotations

import argparse
import contextlib
import sys
import time
from typing import NoReturn

from hookkit.apps.auto import panes, prompt, report
from hookkit.apps.auto.arguments import Invocation
from hookkit.apps.auto.ending import FAILED, NOT_STARTED, SIGNALLED, Ending
from hookkit.apps.auto.job import AutoJob
from hookkit.apps.auto.notices import Notices
from hookkit.apps.auto.record import Record
from hookkit.apps.step_formats import printable, write_markdown
from hookkit.authoring.location import find_rules
from hookkit.cli.options import parser_for
from hookkit.compiler import durations
from hookkit.errors import HookkitError, describe
from hookkit.hosts.claude.terminal import STARTUP_DIALOGS
from hookkit.system import signals, tmux

_EPILOG = """Other options go to `claude`. The prompt is the last argument, stdin, or both.

exit status: 0 done, 1 failed, 3 API failure, 4 could not start, 124 timed out, 128+N signal N"""


def main(argv: list[str]) -> int:
    started = time.monotonic()
    try:
        arguments = Invocation(argv)
        options = _parser().parse_args(arguments.own)
        tmux.require_system()
    except HookkitError as error:
        return _conclude(Ending(NOT_STARTED, str(error)))
    notices = Notices()
    ending, record, is_logged = _perform(arguments, options, notices)
    panes.wait_for_terminal()
    notices.print_new(is_last_chance=True)
    try:
        if options.output_format == "json":
            report.result(ending, record, time.monotonic() - started)
        elif options.output_format == "text":
            report.answer(record)
        elif not is_logged:
            write_markdown(record.steps(), sys.stdout, raw=options.raw)
        sys.stdout.flush()
    except OSError as error:
        if ending.status > SIGNALLED:  # Ctrl-C has ended the rest of the pipeline too.
            with contextlib.suppress(OSError):
                write_markdown(record.steps(), sys.stderr, raw=options.raw)
        sys.stdout = sys.stderr  # Or the last flush would fail again.
        ending = _unsaved(ending, record, "stdout", error)
    return _conclude(ending)


def _perform(
    arguments: Invocation, options: argparse.Namespace, notices: Notices
) -> tuple[Ending, Record, bool]:
    """Also returns whether the transcript is in the log."""
    log = None
    with contextlib.ExitStack() as afterwards:
        try:
            log = report.LogFile(options.log) if options.log else None
            rules_files = [find_rules(path) for path in options.rules]
            text = prompt.read(arguments)
            with AutoJob(afterwards.enter_context(signals.noted()), notices) as job:
                job.prepare(arguments, text, rules_files)
                ending, record = job.run(options.private, options.timeout, options.accept)
        except (HookkitError, OSError) as error:
            ending, record = Ending(NOT_STARTED, describe(error)), Record()
        try:
            if log:
                log.append(ending, record, notices.texts, options.raw)
        except OSError as error:
            return _unsaved(ending, record, options.log, error), record, False
    return ending, record, bool(log)


def _unsaved(ending: Ending, record: Record, target: str, error: OSError) -> Ending:
    cause = f"cannot write to {target}: {describe(error)}"
    if record.session_id:
        cause += f"; `hookkit transcript {record.session_id}` prints the session"
    return Ending(ending.status or FAILED, "; ".join(filter(None, [ending.cause, cause])))


def _conclude(ending: Ending) -> int:
    if ending.cause:
        with contextlib.suppress(OSError):  # After a hang-up there is no terminal.
            print(f"hookkit: {printable(ending.cause)}", file=sys.stderr, flush=True)
    return ending.status


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("auto", _EPILOG)
    parser.usage = "hookkit auto [options] [claude's options] [--] PROMPT"
    parser.error = _refuse  # type: ignore[method-assign]
    add = parser.add_argument
    add("--rules", action="append", default=[], metavar="FILE", help="add rules to the autonomy preset")
    add("--log", metavar="FILE", help="append the transcript to FILE instead of printing it")
    add("--output-format", choices=("text", "json"), help="print the final answer, or a result object")
    add("--raw", action="store_true", help="do not cut long messages in the transcript")
    add("--timeout", type=_seconds, metavar="TIME", help="end the job after 90s, 2h, 1h30m...")
    add("--private", action="store_true", help="use a private tmux session even inside tmux")
    dialogs = [dialog.name for dialog in STARTUP_DIALOGS if dialog.accept]
    add("--accept", action="append", default=[], choices=dialogs, help="say yes to this start-up dialog")
    return parser


def _refuse(message: str) -> NoReturn:
    raise HookkitError(f"{message}; see `hookkit auto --help`")


def _seconds(text: str) -> float:
    try:
        return durations.seconds(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
