"""`hookkit sync`: make the wiring fit the rules."""

from __future__ import annotations

from hookkit.authoring.install import setup
from hookkit.cli.options import named_rules, parser_on_rules
from hookkit.hosts import sites


def main(argv: list[str]) -> int:
    parser = parser_on_rules("sync")
    setup.synchronize(sites.required(named_rules(parser.parse_args(argv))))
    return 0
