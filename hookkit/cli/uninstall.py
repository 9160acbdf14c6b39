"""`hookkit uninstall`: undo `init --scope`, and keep the rules."""

from __future__ import annotations

from hookkit.authoring import location
from hookkit.authoring.install import setup
from hookkit.cli.options import add_hosts, parser_for
from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.site import SCOPES, Site


def main(argv: list[str]) -> int:
    parser = parser_for("uninstall", "Your rules stay, and `hookkit init --scope` wires them again.")
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the project (default: the current folder)")
    parser.add_argument("--scope", choices=SCOPES, help="default: the one in use, if that is clear")
    add_hosts(parser, "take it out of only these agents")
    options = parser.parse_args(argv)
    site = location.scope_site(options.scope, options.folder) if options.scope else _in_use(options.folder)
    if options.host:
        setup.leave_agents(site, options.host)
    else:
        setup.uninstall(site)
    return 0


def _in_use(folder: str | None) -> Site:
    """This executable's scope, else the project's only one. The user's own is never a guess."""
    own = location.own_site() if folder is None else None
    if own and own.scope:
        return own
    _, *scopes = sites.all_scopes(folder or ".")
    wired = [site for site in scopes if site.read().summary()]
    if len(wired) != 1:
        raise HookkitError("say which settings: `--scope user`, `--scope project` or `--scope local`")
    return wired[0]
