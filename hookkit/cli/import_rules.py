"""`hookkit import`: add hooks, or hookify's rules, to the end of rules.toml."""

from __future__ import annotations

from hookkit.authoring.importing import hookify_rules
from hookkit.cli.options import add_rules_option, parser_for

_EPILOG = "A rule that is already there is left alone. Exits with 1 if one could not be carried over."


def main(argv: list[str]) -> int:
    parser = parser_for("import", _EPILOG)
    what = f"{hookify_rules.PATTERN} files, or their project"
    parser.add_argument("sources", nargs="*", metavar="PATH", help=what)
    add_rules_option(parser)
    parser.add_argument("--print", action="store_true", help="print the rules, and change nothing")
    options = parser.parse_args(argv)
    return 0 if hookify_rules.convert(options.sources or ["."], options.rules, options.print) else 1
