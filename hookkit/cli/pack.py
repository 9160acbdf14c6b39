"""`hookkit pack`: check and test a plugin, then write the zip that `--plugin-url` loads."""

from __future__ import annotations

from hookkit.authoring.pack import packing
from hookkit.cli.options import named_rules, parser_on_rules
from hookkit.hosts import sites
from hookkit.hosts.claude.wiring import manifest


def main(argv: list[str]) -> int:
    parser = parser_on_rules("pack", json="print what was packed as JSON")
    parser.add_argument("-o", "--output", metavar="ZIP", help="a file or a folder (default: ./NAME.zip)")
    parser.add_argument("--bump", choices=manifest.PARTS, help="raise the version in plugin.json, and sync")
    options = parser.parse_args(argv)
    site = sites.required(named_rules(options))
    packing.pack(site, options.output, options.bump, options.json)
    return 0
