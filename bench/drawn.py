"""Both presets on lines that agents really ran. Each is only a payload."""

import json
import random
import statistics
import sys

from bench.timing import against, measure, table
from bench.workbench import BOTH_PRESETS
from tests.harness.plugin import ROOT

LINES = ROOT.parent / "shared" / "data" / "agent-commands.jsonl"
_COUNT = 300
_TARGETS = {50: 1.4, 99: 2}  # By percentile.


def run(bench):
    if not LINES.exists():
        print(f"The drawn lines are left out: {LINES.name} is not beside the repository.", file=sys.stderr)
        return
    lines = [json.loads(row)["command"] for row in LINES.read_bytes().splitlines()]
    plugin = bench.plugin(BOTH_PRESETS)
    cases = [bench.bash(line, plugin, line, expect=None) for line in random.Random(0).sample(lines, _COUNT)]
    floor = measure(cases, rounds=8, floors=20)
    ratios = statistics.quantiles([case.typical / floor.typical for case in cases], n=100, method="inclusive")
    rows = [[f"{at}th", f"{ratios[at - 1]:.2f}", against(ratios[at - 1], to)] for at, to in _TARGETS.items()]
    table(f"Both presets on {_COUNT} drawn lines", ["Percentile", "x floor", "Target"], rows)
