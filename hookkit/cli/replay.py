"""`hookkit replay`: what today's rules would have done in past sessions."""

from __future__ import annotations

import json

from hookkit.authoring import in_force
from hookkit.authoring.rollout import history, tally
from hookkit.authoring.rollout.replaying import Replay
from hookkit.authoring.wording import counted
from hookkit.cli.options import add_rules_option, add_selection, parser_for

_EPILOG = "It runs nothing and stores nothing. Without --rules it covers all the rules in force here."


def main(argv: list[str]) -> int:
    parser = parser_for("replay", _EPILOG)
    parser.add_argument(
        "sources", nargs="*", metavar="FILE | FOLDER", help="transcripts (default: this project's)"
    )
    add_selection(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_rules_option(parser)
    options = parser.parse_intermixed_args(argv)

    rulesets = in_force.rulesets(options.rules)
    counts = tally.Tally(rulesets, options.rule)
    counts.require_known_rules()
    replay = Replay(rulesets, counts, options.since)
    replay.run(history.families(options.sources, options.since))
    tools, prompts = replay.events["PreToolUse"], replay.events["UserPromptSubmit"]
    if options.json:
        totals = {"sessions": replay.sessions, "tool_calls": tools, "prompts": prompts}
        print(json.dumps({**totals, **counts.summary()}, indent=2))
    else:
        amounts = f"{counted(tools, 'tool call')} and {counted(prompts, 'prompt')}"
        print(f"Replayed {amounts} from {counted(replay.sessions, 'session')}.")
        for line in tally.lines(counts.summary(), "Would have been approved"):
            print(line)
    return 0
