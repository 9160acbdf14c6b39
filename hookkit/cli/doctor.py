"""`hookkit doctor`: whether this machine can run the rules, with a remedy for each problem."""

from __future__ import annotations

import sys

from hookkit.authoring.install import checkup
from hookkit.cli.options import add_hosts, named_rules, parser_on_rules
from hookkit.system import json
from hookkit.system.terminal import one_line, paint

_STYLES = {"ok": "green", "warning": "yellow", "error": "red"}


def main(argv: list[str]) -> int:
    parser = parser_on_rules("doctor", "Exits with 1 if there is an error.", json="print the results as JSON")
    add_hosts(parser, "report on these agents, even if they are not wired")
    options = parser.parse_args(argv)
    results = list(
        checkup.checks(named_rules(options) if options.path or options.rules else None, options.host)
    )
    passed = all(result.status != "error" for result in results)
    if options.json:
        print(json.dumps({"ok": passed, "checks": [result._asdict() for result in results]}))
    else:
        for status, subject, text, remedy in results:
            print(f"{paint(status.ljust(7), _STYLES[status], sys.stdout)} {subject:<8} {one_line(text)}")
            if remedy:
                print(f"{'':17}{remedy}")
    return 0 if passed else 1
