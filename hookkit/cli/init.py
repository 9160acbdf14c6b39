"""`hookkit init`: put the bundle, starter rules and wiring into a plugin or a settings scope."""

from __future__ import annotations

from hookkit.authoring.install import setup
from hookkit.cli.options import add_hosts, parser_for
from hookkit.hosts import others
from hookkit.hosts.site import SCOPES
from hookkit.hosts.translation import agent_files
from hookkit.system import disk
from hookkit.system.portable import os

_EPILOG = "Run it again to upgrade the bundle. It never overwrites your rules, your skill or other hooks."


def main(argv: list[str]) -> int:
    parser = parser_for("init", _EPILOG)
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the plugin; with --scope, the project")
    parser.add_argument("--scope", choices=SCOPES, help="use this settings file, and make no plugin")
    parser.add_argument("--force", action="store_true", help="replace a newer bundle with this one")
    add_hosts(parser, "with --scope, wire these agents too")
    options = parser.parse_args(argv)
    site = setup.site_for(options.folder, options.scope)
    is_new = not os.path.lexists(site.rules)
    setup.install(site, options.force, options.host)
    print(setup.next_steps(site) if is_new else f"{disk.shown(site.rules)} is kept as it was.")
    for dialect in others.dialects(options.host):
        if review := agent_files.review(dialect, site):
            print(f"{dialect.title}: {review}")
    return 0
