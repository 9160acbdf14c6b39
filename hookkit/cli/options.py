"""Argument parsing that all commands share."""

from __future__ import annotations

import argparse

from hookkit.authoring import location
from hookkit.cli.commands import COMMANDS
from hookkit.errors import HookkitError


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


def parser_on_rules(command: str, epilog: str | None = None, json: str = "") -> argparse.ArgumentParser:
    """For a command whose only operand is `PATH` or `--rules PATH`. `json` is the help of `--json`."""
    parser = parser_for(command, epilog)
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --rules")
    add_rules_option(parser)
    if json:
        parser.add_argument("--json", action="store_true", help=json)
    return parser


def named_rules(options: argparse.Namespace) -> str:
    if options.path and options.rules:
        raise HookkitError("give a PATH or --rules, not both")
    return location.find_rules(options.path or options.rules)
