import json

import pytest

from tests.cli.test_pack import pack, refusal

ROOT = "${CLAUDE_PLUGIN_ROOT}"


def run(*argv):
    return "rules.toml", f'[[rule]]\non = "Stop"\nrun = {json.dumps(argv)}\n'


def hook(command, **more):
    handler = {"type": "command", "command": command, **more}
    return "hooks/hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}})


def skill(text):
    return "skills/a/SKILL.md", f"---\nname: a\n---\n{text}\n"


def wired(plugin, name, text):
    plugin.rules("").write(name, text)
    assert plugin.run("sync").status == 0


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (run("{{ plugin }}/bin/go"), "bin/go"),
        (run("python3", "-I", "{{ plugin }}/my scripts/a.py", "x"), "my scripts/a.py"),
        (run("sh", "-c", 'cd x && "$CLAUDE_PLUGIN_ROOT"/go now'), "go"),
        (hook(f'bash "{ROOT}/my scripts/a.sh" --now'), "my scripts/a.sh"),
        (hook(f"{ROOT}/go; true"), "go"),
        (hook(f'cd "{ROOT}" && node --no-warnings s/a.js'), "s/a.js"),
        (hook("node", args=[f"{ROOT}/dist/a.js"]), "dist/a.js"),
        ((".mcp.json", json.dumps({"a": {"command": f"{ROOT}/server"}})), "server"),
        (skill(f"Run {ROOT}/a.sh."), "a.sh"),
        (skill("!`python3 ${CLAUDE_SKILL_DIR}/tool now`"), "skills/a/tool"),
        (skill("Use [this](lib/a.py)."), "skills/a/lib/a.py"),
        (skill("Run `python scripts/a.py x`."), "skills/a/scripts/a.py"),
        (("commands/a.md", f"!`{ROOT}/go`"), "go"),
    ],
)
def test_a_script_that_is_missing_or_ignored(plugin, source, name):
    wired(plugin, *source)
    plugin.write("skills/a/scripts/other.py", "")

    def assert_refused(cause):
        checked = plugin.run("check", "--strict")
        assert checked.status == 1
        for said in (checked.stderr, refusal(plugin)):
            assert f"{source[0]}:" in said
            assert said.count(f" {name}: {cause}") == 1

    assert_refused("there is no such file")
    plugin.write(name, "").chmod(0o755)
    plugin.write(".gitignore", name)
    assert_refused("ignored by git")
    plugin.write(".gitignore", "")
    assert plugin.run("check", "--strict").status == 0
    assert name in pack(plugin)["files"]


@pytest.mark.parametrize(
    "source",
    [
        run("scripts/of-the-project.sh"),
        run("sh", "{{ plugin }}/{{ hook_event_name }}.sh"),
        run("tee", "{{ plugin }}/out.log"),
        hook(f"date > {ROOT}/notes.md"),
        skill(f"Edit `scripts/build.sh`, see [x](https://example.com/a.md) and {ROOT}/scripts/<name>.sh"),
        ("rules.toml", 'not_shipped = ["venv"]\n' + run("{{ plugin }}/venv/bin/python")[1]),
    ],
)
def test_what_need_not_be_there(plugin, source):
    wired(plugin, *source)
    plugin.write("skills/a/scripts/other.py", "")
    assert plugin.run("check", "--strict").status == 0
    pack(plugin)


def test_a_program_that_cannot_be_run(plugin):
    wired(plugin, *run("{{ plugin }}/go"))
    plugin.write("go", "")
    assert "go: not executable" in refusal(plugin)


@pytest.mark.parametrize("script", ["tools/a.sh", "./tools/a.sh", "{{ project }}/tools/a.sh"])
def test_a_projects_own_script(plugin, script):
    plugin.run("init", "-q", executable="git")
    plugin.run("init", "--scope", "project")
    rules = plugin.project / ".claude/hookkit/rules.toml"
    rules.write_text(run("sh", script)[1])
    plugin.run("sync", rules)
    assert "rules.toml:3: warning: tools/a.sh: there is no such file" in plugin.run("check", rules).stderr
    (plugin.project / "tools").mkdir()
    (plugin.project / "tools/a.sh").touch()
    assert plugin.run("check", "--strict", rules).status == 0
    (plugin.project / ".gitignore").write_text("tools\n")
    assert "tools/a.sh: ignored by git" in plugin.run("check", rules).stderr
