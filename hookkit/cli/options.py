"""Argument parsing that all commands share."""

from __future__ import annotations

import argparse

from hookkit.cli.commands import COMMANDS


def parser_for(command: str, epilog: str | None = None) -> argparse.ArgumentParser:
    summary = COMMANDS[command]
    return argparse.ArgumentParser(
        prog=f"hookkit {command}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
