"""Files that a command reaches without naming them, through the built bundle."""

import pytest

from hookkit.inspect.commands.place import MOST_MATCHES
from tests.inspect.commands.test_rules import make, rule

REACHING = """rm -r api
rm -rf link/
rm -rf link/*
chmod -R 0 link
mv api old
git restore .
find api -exec rm {} +
find api -type f -execdir rm {} ;
find api -type f -print0 | xargs -0 rm
find . -name 'k*' -exec sh -c 'rm {}' ;
find . -name a -type d -exec rm -rf {} +
find . ( -name '*.tmp' -o -iname 'KEY.*' ) -delete
find . -name prod.yml -mtime +7 -exec sed -i s/a/b/ {} +
find link/ -type f -delete
cp -r x/config .
cp -a x/. .
cp -R x/* .
cp -rT x/config config
cp -r -t . x/config
rsync -a x/ .
rsync -a x/config/ config
mv x/config .
cp -r x/config new && cp -r api /tmp/elsewhere/../..{project}/copy"""
PASSING = """rm -rf link
rm -rf node_modules .venv web
find . -name '*.pyc' -delete
find . -type d -empty -delete
find . -name __pycache__ -exec rm -rf {} +
find api -maxdepth 1 -type f -delete
find api -type f ! -name '*.pem' -exec rm {} +
find api -path api/a -prune -o -type f -exec rm {} +
find api -exec cat {} +
find config -exec cp {} out ;
cp x/config .
cp -r x/config config
cp -r y/config .
rsync -an x/ ."""


@pytest.fixture
def guarded(plugin):
    names = "api/a/b/key.pem config/prod.yml x/config/prod.yml y/config/dev.yml"
    make(plugin.project, *names.split(), "node_modules/a/t.pem", ".venv/a/ca.pem", "web/node_modules/t.pem")
    (plugin.project / "link").symlink_to("api")
    return plugin.rules(rule('if.writes = ["**/*.pem", "config/prod.yml"]', 'deny = "{{ path | name }}"'))


def escaped(line, plugin):
    for special in "();":
        line = line.replace(f" {special}", f" \\{special}")
    return line.replace("{project}", str(plugin.project))


def test_a_protected_file_is_reached(guarded):
    for line in REACHING.splitlines():
        assert guarded.bash(escaped(line, guarded)).reason in ("key.pem", "prod.yml"), line


def test_other_files_are_not(guarded):
    for line in PASSING.splitlines():
        assert guarded.bash(escaped(line, guarded)).silent, line


@pytest.mark.parametrize("test", ['"*.pem"', "{ regex = '[.]pem$' }", '"api/*/b"'])
def test_every_kind_of_test_looks_inside(guarded, test):
    guarded.rules(rule(f"if.writes = {test}", 'deny = "no"'))
    assert guarded.bash("rm -r api").decision == guarded.bash("find . -name 'k*' -delete").decision == "deny"


def test_a_huge_glob_hides_nothing_and_wins_no_approval(plugin):
    make(plugin.project, *(f"big/{number}/a.js" for number in range(3 * MOST_MATCHES)))
    plugin.rules(
        'include = ["hookkit:guard"]\n'
        + rule('if.writes = "kept"', 'deny = "kept"')
        + rule('if.command = "cat"', 'if.path = "big"', "allow = true")
    )
    for line in ("du -sh big/*/*", "cat big/*/*", "rm -rf big/*"):
        assert plugin.bash(line).silent, line
    for number in (0, 1500, 2999):
        make(plugin.project, *(names := [f"big/{number}/key.pem", f"big/{number}/kept"]))
        assert plugin.bash("cat big/*/*").reason.startswith("key.pem may hold")
        assert plugin.bash("rm -rf big/*").reason == "kept"
        for name in names:
            (plugin.project / name).unlink()


def test_a_link_is_a_spelling_of_the_project(plugin):
    (plugin.home / "x").symlink_to(plugin.project)
    (plugin.home / "up").symlink_to(plugin.project.parent)
    plugin.rules('include = ["hookkit:guard"]')
    for line in ("rm -rf ~/x", "rm -rf ~/x/", "rm -rf ~/x/*", "rm -rf ~/up/project", "rm -rf ~/x/.git"):
        assert "whole project" in plugin.bash(line).reason, line
    assert plugin.bash("rm -rf ~/x/build").silent


def test_a_reason_has_no_hole(plugin):
    plugin.rules(rule('if.command = "rm"', 'deny = "Keep {{ path | name }}."'))
    assert plugin.bash("rm $x").reason == "Keep (unknown path)."
    plugin.rules(rule('id = "r"', 'if.path = ".env"', 'deny = "{{ path | name }} is secret"'))
    reason = plugin.bash("$(" * 500 + ")" * 500).reason
    assert (
        reason.startswith("Stopped by the rule `r`, which could not be judged: ") and "100 levels" in reason
    )
