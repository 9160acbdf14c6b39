"""`hookkit import`: add hooks, or hookify's rules, to the end of rules.toml."""

from __future__ import annotations

from hookkit.authoring.importing import hook_files, hookify_rules
from hookkit.cli.options import add_rules_option, parser_for

_EPILOG = """Each command hook in a .json file becomes a rule of its plugin or scope, and its old entry is
taken out. A rule that is already there is left alone. Exits with 1 if one could not be carried over."""


def main(argv: list[str]) -> int:
    parser = parser_for("import", _EPILOG)
    what = f"a hooks.json or settings file; {hookify_rules.PATTERN} files, or their project"
    parser.add_argument("sources", nargs="*", metavar="PATH", help=what)
    add_rules_option(parser)
    parser.add_argument("--print", action="store_true", help="print the rules, and change nothing")
    options = parser.parse_args(argv)
    hooks = [source for source in options.sources if source.endswith(".json")]
    others = [source for source in options.sources or ["."] if source not in hooks]
    are_whole = [hook_files.convert(path, options.rules, options.print) for path in hooks]
    if others:
        are_whole.append(hookify_rules.convert(others, options.rules, options.print))
    return 0 if all(are_whole) else 1
