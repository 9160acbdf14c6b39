"""Which rules a command acts on."""

from __future__ import annotations

import argparse
import os
import sys

from hookkit.engine import plans
from hookkit.errors import HookkitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.plugin.site import Site

# `hooks` comes first because the executable looks there first.
_FOLDERS = ("hooks", ".", ".claude/hookkit", ".claude/hookkit.local")


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", metavar="PATH", help="a rules file, or the plugin that holds it")


def add_path(parser: argparse.ArgumentParser) -> None:
    """For a command that has no other operand: `PATH` or `--rules PATH`. Read it with `named_rules`."""
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --rules")
    add_rules_option(parser)


def named_rules(options: argparse.Namespace) -> str:
    if options.path and options.rules:
        raise HookkitError("give a PATH or --rules, not both")
    return find_rules(options.path or options.rules)


def scope_site(scope: str, project: str | None) -> Site:
    from hookkit.plugin import site

    if project and scope == "user":
        raise HookkitError("`--scope user` takes no folder; CLAUDE_CONFIG_DIR moves the user's settings")
    if project and not os.path.isdir(project):
        raise HookkitError(f"there is no folder {project}")
    return site.of_scope(scope, project or ".")


def own_rules() -> str | None:
    """The rules of the plugin or settings scope that the running executable is in."""
    for executable in (os.path.abspath(sys.argv[0]), os.path.realpath(sys.argv[0])):
        folder = os.path.dirname(executable)
        if os.path.basename(folder) in ("hooks", "hookkit", "hookkit.local"):
            found = plans.beside(executable)
            if os.path.exists(found) or os.path.isdir(os.path.join(folder, "..", ".claude-plugin")):
                return found
    return None


def own_site() -> Site | None:
    from hookkit.plugin import site

    own = own_rules()
    return site.of_rules(own) if own else None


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
