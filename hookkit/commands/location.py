"""Which rules a command acts on."""

from __future__ import annotations

import argparse
import os
import sys

from hookkit.engine import plans
from hookkit.errors import HookkitError

_FOLDERS = (".", "hooks", ".claude/hookkit", ".claude/hookkit.local")


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="PATH", help="a rules file, or the plugin that holds it")


def own_rules() -> str | None:
    """The rules of the plugin or settings scope that the running executable is in."""
    for executable in (os.path.abspath(sys.argv[0]), os.path.realpath(sys.argv[0])):
        folder = os.path.dirname(executable)
        if os.path.basename(folder) in ("hooks", "hookkit", "hookkit.local"):
            found = plans.beside(executable)
            if os.path.exists(found) or os.path.isdir(os.path.join(folder, "..", ".claude-plugin")):
                return found
    return None


def find_rules(path: str | None) -> str:
    """The absolute path of the rules in `path`; without one, this executable's, else the current folder's."""
    if path is None and (own := own_rules()):
        return own
    given = os.path.abspath(path or ".")
    if os.path.isfile(given):
        return os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
    if not os.path.isdir(given):
        raise HookkitError(f"there is no file or folder {given}")
    for folder in _FOLDERS:
        if os.path.exists(found := os.path.join(os.path.realpath(os.path.join(given, folder)), "rules.toml")):
            return found
    raise HookkitError(
        f"there is no rules.toml in {given}; name a plugin, or make one with `hookkit init DIR`"
    )
