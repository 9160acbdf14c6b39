"""The subject `changed`."""

import subprocess

import pytest

NAMES = '[[rule]]\non = "Stop"\nif.changed = true\ntell = "{{ changed | name }}"\n'


def shell(plugin, script):
    git = 'git() { command git -c user.name=a -c user.email=a@example.com "$@"; }\n'
    subprocess.run(
        ["sh", "-ec", git + script], cwd=plugin.project, env=plugin.env, check=True, capture_output=True
    )


def turn(plugin, script):
    assert plugin.fire("UserPromptSubmit").silent
    shell(plugin, script)
    return plugin.fire("Stop")


@pytest.fixture(params=["git init; git add .; git commit -m one", "git init", "true"])
def project(plugin, request):
    shell(plugin, f"mkdir src; touch src/a.py src/b.py notes.md; {request.param}; echo earlier > notes.md")
    return plugin.rules(NAMES)


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("true", ""),
        ("echo x > src/a.py", "a.py"),
        ("echo more >> notes.md", "notes.md"),
        ("rm src/b.py; touch 'src/é new.py'", "b.py, é new.py"),
        ("mv src/a.py src/c.py", "a.py, c.py"),
    ],
)
def test_it_is_what_changed_since_the_prompt(project, script, told):
    assert turn(project, script).told == told
    assert turn(project, "true").silent


@pytest.mark.parametrize("start", ["git add .; git commit -m one", "true"])
def test_a_commit_hides_nothing_and_adds_nothing(plugin, start):
    shell(plugin, f"git init; touch a b c; echo built > .gitignore; {start}; echo earlier > c")
    assert (
        turn(plugin.rules(NAMES), "echo x > a; rm b; touch built; git add .; git commit -m two").told
        == "a, b"
    )


def test_a_project_inside_a_repository_sees_its_own_files(plugin):
    shell(plugin, "git init ..; touch a ../outside; git add a ../outside; git commit -m one")
    assert turn(plugin.rules(NAMES), "echo x > a; echo x > ../outside").told == "a"


def test_a_notification_does_not_start_it_afresh(project):
    turn(project, "echo x > src/a.py")
    project.fire("UserPromptSubmit", prompt="<task-notification>Done</task-notification>")
    assert project.fire("Stop").told == "a.py"


def test_a_run_is_given_the_matching_files_that_are_still_there(project):
    project.rules("""
        [[rule]]
        on = "Stop"
        if.changed = "src/*.py"
        unless.changed = "tests/**"
        run = ["basename", "-a", "{{ changed }}"]
        tell = "{{ changed | count }}: {{ output }}"
        fires = ["src/a.py"]
        ignores = ["notes.md", { changed = ["src/a.py", "tests/a.py"] }]
    """)
    assert turn(project, "echo x | tee src/a.py notes.md; rm src/b.py").told == "2: a.py"
    assert turn(project, "rm src/a.py").silent
    assert turn(project, "mkdir tests; touch tests/a.py src/a.py").silent
    assert "3 passed, 0 failed" in project.run("test").stdout


def test_with_no_prompt_seen_it_is_whatever_is_uncommitted(plugin):
    assert "were not noted at the prompt" in plugin.rules(NAMES).fire("Stop").told
    shell(plugin, "git init; touch a b; git add a; git commit -m one")
    assert plugin.fire("Stop").told == "b"
