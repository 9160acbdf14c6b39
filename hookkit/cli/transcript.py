"""`hookkit transcript`: print a session as Markdown."""

from __future__ import annotations

import sys

from hookkit.apps import step_formats
from hookkit.cli.options import parser_for
from hookkit.errors import HookkitError
from hookkit.hosts.claude.transcript import finding, steps
from hookkit.system import disk
from hookkit.system.portable import os


def main(argv: list[str]) -> int:
    parser = parser_for("transcript")
    parser.add_argument(
        "session",
        nargs="?",
        metavar="SESSION_ID | FILE",
        help="a session's id, the start of one, or a transcript file (default: this project's latest)",
    )
    parser.add_argument("--raw", action="store_true", help="do not cut long messages")
    parser.add_argument("--tools", action="store_true", help="add tool calls, denials and subagents")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each step, uncut")
    options = parser.parse_args(argv)
    path = _latest() if options.session is None else _named(options.session)
    found = steps.read(path, tools=options.tools)
    if options.json:
        count = step_formats.write_json(found, sys.stdout)
    else:
        count = step_formats.write_markdown(found, sys.stdout, raw=options.raw)
    if not count:
        raise HookkitError(f"{path} holds no messages of a Claude Code session")
    return 0


def _latest() -> str:
    if path := finding.latest(os.getcwd()):
        return path
    raise HookkitError(
        f"{disk.whole(finding.root())} has no session that was started in {disk.whole('.')}; "
        "give a session id or a file"
    )


def _named(session: str) -> str:
    if os.path.isfile(session):
        return session
    if path := finding.find(session):
        return path
    if os.path.exists(session):
        raise HookkitError(f"{session} is not a regular file; give a transcript's .jsonl file")
    raise HookkitError(f"`{session}` is neither a file nor a session in {finding.root()}")
