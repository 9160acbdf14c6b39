"""`hookkit test`."""

from __future__ import annotations

import json
import sys

from hookkit.commands import examples
from hookkit.commands.location import find_rules
from hookkit.commands.options import parser_for
from hookkit.compiler.rules import load
from hookkit.lean.terminal import paint


def main(argv: list[str]) -> int:
    parser = parser_for("test", "Nothing is run or stored. Exits with 1 if an example fails.")
    parser.add_argument("path", nargs="?", help="a rules file, or the plugin that holds it")
    parser.add_argument("--rules", help="the same as PATH")
    parser.add_argument("--json", action="store_true", help="print every result as JSON")
    options = parser.parse_args(argv)

    ruleset = load(find_rules(options.path or options.rules))
    results = list(examples.results(ruleset))
    failed = [result for result in results if not result["passed"]]
    untested = [rule for rule in ruleset.rules if rule.clauses and "fires" not in rule.table]
    counts = {"passed": len(results) - len(failed), "failed": len(failed)}
    if options.json:
        bare = [rule.id or str(rule.place) for rule in untested]
        print(json.dumps({**counts, "without_examples": bare, "results": results}, indent=2, default=str))
    else:
        for result in failed:
            print(examples.report(result))
        summary = f"{counts['passed']} passed, {counts['failed']} failed"
        print(paint(summary, "red" if failed else "green", sys.stdout))
        if own := [rule.id or str(rule.place) for rule in untested if not rule.written.preset]:
            print(f"No `fires` example yet: {', '.join(own[:10])}{', …' * (len(own) > 10)}")
    return 1 if failed else 0
