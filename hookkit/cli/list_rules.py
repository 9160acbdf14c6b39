"""`hookkit list`."""

from __future__ import annotations

import json

from hookkit.authoring import listing, loading
from hookkit.cli.options import named_rules, parser_on_rules


def main(argv: list[str]) -> int:
    parser = parser_on_rules("list", json="print JSON")
    options = parser.parse_args(argv)

    ruleset = loading.load(named_rules(options))
    found = listing.of(ruleset)
    print(json.dumps(found, indent=2, default=str) if options.json else "\n".join(listing.lines(found)))
    return 0
