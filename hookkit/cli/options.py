"""Argument parsing that all commands share."""

from __future__ import annotations

import argparse
import re
import time

from hookkit.authoring import location
from hookkit.cli.commands import COMMANDS
from hookkit.errors import HookkitError
from hookkit.hosts import others
from hookkit.words import moments

_HOSTS = ("claude", *others.NAMES)

_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def parser_for(command: str, epilog: str | None = None) -> argparse.ArgumentParser:
    summary = COMMANDS[command]
    return argparse.ArgumentParser(
        prog=f"hookkit {command}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="PATH", help="a rules file, or the plugin that holds it")


def add_host(parser: argparse.ArgumentParser) -> None:
    described = f"the agent that calls: {', '.join(_HOSTS)}"
    parser.add_argument("--host", choices=_HOSTS, metavar="NAME", help=described)


def add_hosts(parser: argparse.ArgumentParser, help: str) -> None:
    described = f"{help}, with commas between: {', '.join(others.NAMES)}"
    parser.add_argument("--host", type=_hosts, action="extend", default=[], metavar="NAMES", help=described)


def _hosts(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if wrong := [name for name in names if name not in _HOSTS]:
        raise argparse.ArgumentTypeError(f"unknown agent `{wrong[0]}`; choose from {', '.join(_HOSTS)}")
    return names


def parser_on_rules(command: str, epilog: str | None = None, json: str = "") -> argparse.ArgumentParser:
    """For a command whose only operand is `PATH` or `--rules PATH`. `json` is the help of `--json`."""
    parser = parser_for(command, epilog)
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --rules")
    add_rules_option(parser)
    if json:
        parser.add_argument("--json", action="store_true", help=json)
    return parser


def named_path(options: argparse.Namespace) -> str | None:
    if options.path and options.rules:
        raise HookkitError("give a PATH or --rules, not both")
    path: str | None = options.path or options.rules
    return path


def named_rules(options: argparse.Namespace) -> str:
    return location.find_rules(named_path(options))


def add_selection(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", type=_moment, default=0.0, metavar="TIME", help="as 12h, 7d, 4w or 2026-03-01")
    add("--rule", action="append", default=[], metavar="ID", help="show only this rule; it takes wildcards")


def _moment(text: str) -> float:
    if age := re.fullmatch(r"(\d{1,9})([mhdw])", text):
        return time.time() - int(age[1]) * _SECONDS[age[2]]
    try:
        return moments.seconds(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"`{text}` is not an age, such as 7d, or a date, as 2026-03-01"
        ) from None
