"""hookkit:guard as a library of topics. No line is ever run."""

import json
import re

import pytest

from hookkit.authoring.loading import load
from hookkit.compiler.sources import PRESETS
from tests.harness.plugin import ROOT
from tests.inspect.lines import Rules

TOPICS = [name.removeprefix("guard/") for name in PRESETS if name.startswith("guard/")]
RELEASED = (
    "force-push reset-hard clean clean-answered checkout checkout-file restore restore-both branch-delete "
    "stash-drop no-verify rm-root-or-home rm-project download-to-shell secrets secrets-write ssh-access "
    "secrets-overwrite"
)
WHOLE = 'include = ["hookkit:guard"]\n'


def rules_of(folder, text):
    (folder / "rules.toml").write_text(text)
    return load(str(folder / "rules.toml")).rules


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_stands_alone(tmp_path, topic):
    rules = rules_of(tmp_path, f'include = ["hookkit:guard/{topic}"]')
    assert rules
    for rule in rules:
        name = rule.id.removeprefix("guard/")
        assert name in RELEASED.split() or name.startswith(f"{topic}-")
        assert rule.table["fires"]
        assert rule.table["ignores"]


def test_the_guard_is_all_its_topics_and_keeps_its_ids(tmp_path):
    whole = [rule.id for rule in rules_of(tmp_path, WHOLE)]
    names = json.dumps([*(f"hookkit:guard/{topic}" for topic in TOPICS), "hookkit:guard"])
    assert [rule.id for rule in rules_of(tmp_path, f"include = {names}")] == whole
    assert {f"guard/{name}" for name in RELEASED.split()} <= set(whole)
    assert sorted(path.stem for path in (ROOT / "hookkit/presets/guard").iterdir()) == sorted(TOPICS)


def test_the_manual_names_each_rule(tmp_path):
    named = set(re.findall(r"`([\w-]+)`", (ROOT / "docs/guard.md").read_text()))
    assert {rule.id.removeprefix("guard/") for rule in rules_of(tmp_path, WHOLE)} | set(TOPICS) <= named


def test_no_rule_is_tried_on_every_call(tmp_path):
    assert Rules(tmp_path, WHOLE).plan["always"] == []


def test_a_topic_is_switched_off_by_its_name(plugin):
    assert plugin.rules(WHOLE).bash("aws s3 rb s3://a").decision == "ask"
    assert plugin.rules(WHOLE + 'off = ["guard/aws-*"]').bash("aws s3 rb s3://a").silent
    assert plugin.bash("terraform destroy").decision == "ask"


def test_a_misspelt_topic_is_an_error(plugin):
    result = plugin.rules('include = ["hookkit:guard/database"]').run("check")
    assert result.status == 1
    assert "hookkit:guard/databases" in result.stdout + result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "rm -rf .",
        "rm -rf .git",
        "rm -rf /etc",
        "rm -rf ~/Documents",
        "find ~ -name '*.txt' | xargs rm",
        "git reset --hard",
        "git push -f origin main",
        "git checkout -- .",
    ],
)
def test_one_mistake_gets_one_reason(tmp_path, line):
    assert len(Rules(tmp_path, WHOLE).fired(line)) == 1


def test_it_asks_before_its_own_plugin_changes(plugin):
    plugin.rules('include = ["hookkit:guard", "more/team.toml"]').write("more/team.toml", "")
    assert plugin.run("sync").status == 0
    for name in (
        "rules.toml",
        "more/team.toml",
        "hooks/hookkit",
        "hooks/hooks.json",
        ".claude-plugin/plugin.json",
    ):
        path = plugin.root / name
        assert plugin.tool("Edit", {"file_path": str(path)}).decision == "ask", name
        for line in (f"sed -i d {path}", f"cp a {path}", f"mv {path} a", f"rm {path}", f": > {path}"):
            assert plugin.bash(line).decision == "ask", line
        assert plugin.bash(f"cat {path}").silent
    assert plugin.bash(f"mv {plugin.root} old").decision == "ask"
    assert plugin.tool("Write", {"file_path": str(plugin.root / "README.md")}).silent
    assert plugin.tool("Write", {"file_path": str(plugin.project / "rules.toml")}).silent


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_it_asks_before_its_own_scope_changes(plugin, scope):
    assert plugin.run("init", "--scope", scope).status == 0
    above = (plugin.home if scope == "user" else plugin.project) / ".claude"
    (bundle,) = above.glob("hookkit*/hookkit")
    (settings,) = above.glob("settings*.json")
    bundle.with_name("rules.toml").write_text(WHOLE)
    plugin.executable = bundle
    for path in (bundle, bundle.with_name("rules.toml"), settings):
        assert plugin.tool("Write", {"file_path": str(path)}).decision == "ask", path
    assert plugin.bash(f"mv {above} old").decision == "ask"
    assert plugin.bash(f"{bundle} uninstall --scope {scope}").decision == "ask"
    assert plugin.bash(f"{bundle} check; cat {settings}").silent
    assert plugin.tool("Write", {"file_path": str(above / "commands/a.md")}).silent
