"""`hookkit statusline`: draw Claude Code's status line from the payload on stdin, or install it."""

from __future__ import annotations

from hookkit.apps.statusline import cells, drawing, install
from hookkit.cli import options
from hookkit.hosts.claude import scopes


def main(argv: list[str]) -> int:
    # The forms that the host runs skip argparse, which would triple their cost.
    if not argv:
        return drawing.draw(None)
    if len(argv) == 2 and argv[0] == cells.KEEP:
        return drawing.draw(argv[1])
    parser = options.parser_for("statusline")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--install", action="store_true", help="set the status line, below one that you have")
    choice.add_argument("--uninstall", action="store_true", help="put back the status line that you had")
    choice.add_argument(cells.KEEP, metavar="COMMAND", help="first draw this other status line command")
    parser.add_argument("--settings", metavar="FILE", help="the settings to change (default: your own)")
    chosen = parser.parse_args(argv)
    if chosen.install or chosen.uninstall:
        change = install.install if chosen.install else install.uninstall
        print(change(chosen.settings or scopes.config_folder() + "/settings.json"))
        return 0
    if chosen.settings:
        parser.error("--settings goes with --install or --uninstall")
    return drawing.draw(chosen.below)
