"""`hookkit explain`: the real dispatch loop, rehearsed and written down as a story."""

from __future__ import annotations

import argparse
import json

from hookkit.authoring import in_force
from hookkit.authoring.explain import story
from hookkit.authoring.explain.narration import narrate
from hookkit.authoring.explain.question import KINDS
from hookkit.authoring.rehearsal import GIVENS
from hookkit.cli.options import add_host, add_rules_option, parser_for

_EXAMPLES = """examples:
  hookkit explain "git push -f"
  hookkit explain src/app.py --tool Read
  hookkit explain --prompt "deploy it"
  hookkit explain WebFetch --set tool_input.url=http://example.com
  hookkit explain Stop --set state.untested=true --status 1
  hookkit explain payload.json"""


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    if options.host in (None, "", "claude"):
        options.set[:0] = (f"env.{name}={json.dumps(text)}" for name, text in in_force.environment().items())
    told = story.tell(options, in_force.rulesets(options.rules))
    print(json.dumps(told, indent=2, default=str) if options.json else "\n".join(narrate(told)))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for(
        "explain",
        f"It runs nothing and stores nothing.\n\n{_EXAMPLES}",
    )
    what = parser.add_mutually_exclusive_group()
    for kind, meaning in KINDS.items():
        what.add_argument(f"--{kind}", metavar="TEXT", help=meaning)
    parser.add_argument(
        "input", nargs="?", help="any of the four below, an event or a tool; told by its look"
    )
    parser.add_argument("--event", help="the event; by default the first on which a rule matches")
    parser.add_argument("--tool", help="the tool's name")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a payload field, content, or one of {', '.join(GIVENS)}, as in env.CI=1",
    )
    add_host(parser)
    parser.add_argument("--status", type=int, help="assume that each `run` exits with this")
    parser.add_argument("--output", default="", help="...and that it printed this")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_rules_option(parser)
    return parser
