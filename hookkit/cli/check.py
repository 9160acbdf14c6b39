"""`hookkit check`: say whether the rules will load and act."""

from __future__ import annotations

import sys

from hookkit.authoring.install.findings import Findings
from hookkit.authoring.wording import counted
from hookkit.cli.options import add_hosts, named_rules, parser_on_rules
from hookkit.hosts import others
from hookkit.system import disk, json
from hookkit.system.terminal import paint


def main(argv: list[str]) -> int:
    parser = parser_on_rules("check", "Exits with 1 if there is an error.", json="print the findings as JSON")
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
    add_hosts(parser, "name each rule that will not act in full in these agents")
    options = parser.parse_args(argv)
    found = Findings(named_rules(options))
    for dialect in others.dialects(options.host):
        found.add_agent(dialect)
    passed = not found.errors and not (options.strict and found.warnings)
    if options.json:
        errors, warnings = (list(map(vars, problems)) for problems in (found.errors, found.warnings))
        about = {
            "file": found.ruleset.file,
            "rules": len(found.ruleset.rules),
            "wiring": found.site and found.site.wiring,
        }
        print(json.dumps({"ok": passed, **about, "errors": errors, "warnings": warnings}))
    else:
        found.report()
        stream = sys.stdout if passed else sys.stderr
        print(paint(_summary(found), "green" if passed else "red", stream), file=stream)
    return 0 if passed else 1


def _summary(found: Findings) -> str:
    if found.errors:
        text = counted(len(found.errors), "error")
    else:
        wired = (
            "wired" if found.site else "valid, but in no plugin or settings scope, so no wiring was checked"
        )
        text = f"{disk.shown(found.ruleset.file)}: {counted(len(found.ruleset.rules), 'rule')}, {wired}"
    return text + (f"; {counted(len(found.warnings), 'warning')}" if found.warnings else "")
