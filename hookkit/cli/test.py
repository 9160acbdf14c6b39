"""`hookkit test`."""

from __future__ import annotations

import json
import sys

from hookkit.authoring import examples, loading, wording
from hookkit.cli.options import named_rules, parser_on_rules
from hookkit.system.terminal import paint

_NAMES_SHOWN = 10


def main(argv: list[str]) -> int:
    parser = parser_on_rules(
        "test",
        "Nothing is run or stored. Exits with 1 if an example fails.",
        json="print every result as JSON",
    )
    options = parser.parse_args(argv)

    ruleset = loading.load(named_rules(options))
    results = list(examples.results(ruleset))
    failed = [result for result in results if not result["passed"]]
    untested = [rule for rule in ruleset.rules if rule.clauses and "fires" not in rule.table]
    counts = {"passed": len(results) - len(failed), "failed": len(failed)}
    if options.json:
        bare = [rule.name for rule in untested]
        print(json.dumps({**counts, "without_examples": bare, "results": results}, indent=2, default=str))
    else:
        for result in failed:
            print(examples.report(result))
        summary = f"{counts['passed']} passed, {counts['failed']} failed"
        print(paint(summary, "red" if failed else "green", sys.stdout))
        if own := [rule.name for rule in untested if not rule.written.preset]:
            print(f"No `fires` example yet: {wording.some(own, _NAMES_SHOWN)}")
    return 1 if failed else 0
