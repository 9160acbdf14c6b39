"""`hookkit uninstall`: undo `init --scope`, and keep the rules."""

from __future__ import annotations

import os

from hookkit.authoring import location
from hookkit.cli.options import parser_for
from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring import site, wire
from hookkit.system import disk


def main(argv: list[str]) -> int:
    parser = parser_for("uninstall", "Your rules stay, and `hookkit init --scope` wires them again.")
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the project (default: the current folder)")
    parser.add_argument("--scope", choices=site.SCOPES, help="default: the one in use, if that is clear")
    options = parser.parse_args(argv)
    place = location.scope_site(options.scope, options.folder) if options.scope else _in_use(options.folder)
    file = wire.rewired(place, None)
    if not file.save():
        print(f"{disk.shown(file.path)} does not run hookkit.")
        return 0
    print(f"took hookkit out of {disk.shown(file.path)}")
    if disk.content(place.skill) == place.skill_text().encode():
        _remove_skill(place)
    # The bundle stays too: without it, a session that is still running would refuse its tool calls.
    print(f"Your rules are still in {disk.shown(os.path.dirname(place.rules))}.")
    print("Restart any running session: until then it may keep them.")
    return 0


def _in_use(folder: str | None) -> site.Site:
    """This executable's scope, else the project's only one. The user's own is never a guess."""
    own = location.own_site() if folder is None else None
    if own and own.scope:
        return own
    _, *places = site.all_scopes(folder or ".")
    wired = [place for place in places if wire.summary(place, wire.read(place))]
    if len(wired) != 1:
        raise HookkitError("say which settings: `--scope user`, `--scope project` or `--scope local`")
    return wired[0]


def _remove_skill(place: site.Site) -> None:
    os.unlink(place.skill)
    print(f"removed {disk.shown(place.skill)}")
    for folder in (os.path.dirname(place.skill), place.root + "/skills"):
        if not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
