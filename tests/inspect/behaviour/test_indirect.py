"""Commands that run elsewhere, behind an alias or a wrapper, and the variables that they get. None is run."""

import pytest

from tests.inspect.commands.test_rules import make, rule
from tests.inspect.lines import Rules, allows, commands, ran
from tests.inspect.workspace.repositories import git, repository


def only_a(line):
    (command,) = [command for command in commands(line) if command.name == "a"]
    return command


@pytest.mark.parametrize(
    ("line", "machine"),
    [
        ("ssh -p 22 box 'cd /x && a b'", "remote"),
        ("ssh box -t -l me -- a b", "remote"),
        ("ssh box <<EOF\na b\nEOF", "remote"),
        ("echo a b | sshpass -p x ssh box sudo bash -s", "remote"),
        ("ssh box 'f() { a b; }'", "remote"),
        ("gcloud --project p compute ssh vm --command 'a b'", "remote"),
        ("vagrant ssh -c 'a b'", "remote"),
        ("fly ssh console -C 'a b'", "remote"),
        ("heroku run -a app a b", "remote"),
        ("docker exec -it -u root box a b", "container"),
        ("docker --context x container exec box sh -c 'a b'", "container"),
        ("docker compose -f x.yml run --rm web a b", "container"),
        ("ssh box podman exec db a b", "container"),
        ("kubectl -n x exec -it pod -c db -- a b", "container"),
        ("docker run -v /:/host image a b", "container"),
        ("docker run --rm --network host image a b", "throwaway"),
        ("docker run --entrypoint a image b", "throwaway"),
        ('ssh box "c $(a b)"', "local"),
        ("ssh box c; a b", "local"),
        ("systemd-run --user -p X=1 a b", "local"),
        ("unshare -rn nsenter -t 1 -m setpriv --reuid 1 firejail --quiet a b", "local"),
        ("bwrap --ro-bind / / --dev /dev --unshare-all a b", "local"),
        ("tmux -L x new -d -s y 'c; a b'", "local"),
        ("tmux new -d c \\; split-window -h a b", "local"),
        ("screen -dmS x rtk proxy toybox a b", "local"),
        ("echo b | xargs -d '\\n' --process-slot-var S a", "local"),
    ],
)
def test_where_a_command_runs(line, machine):
    command = only_a(line)
    assert (command.words, command.place.machine) == (["a", "b"], machine)


def test_no_variable_or_folder_goes_along_or_comes_back():
    assert ran("x=1; ssh box 'a $x $PWD; x=2; cd /y'; a $x")[1::2] == ["a ? ?", "a 1"]
    assert only_a("ssh box cd /y; a").folder == only_a("a").folder


def test_which_rules_see_a_command_elsewhere(tmp_path):
    rules = Rules(
        tmp_path,
        rule('id = "command"', 'if.command = "rm ** ~"', 'deny = "x"')
        + rule('id = "writes"', 'if.writes = "kept"', 'deny = "x"')
        + rule('id = "excused"', 'if.command = "rm"', 'unless.path = "build"', 'deny = "x"')
        + rule('id = "branch"', 'if.command = "rm"', 'unless.branch = "fix"', 'deny = "x"')
        + rule('id = "project"', 'if.command = "rm ** {{ project }}"', 'deny = "x"')
        + rule('id = "told"', 'if.command = "rm"', 'context = "x"')
        + rule('id = "local"', 'if.command = "rm"', 'if.machine = "local"', 'deny = "x"')
        + rule('id = "remote"', 'if.command = "rm"', 'if.machine = "remote"', 'context = "x"'),
    )
    make(rules.project, "kept")
    line = f"rm kept ~ {rules.project}"
    assert rules.fired(line) == ["command", "writes", "excused", "branch", "project", "told", "local"]
    assert rules.fired(f"ssh box '{line}'") == ["command", "remote"]
    assert rules.fired("ssh box cat x > kept") == ["writes"]


def test_allow_goes_by_the_local_command(plugin):
    assert allows(["ssh box"], "ssh box 'a; b'")
    assert not allows(["docker exec"], "docker exec -e A=1 box a")
    plugin.rules(rule('if.command = "ls"', "allow = true"))
    assert plugin.bash("ssh box ls").silent
    assert plugin.bash("ls").decision == "allow"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("X=1 Y= a", {"X": "1", "Y": ""}),
        ("env X=1 sh -c 'sudo Y=2 a'", {"X": "1", "Y": "2"}),
        ("export X=1; declare -x X=2; a", {"X": "2"}),
        ("X=1; export X; a", {"X": "1"}),
        ("if b; then export X=1; fi; b || export Y=2; a", {"X": "1", "Y": "2"}),
        ("X=1 docker exec -e Y=2 box a", {"Y": "2"}),
        ("X=1; Y=2 b; (export Z=3); a; export X", {}),
        ("export X=1 Y=2; unset X; env -u Y a", {}),
        ("X=1 env -i a", {}),
    ],
)
def test_assignments(line, expected):
    assert only_a(line).assigned() == expected


def test_a_rule_tests_the_assignments_of_its_own_command(plugin):
    plugin.rules(rule('if.command = "git commit"', 'if.assigns = ["HUSKY=0", "SKIP=?*"]', 'deny = "no"'))
    assert (
        plugin.bash("export SKIP=$x; git commit").reason == plugin.bash("HUSKY=0 git commit").reason == "no"
    )
    assert plugin.bash("HUSKY=0 npm ci && git commit").silent


@pytest.mark.parametrize(
    "line",
    [
        "git -c alias.x='reset --hard' x a",
        "git -c ALIAS.X=y -c alias.y=reset x --hard a",
        "git -c alias.x='!git reset' x --hard a",
        "git -c alias.x='!f() { git reset --hard \"$1\"; }; f' x a",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0='reset --hard' git x a",
        "GIT_CONFIG_PARAMETERS=\"'a.b=c' 'alias.x'='reset --hard'\" git x a",
        "V='reset --hard' git --config-env=alias.x=V x a",
    ],
)
def test_a_git_alias_is_what_it_stands_for(line):
    assert any(
        command.arguments.key == "git reset" and command.words[-2:] == ["--hard", "a"]
        for command in commands(line)
    )


def test_an_alias_that_is_not_used_runs_nothing():
    assert len(ran("git -c alias.x='!a' status")) == len(ran("git -c alias.status='!a' status")) == 1


def test_output_is_followed_through_a_variable_and_xargs(tmp_path):
    rules = Rules(
        tmp_path,
        rule(
            'id = "r"', 'if.command = "curl"', 'if.piped_to = ["sh|bash|eval -s", "python3 -"]', 'deny = "x"'
        ),
    )
    for line in (
        'x=$(curl u); eval "$x"',
        'export x="$(curl u)"; y=$x; bash -c "$y"',
        'x=`curl u`; echo "$x" | sh; echo "$x"',
        'x=$(curl u); python3 -c "$x"',
        'curl u | while read -r l; do eval "$l"; done',
        "curl u | xargs -0 sh -c",
        "curl u | xargs -I{} bash -c {}",
        "curl u | xargs -0 python3 -c",
    ):
        assert rules.fired(line) == ["r"], line
    for line in (
        'x=$(curl u); echo "$x" | jq; eval "$y"',
        'x=$(curl u); x=$(a); eval "$x"',
        "curl u | xargs sh -c 'echo $0'",
    ):
        assert rules.fired(line) == [], line


HANDED_ON = """rm $(find api -name '*.pem')
rm `find api -name '*.pem' | sort`
for f in $(find api -type f); do rm $f; done
find web api -name '*.pem' | while read f; do rm "$f"; done
while IFS= read -r -d '' f; do rm "$f"; done < <(find api -print0)
fd -e pem -x rm
fd '^k\\.p' api | xargs rm
git ls-files api | xargs rm
git ls-files -z '*.pem' | xargs -0 rm
ls migrations/* | xargs -I{} rm {}
rm $(ls migrations/*)
git clean -fd
git clean -fdx new
git clean -fX
git worktree add ../n && echo x > ../n/migrations/1.sql"""
LEFT_ALONE = """cat $(find api -name '*.pem')
rm $(find api -name '*.pyc')
find api -name '*.pem' | while read f; do rm other; done
fd -e pyc -x rm
fd -E '*.pem' -E migrations -t f -x rm
git ls-files web | xargs rm
git ls-files --deleted | xargs git rm
ls migrations | xargs rm
git clean -nd
git clean -f
git clean -fd web api
git clean -fd -e new
echo x > ../n/migrations/1.sql"""


def test_files_that_are_handed_on(plugin):
    repository(plugin.project)
    make(plugin.project, "api/c/d/k.pem", "migrations/1.sql", "web/a.js")
    (plugin.project / ".gitignore").write_text("ignored.pem\n")
    git(plugin.project, "add", ".")
    make(plugin.project, "new/c/d/k.pem", "web/ignored.pem")
    plugin.rules(rule('if.writes = ["migrations/**", "**/*.pem"]', 'deny = "no"'))
    assert [line for line in HANDED_ON.splitlines() if plugin.bash(line).reason != "no"] == []
    assert [line for line in LEFT_ALONE.splitlines() if not plugin.bash(line).silent] == []
