"""The page's steps, as a team would take them."""

import json
import re

from tests.docs.test_manual import blocks
from tests.harness.team import Team


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "", text)


def test_from_replay_to_trial_to_deny(plugin, bundle):
    team = Team(plugin, bundle)
    first, second = (text for _, text in blocks("docs/rollout.md", "toml"))
    replayed, summed = (text.partition("\n")[2] for _, text in blocks("docs/rollout.md", "console"))
    folder = team.scope("project", first)
    team.record("5f2c91ab", ["cd web && npm install", "ls", "npm view react version", "pnpm test"])
    assert timeless(team.run("replay").stdout) == timeless(replayed)

    team.scope("project", second)
    assert team.fire(folder, "npm install", "8d03e7c4").silent
    assert timeless(team.run("log", "--summary").stdout) == timeless(summed)
    (rule,) = json.loads(team.run("replay", "--rule", "no-npm", "--json").stdout)["rules"]
    assert rule["actions"] == {"deny on trial": 1}
    assert "(mode: trial)" in team.run("list").stdout

    team.scope("project", second.replace('no-npm = "trial"', ""))
    assert team.fire(folder, "npm install").decision == "deny"
