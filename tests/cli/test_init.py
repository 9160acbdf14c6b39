import json
import os
import tomllib

import pytest

HANDLER = '{"type": "command", "command": "say é", "timeout": 1.50}'
THEIRS = '{\n\t"hooks": {\n\t\t"Stop": [{"hooks": [' + HANDLER + "]}]\n\t}\n}"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_plugin_checks_tests_and_denies(plugin, bundle):
    result = plugin.run("init", "new")
    root = plugin.project / "new"
    made = root / "hooks/hookkit"
    assert (result.status, result.stderr) == (0, "")
    assert "claude --plugin-dir new" in result.stdout
    assert made.read_bytes() == bundle.read_bytes()
    assert (root / ".gitattributes").read_text() == "hooks/hookkit binary\n"
    assert (root / "rules.toml").read_text().startswith("#:schema ./rules.schema.json\n")
    assert (root / "rules.schema.json").read_text().strip() == plugin.run("schema").stdout.strip()
    assert plugin.run("check", "--strict", executable=made).stdout == "new/rules.toml: 1 rule, wired\n"
    assert plugin.run("test", executable=made).status == 0
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push -f"}))
    assert plugin.run("PreToolUse", stdin=payload, executable=made).decision == "deny"


@pytest.mark.parametrize(
    ("folder", "name"),
    [("Jo's Plügin_2", "jos-plugin-2"), ("日本語", "my-plugin"), ("claude-code-hooks", "code-hooks")],
)
def test_any_folder_gives_a_valid_name(plugin, folder, name):
    assert plugin.run("init", folder).status == 0
    assert json.loads((plugin.project / folder / ".claude-plugin/plugin.json").read_text())["name"] == name


def test_again_it_upgrades_by_rename_and_keeps_the_authors_files(plugin, bundle):
    plugin.run("init", "p")
    root = plugin.project / "p"
    for name in ("rules.toml", ".claude/skills/hookkit-rules/SKILL.md"):
        (root / name).write_text((root / name).read_text() + "# mine\n")
    before = snapshot(root)
    (root / "rules.schema.json").write_text("{}")
    (root / "hooks/hookkit").write_bytes(b"#!/bin/sh\n# hookkit 0.0.1: old\n")
    with open(root / "hooks/hookkit", "rb") as running:
        assert "was 0.0.1" in plugin.run("init", "p").stdout
        assert running.read().endswith(b"old\n")
    assert snapshot(root) == before
    assert os.access(root / "hooks/hookkit", os.X_OK)
    assert "wrote" not in plugin.run("init", "p").stdout


def test_an_existing_plugin_keeps_its_hooks_and_manifest(plugin):
    hooks = plugin.write("hooks/hooks.json", THEIRS)
    plugin.rules('[[rule]]\non = "PreToolUse"\ndeny = "no"\n').write(".gitattributes", "* text=auto")
    manifest = (plugin.root / ".claude-plugin/plugin.json").read_bytes()
    assert plugin.run("init").status == 0
    assert hooks.read_text().startswith(THEIRS.removesuffix("\n\t}\n}") + ',\n\t\t"PreToolUse": [\n\t\t\t{')
    assert (plugin.root / ".claude-plugin/plugin.json").read_bytes().startswith(manifest[:-1])
    assert (plugin.root / ".gitattributes").read_text() == "* text=auto\nhooks/hookkit binary\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hooks/hooks.json", '{"hooks": {},\n}', "remove the last comma"),
        ("hooks/hooks.json", '{"hooks": []}', "`hooks` must be an object"),
        (".claude-plugin/plugin.json", "{“name”: 1}", "curly quotes"),
        ("hooks/hookkit", "#!/bin/sh\necho mine\n", "is some other file"),
        (
            ".claude-plugin/plugin.json",
            '{"name": "p", "hooks": {"Stop": [{"hooks": [{"command": "x/hooks/hookkit Stop"}]}]}}',
            "runs hookkit too",
        ),
    ],
)
def test_a_refusal_comes_before_any_write(plugin, name, text, cause):
    path = plugin.project / "p" / name
    path.parent.mkdir(parents=True)
    path.write_text(text)
    result = plugin.run("init", "p")
    assert (result.status, result.stdout) == (1, "")
    assert cause in result.stderr
    assert snapshot(plugin.project) == {path: text.encode()}


def test_the_home_folder_is_not_made_a_plugin(plugin):
    assert "--scope user" in plugin.run("init", plugin.home).stderr


def test_the_skill_is_for_the_author_and_its_rules_pass(plugin):
    plugin.run("init")
    skill = (plugin.root / ".claude/skills/hookkit-rules/SKILL.md").read_text()
    assert "means `hooks/hookkit`" in skill
    assert not (plugin.root / "skills").exists()
    plugin.rules(skill.split("```toml\n")[1].split("```")[0]).run("sync")
    assert plugin.run("test").stdout == "8 passed, 0 failed\n"
    assert plugin.run("check", "--strict").status == 0


@pytest.mark.parametrize("where", ["a manifest", "skills alone", "user", "project", "local"])
def test_only_a_new_plugin_gets_a_live_rule(plugin, where):
    (plugin.project / "p/skills").mkdir(parents=True)
    arguments = {"a manifest": [], "skills alone": ["p"]}.get(where, ["--scope", where])
    assert plugin.run("init", *arguments).status == 0
    (rules,) = plugin.root.parent.rglob("rules.toml")
    assert tomllib.loads(rules.read_text()) == {}
    assert '# if.command = "git push' in rules.read_text()
    assert plugin.run("check", "--strict", rules).status == 0


def test_a_downgrade_is_refused_unless_forced(plugin, bundle):
    newer = plugin.project / "p/hooks/hookkit"
    newer.parent.mkdir(parents=True)
    newer.write_bytes(b"#!/bin/sh\n# hookkit 0.10.0: new\n")
    before = snapshot(plugin.project)
    result = plugin.run("init", "p")
    assert (result.status, snapshot(plugin.project)) == (1, before)
    assert "is hookkit 0.10.0, and this is the older" in result.stderr
    assert plugin.run("init", "p", "--force").status == 0
    assert newer.read_bytes() == bundle.read_bytes()
