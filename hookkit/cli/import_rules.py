"""`hookkit import`: add hookify's rules to the end of rules.toml."""

from __future__ import annotations

from hookkit.authoring import loading, location
from hookkit.authoring.importing import adding
from hookkit.cli.options import add_rules_option, parser_for

_EPILOG = "A rule that is already there is left alone. Exits with 1 if one could not be carried over."


def main(argv: list[str]) -> int:
    parser = parser_for("import", _EPILOG)
    parser.add_argument(
        "sources", nargs="*", metavar="PATH", help=f"{adding.PATTERN} files, or their project"
    )
    add_rules_option(parser)
    parser.add_argument("--print", action="store_true", help="print the rules, and change nothing")
    options = parser.parse_args(argv)
    paths = list(
        dict.fromkeys(path for source in options.sources or ["."] for path in adding.files_in(source))
    )
    ruleset = None if options.print else loading.load(location.find_rules(options.rules))
    rules = list(adding.translated(paths))
    if ruleset:
        adding.add(rules, ruleset)
    else:
        print("\n".join(rule.text for rule in rules), end="")
    return 0 if len(rules) == len(paths) else 1
