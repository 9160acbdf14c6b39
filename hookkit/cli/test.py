"""`hookkit test`."""

from __future__ import annotations

import json
import sys

from hookkit.authoring import examples, loading, wording
from hookkit.cli.options import add_host, named_rules, parser_on_rules
from hookkit.system.terminal import paint

_NAMES_SHOWN = 10


def main(argv: list[str]) -> int:
    parser = parser_on_rules(
        "test",
        "Nothing is run or stored. Exits with 1 if an example fails.",
        json="print every result as JSON",
    )
    add_host(parser)
    options = parser.parse_args(argv)

    ruleset = loading.load(named_rules(options))
    every = list(examples.results(ruleset, options.host))
    skipped = [result for result in every if "skipped" in result]
    results = [result for result in every if "skipped" not in result]
    failed = [result for result in results if not result["passed"]]
    untested = [rule for rule in ruleset.rules if rule.clauses and "fires" not in rule.table]
    counts = {"passed": len(results) - len(failed), "failed": len(failed)}
    if options.json:
        bare = [rule.name for rule in untested]
        print(json.dumps({**counts, "without_examples": bare, "results": every}, indent=2, default=str))
    else:
        for result in failed:
            print(examples.report(result))
        summary = f"{counts['passed']} passed, {counts['failed']} failed"
        print(paint(summary, "red" if failed else "green", sys.stdout))
        causes = ((one["rule"] or str(one["place"]), one["skipped"]) for one in skipped)
        for name, cause in dict.fromkeys(causes):
            print(f"Not tried in {options.host}: {name}: {cause}")
        if own := [rule.name for rule in untested if not rule.written.preset]:
            print(f"No `fires` example yet: {wording.some(own, _NAMES_SHOWN)}")
    return 1 if failed else 0
