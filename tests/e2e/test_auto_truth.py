"""`hookkit auto` with the real host: its status, stderr and log say what really happened."""

import json
import re
import time

import pytest

from tests.apps.auto.driver import Driver
from tests.e2e.test_auto import change_config, rules
from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import NEWEST, write_plugin

pytestmark = pytest.mark.slow

BASH = ("--permission-mode", "default", "--allowedTools", "Bash")
NO_TOUCH = '[[rule]]\non = "PreToolUse"\nif.command = "touch"\ndeny = "No."\n'
SUPPORTED_HOSTS = pytest.mark.parametrize(
    "host_version", [*(pytest.param(old, marks=pytest.mark.slow) for old in ("2.1.235", "2.1.331")), NEWEST]
)


@pytest.fixture
def auto(host, bundle):
    driver = Driver(host.root, host.env, bundle, host.binary)
    yield driver
    driver.close()


def bash(command):
    return ToolUse("Bash", {"command": command})


def test_what_the_person_is_told_reaches_stderr_and_the_log(auto, api):
    api.add(bash("true"), bash("true"))
    told = '[[rule]]\non = ["SessionStart", "PostToolUse", "SessionEnd"]\ntell = "At {{ hook_event_name }}."'
    done = auto.run(*rules(auto, told), "--log", auto.root / "log", *BASH, "Go")
    assert done.returncode == 0
    for event in ("SessionStart", "PostToolUse", "SessionEnd"):
        line = f"hookkit: At {event}.\n"
        assert (done.stderr.count(line), auto.text("log").count(line)) == (1, 1)


def test_a_warning_of_check_is_shown(auto):
    extra = rules(auto, '[[rule]]\non = "Stop"\nif.env.CLAUDE_TOOL_NAME = "Bash"\ntell = "Hi."')
    done = auto.run(*extra, "--log", auto.root / "log", "Go")
    for text in (done.stderr, auto.text("log")):
        assert re.search(r"hookkit: warning: \S*extra.toml:3: the host never sets", text)
    assert done.returncode == 0


TESTS = """[[rule]]
id = "tests"
on = "Stop"
run = ["sh", "-c", "echo >>~/runs; echo run $(wc -l <~/runs); test -e ~/fixed"]
"""


@pytest.mark.parametrize(
    ("more", "last"),
    [
        ('failed.deny = "Mend them."', "run 4"),
        ('failed.context = "Mend them."\nfailed.max = 1', "run 2"),
        ('failed.deny = "Mend them."\nmax = 2\nexhausted.tell = "Oh well."', "run 2"),
        ('failed.type = "Mend them."\nfailed.max = 1', "run 2"),
    ],
    ids=["default", "context", "max of the rule", "typed"],
)
def test_tests_that_never_pass_fail_the_job(auto, more, last):
    done = auto.run(*rules(auto, TESTS + more), "--output-format", "json", "Go")
    result = json.loads(done.stdout)
    assert (done.returncode, result["is_error"]) == (1, True)
    assert re.fullmatch(f"rule `tests`: .*status 1 and said:\n  {last}", result["result"])
    assert result["result"] in done.stderr


def test_a_failed_check_that_is_not_run_again_fails_the_job(auto):
    done = auto.run(*rules(auto, TESTS + 'failed.deny = "Mend them."\nunless.stop_hook_active = true'), "Go")
    assert done.returncode == 1
    assert "rule `tests`: its check failed, and was not run again" in done.stderr


def test_a_check_that_is_missing_behind_a_launcher_fails_the_job(auto):
    check = '[[rule]]\non = "Stop"\nrun = ["env", "no-such-check"]\nfailed.if.status = 1\nfailed.deny = "No."'
    done = auto.run(*rules(auto, check), "Go")
    assert done.returncode == 1
    assert "its check was not made" in done.stderr


def test_tests_that_pass_at_the_last_try(auto, api):
    api.add(Text("One."), Text("Two."), Text("Three."), bash("touch ~/fixed"))
    assert auto.run(*rules(auto, TESTS + 'failed.deny = "Mend them."'), *BASH, "Go").returncode == 0


def test_tests_that_pass_after_their_rule_gave_up(auto, api):
    api.add(Text("One."), Text("Two."), bash("touch ~/fixed"))
    other = '[[rule]]\non = "Stop"\nif.last_assistant_message = "Two."\ndeny = "Go on."'
    extra = rules(auto, f'{TESTS}failed.deny = "Mend them."\nfailed.max = 1\n{other}')
    assert auto.run(*extra, *BASH, "Go").returncode == 0


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ('unless.state.reported = true\ndeny = "Report."', 1),
        ('unless.last_assistant_message = "DONE"\ndeny = "Go on."\nmax = 2', 1),
        ('unless.last_assistant_message = "DONE"\ndeny = "Sure?"\nmax = 1', 0),
        ('deny = "Look again."\nmax = 2', 0),
        ('run = ["false"]\nfailed.deny = "No."\nfailed.exhausted.exit = true', 0),
        ('run = ["no-such-chime"]', 0),
    ],
    ids=["default", "max", "reminder", "repetition", "own exit", "no check"],
)
def test_which_stop_rules_fail_the_job(auto, rule, status):
    done = auto.run(*rules(auto, f'[[rule]]\nid = "mine"\non = "Stop"\n{rule}'), "Go")
    assert (done.returncode, "`mine`: it still objected" in done.stderr) == (status, bool(status))


@pytest.mark.parametrize(
    ("program", "cause"),
    [("no-such-test", "`no-such-test` could not start"), ("{{ env.UNSET }}", "`run` was skipped")],
)
def test_a_check_that_cannot_be_made_fails_the_job(auto, program, cause):
    extra = rules(auto, f'[[rule]]\nid = "t"\non = "Stop"\nrun = ["{program}"]\nfailed.deny = "No."')
    done = auto.run(*extra, "Go")
    assert done.returncode == 1
    assert f"rule `t`: its check was not made: {cause}" in done.stderr


def test_plugin_is_that_of_each_rules_file(auto):
    rule = '[[rule]]\non = "Stop"\nrun = ["{{ plugin }}/check.sh"]\nfailed.deny = "No."'
    check = {"check.sh": '#!/bin/sh\necho "$0" >>~/ran'}
    one = write_plugin(auto.root / "one", {}, {"hooks/rules.toml": rule, **check})
    two = write_plugin(
        auto.root / "two", {}, {"rules.toml": 'include = "a/b.toml"', "a/b.toml": rule, **check}
    )
    assert auto.run("--rules", one, "--rules", two / "rules.toml", "Go").returncode == 0
    assert auto.text("ran").split() == [f"{one}/check.sh", f"{two}/check.sh"]


@pytest.mark.parametrize("edit", [": >~/extra.toml", "echo '[[' >~/inner.toml", "rm ~/inner.toml ~/why.md"])
def test_a_job_keeps_the_rules_that_it_started_with(auto, api, edit):
    api.add(bash(f"{edit} && echo EDITED"), bash("touch ~/made"))
    (auto.root / "why.md").write_text("No.")
    (auto.root / "inner.toml").write_text(NO_TOUCH.replace('deny = "No."', 'deny.file = "why.md"'))
    done = auto.run(*rules(auto, 'include = "inner.toml"'), *BASH, "Go")
    assert (done.returncode, len(api.main), (auto.root / "made").exists()) == (0, 3, False)
    assert "EDITED" in api.main[1].news


def test_a_change_to_the_jobs_own_copy_ends_it(auto, api):
    api.add(PAUSE)
    job = auto.start(*BASH, "Go")
    auto.until((auto.root / "paused").exists)
    (auto.folders()[0] / "plugin/rules.toml").write_text("")
    done = auto.finish(job)
    assert (done.returncode, "copy of its rules was changed" in done.stderr) == (1, True)


@SUPPORTED_HOSTS
def test_a_new_folder_is_trusted_and_guarded_from_the_first_call(auto, api, host):
    change_config(host, projects={})
    api.add(bash("touch ~/made"), Text("Refused."))
    done = auto.run(*rules(auto, NO_TOUCH), "--accept", "trust", "--output-format", "text", *BASH, "Go")
    assert (done.returncode, done.stdout, (auto.root / "made").exists()) == (0, "Refused.\n", False), done
    assert "No." in api.main[1].news
    auto.assert_nothing_left()


@pytest.mark.parametrize("settings", [".claude/settings.json", "project/.claude/settings.local.json"])
def test_disabled_hooks_are_found_before_the_agent_can_act(auto, api, settings):
    (auto.project / ".claude").mkdir()
    (auto.root / settings).write_text('{"disableAllHooks": true}')
    done = auto.run("Go")
    assert (done.returncode, api.requests, "has `disableAllHooks`" in done.stderr) == (4, [], True)
    assert auto.run("--settings", '{"disableAllHooks": false}', "Go").returncode == 0
    assert auto.run("--setting-sources", "project", "Go").returncode == 0


def test_hooks_that_are_disabled_out_of_sight(auto, host):
    (auto.bin / "claude").unlink()
    (auto.bin / "claude").write_text(
        f"""#!/bin/sh\nexec {host.binary} --settings '{{"disableAllHooks": true}}' "$@" """
    )
    (auto.bin / "claude").chmod(0o755)
    done = auto.run("Go")
    assert (done.returncode, "did not run hookkit's plugin" in done.stderr) == (4, True)


@pytest.mark.slow
@pytest.mark.parametrize("host_version", ["2.1.128"])
def test_a_host_that_is_too_old_is_not_started(auto, api):
    done = auto.run("Go")
    assert (done.returncode, api.requests) == (4, [])
    assert "needs Claude Code 2.1.235 or later, not 2.1.128" in done.stderr


@SUPPORTED_HOSTS
def test_a_refused_prompt_fails_with_the_reason(auto, api):
    reason = "Not today. " * 100 + "Ask tomorrow."
    done = auto.run(*rules(auto, f'[[rule]]\nid = "no"\non = "UserPromptSubmit"\ndeny = "{reason}"'), "Go")
    assert (done.returncode, api.main) == (1, [])
    signature = "[hookkit rule no, plugin hookkit-auto]"
    assert done.stderr.splitlines()[-1] == f"hookkit: the prompt was refused: {reason} {signature}"


def test_a_prompt_that_the_guard_refuses(auto, api):
    (auto.project / ".env").write_text("KEY=hunter2")
    done = auto.run(*rules(auto, 'include = "hookkit:guard"'), "Explain @.env")
    assert (done.returncode, api.main) == (1, [])
    assert re.search(r"the prompt was refused: .*\.env.*rule guard/secrets", done.stderr)


def installed(auto, text):
    root = auto.root / "mine"
    assert auto.finish(auto.spawn([auto.bin / "hookkit", "init", root])).returncode == 0
    (root / "rules.toml").write_text(text)
    assert auto.finish(auto.spawn([auto.bin / "hookkit", "sync", root])).returncode == 0
    return ("--plugin-dir", root)


@SUPPORTED_HOSTS
def test_another_plugin_guards_and_checks_the_job(auto, api):
    api.add(bash("touch ~/made"))
    done = auto.run(*installed(auto, f'{NO_TOUCH}{TESTS}failed.deny = "Mend them."'), *BASH, "Go")
    assert (done.returncode, (auto.root / "made").exists()) == (1, False), done
    assert done.stderr.endswith("said:\n  run 4\n")


@SUPPORTED_HOSTS
@pytest.mark.parametrize("fault", ["missing", "hooks/hooks.json"])
def test_a_plugin_that_does_not_load_is_found_on_each_host(auto, api, fault):
    api.add(Text("Unguarded.", delay=60))
    if fault != "missing":
        write_plugin(auto.root / "guard", {}, {fault: "{"})
    done = auto.run("--plugin-dir", auto.root / "guard", "Go")
    assert (done.returncode, "hookkit: a plugin did not load" in done.stderr) == (4, True)


PAUSE = bash("mkdir ~/paused; while test -d ~/paused; do sleep 0.1; done")


def save_during_pause(auto, path, text):
    auto.until((auto.root / "paused").exists)
    path.write_text(text)
    (auto.root / "paused").rmdir()


def test_a_typo_in_another_plugin_fails_the_job(auto, api):
    api.add(PAUSE, bash("touch ~/made"))
    job = auto.start(*installed(auto, NO_TOUCH), *BASH, "Go")
    save_during_pause(auto, auto.root / "mine/rules.toml", NO_TOUCH + "dney = 1")
    done = auto.finish(job)
    assert (done.returncode, (auto.root / "made").exists()) == (1, False)
    assert "unknown key `dney`" in done.stderr


@pytest.mark.parametrize("then", [bash("touch ~/made"), Text("Saved.")], ids=["tool call", "stop"])
def test_a_typo_ends_an_autonomy_session(auto, api, host, then):
    api.add(PAUSE, then)
    plugin = installed(auto, f'include = "hookkit:autonomy"\n{NO_TOUCH}')
    with host.interactive(*plugin, *BASH, "--", "Go") as pane:
        save_during_pause(auto, auto.root / "mine/rules.toml", NO_TOUCH + "dney = 1")
        auto.until(pane.exited)
        assert "unknown key `dney`" in pane.tmux("capture-pane", "-p", "-J", "-S", "-")
    assert (len(api.main), (auto.root / "made").exists()) == (2, False)


SUBSCRIBER = {"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_OAUTH_TOKEN": "dummy-token"}


def usage_limit(seconds):
    facts = {
        "status": "rejected",
        "reset": str(int(time.time()) + seconds),
        "representative-claim": "five_hour",
        "overage-status": "rejected",
    }
    return HttpError(429, headers={f"anthropic-ratelimit-unified-{name}": facts[name] for name in facts})


@pytest.mark.slow  # The host adds a minute or two to the reset.
def test_a_usage_limit_is_waited_out(auto, api):
    api.add(usage_limit(20), Text("Back."))
    job = auto.start("--output-format", "text", "Go", env=SUBSCRIBER)
    stdout, _ = job.communicate(timeout=300)
    assert (job.returncode, stdout, len(api.main)) == (0, b"Back.\n", 2)


def test_a_usage_limit_says_until_when_and_keeps_to_the_timeout(auto, api):
    api.add(usage_limit(3600))
    done = auto.run("--timeout", "20s", "Go", env=SUBSCRIBER)
    assert (done.returncode, len(api.main)) == (124, 1)
    assert re.search(r"Waiting: Claude Code continues at \d", done.stderr)


def test_a_usage_limit_that_the_host_will_not_outwait(auto, api):
    api.add(*[usage_limit(3 * 86400)] * 9)
    done = auto.run("--timeout", "60s", "Go", env=SUBSCRIBER)
    assert (done.returncode, "hit your limit" in done.stderr) == (3, True), done


def test_what_is_told_waits_until_the_pane_is_free(auto, api):
    _, path = rules(auto, '[[rule]]\non = "SessionStart"\ntell = "Hello."')
    api.add(PAUSE)
    auto.in_pane(f"hookkit auto --rules {path} {' '.join(BASH)} Go 2>&1 | tee ~/out")
    auto.until((auto.root / "paused").exists)
    assert auto.text("out") == ""
    (auto.root / "paused").rmdir()
    assert (auto.pane_status(), "hookkit: Hello." in auto.text("out")) == (0, True)
