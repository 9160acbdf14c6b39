"""`hookkit list`."""

from __future__ import annotations

import json

from hookkit.authoring import in_force, listing
from hookkit.cli.options import named_path, parser_on_rules


def main(argv: list[str]) -> int:
    parser = parser_on_rules("list", json="print JSON")
    options = parser.parse_args(argv)

    found = listing.of(in_force.rulesets(named_path(options)))
    print(json.dumps(found, indent=2, default=str) if options.json else "\n".join(listing.lines(found)))
    return 0
