"""`hookkit settings`: show the host's settings, or carry one to another scope or project."""

from __future__ import annotations

import json

from hookkit.authoring.settings import carrying, showing
from hookkit.cli.options import parser_for
from hookkit.hosts import sites

_EXAMPLES = """examples:
  hookkit settings permissions --all
  hookkit settings move enabledPlugins.name@market --from user --to project
  hookkit settings copy 'permissions.allow.Bash(npm test)' --from local --to ../api:local"""
_WHERE = "user, project or local; or another project, as FOLDER or FOLDER:local"


def main(argv: list[str]) -> int:
    if argv[:1] in (["move"], ["copy"]):
        return _carry(argv[0], argv[1:])
    parser = parser_for("settings", _EXAMPLES)
    parser.add_argument("key", nargs="?", default="", metavar="KEY", help="show only what is under this key")
    parser.add_argument("--all", action="store_true", help="for every project that Claude Code knows")
    parser.add_argument("--json", action="store_true", help="print JSON")
    options = parser.parse_args(argv)
    projects = [sites.USUAL.project_here(), *(sites.USUAL.known_projects() if options.all else ())]
    found = showing.in_projects(list(dict.fromkeys(projects)), options.key)
    if options.json:
        print(json.dumps(found, indent=2))
    else:
        print("\n".join(showing.lines(found, options.all)) or "Nothing is set.")
    return 0


def _carry(verb: str, argv: list[str]) -> int:
    parser = parser_for("settings", _EXAMPLES)
    parser.prog += f" {verb}"
    parser.add_argument(
        "key", metavar="KEY", help="as `hookkit settings` shows it, or a table or list above it"
    )
    parser.add_argument("--from", dest="origin", required=True, metavar="SCOPE", help=_WHERE)
    parser.add_argument("--to", required=True, metavar="SCOPE", help="the same choices")
    options = parser.parse_args(argv)
    origin, destination = map(carrying.site_named, (options.origin, options.to))
    print(carrying.carry(options.key, origin, destination, is_move=verb == "move"))
    return 0
