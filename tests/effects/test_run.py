import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.host import wait_until


def rule(plugin, script, rest="", on="PostToolUse", arguments=()):
    plugin.rules(f'[[rule]]\non = "{on}"\nrun = {json.dumps(["sh", "-c", script, "sh", *arguments])}\n{rest}')
    return plugin


def alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


def text_of(path):
    return path.read_text() if path.exists() else ""


BOTH = 'passed.context = "passed {{ output }}"\nfailed.context = "failed {{ status }} {{ output }}"'


def test_status_and_output_choose_what_follows(plugin):
    assert rule(plugin, "echo a; echo b >&2", BOTH).fire("PostToolUse").context == "passed a\nb"
    assert rule(plugin, "printf '\\377'; exit 3", BOTH).fire("PostToolUse").context == "failed 3 \ufffd"
    assert rule(plugin, "kill -9 $$", BOTH).fire("PostToolUse").context == "failed 137 "
    assert rule(plugin, "echo hi", 'context = "said {{ output }}"').fire("PostToolUse").context == "said hi"


def test_what_follows_may_have_conditions(plugin):
    rest = r"""failed.if.output = { regex = 'E(\d+)' }
failed.unless.status = 2
failed.deny = 'code {{ match.1 }}'"""
    assert rule(plugin, "echo E42; exit 1", rest).fire("PostToolUse").reason == "code 42"
    assert rule(plugin, "echo E42; exit 2", rest).fire("PostToolUse").silent
    assert rule(plugin, "echo fine; exit 1", rest).fire("PostToolUse").silent


def test_it_runs_in_the_project_with_the_payload_on_stdin(plugin):
    rule(plugin, "cat > got").fire("PostToolUse", cwd="/", tool_response="x" * 1_000_000)
    assert json.loads((plugin.project / "got").read_text())["tool_response"] == "x" * 1_000_000
    assert rule(plugin, "true", BOTH).fire("PostToolUse", tool_response="x" * 1_000_000).context == "passed "


def test_values_stay_inside_their_arguments_and_a_lone_list_spreads(plugin):
    arguments = ["{{ tool_input.a }}", "{{ tool_input.list }}", "x={{ tool_input.list }}"]
    rule(plugin, 'printf "<%s>" "$@"', BOTH, arguments=arguments)
    result = plugin.tool("X", {"a": "$(id); 'b' c", "list": ["1 2", 3]}, event="PostToolUse")
    assert result.context == "passed <$(id); 'b' c><1 2><3><x=1 2, 3>"


@pytest.mark.parametrize("tool_input", [{}, {"list": []}])
def test_a_missing_value_skips_it(plugin, tool_input):
    rule(plugin, "touch ran", arguments=["{{ tool_input.list }}"])
    assert "`run` was skipped" in plugin.tool("X", tool_input, event="PostToolUse").told
    assert not (plugin.project / "ran").exists()


def test_it_runs_once_for_each_path(plugin):
    rule(plugin, 'echo "$1" >> ran', 'if.writes = "*.py"', arguments=["{{ path | name }}"])
    plugin.bash("touch a.py b.txt c.py; echo > a.py", event="PostToolUse")
    assert (plugin.project / "ran").read_text().split() == ["a.py", "c.py"]


@pytest.mark.parametrize("rest", [BOTH, "background = true"])
def test_a_program_that_cannot_start_is_neither_passed_nor_failed(plugin, rest):
    result = plugin.rules(f'[[rule]]\non = "PostToolUse"\nrun = ["no-such-program"]\n{rest}').fire(
        "PostToolUse"
    )
    assert result.context == ""
    assert "`no-such-program` could not start" in result.told


def test_a_timeout_fails_and_ends_every_child(plugin):
    script = """trap '' TERM; sleep 99 & echo $! > pids; setsid sleep 99 & echo $! >> pids
    (setsid sleep 99 >/dev/null 2>&1 & echo $! >> pids); echo $$ >> pids; echo so far; wait"""
    result = rule(plugin, script, f'timeout = "2s"\n{BOTH}').fire("PostToolUse")
    assert result.context == "failed 124 so far\n[timed out after 2 s]"
    pids = (plugin.project / "pids").read_text().split()
    assert len(pids) == 4
    assert wait_until(lambda: not any(map(alive, pids)), 5)


def test_ending_the_hook_ends_its_program(plugin):
    rule(plugin, "echo $$ > pid; sleep 99")
    with subprocess.Popen([plugin.executable, "PostToolUse"], env=plugin.env, stdin=subprocess.PIPE) as hook:
        hook.stdin.write(json.dumps(plugin.payload("PostToolUse")).encode())
        hook.stdin.close()
        assert wait_until(lambda: text_of(plugin.project / "pid"))
        hook.terminate()
    assert wait_until(lambda: not alive(int(text_of(plugin.project / "pid"))), 5)


def test_output_is_bounded_and_keeps_both_ends(plugin):
    context = rule(plugin, "echo first; yes | head -c 50000000; echo last", BOTH).fire("PostToolUse").context
    assert context.startswith("passed first")
    assert context.endswith("last")
    assert len(context) < 300_000


def test_a_child_that_keeps_the_pipe_is_not_awaited(plugin):
    assert (
        rule(plugin, "sleep 5 & echo hi", f'timeout = "4s"\n{BOTH}').fire("PostToolUse").context
        == "passed hi"
    )


@pytest.mark.parametrize("extra", [{}, {"LC_CTYPE": "C"}, {"PYTHONPATH": "/x", "SHIV_ROOT": "/y"}])
def test_the_program_sees_the_users_own_environment(plugin, extra):
    plugin.rules('[[rule]]\non = "PostToolUse"\nrun = ["env"]\ncontext = "{{ output }}"')
    seen = dict(line.split("=", 1) for line in plugin.fire("PostToolUse", env=extra).context.splitlines())
    assert {name: seen[name] for name in seen.keys() - {"PWD", "SHLVL", "_"}} == {**plugin.env, **extra}


def test_no_lock_is_held_while_it_runs(plugin):
    other = '[[rule]]\non = "Stop"\nset.a = 1\ntell = "{{ state.started }}"'
    nested = f"""echo '{{"session_id": "session-1"}}' | '{plugin.executable}' Stop"""
    rule(plugin, nested, f'set.started = "yes"\n{BOTH}\n{other}')
    assert plugin.fire("PostToolUse").context == 'passed {"systemMessage":"yes"}'


def test_background_runs_return_at_once_never_overlap_and_keep_their_order(plugin):
    script = 'echo "start $1" >> log; until [ -e go ]; do sleep 0.02; done; echo "end $1" >> log'
    rule(plugin, script, "background = true", arguments=["{{ command }}"])
    assert all(plugin.bash(name, event="PostToolUse").silent for name in "abc")
    (plugin.project / "go").touch()
    assert wait_until(lambda: text_of(plugin.project / "log").count("end") == 3)
    assert text_of(plugin.project / "log").splitlines() == [
        f"{edge} {n}" for n in "abc" for edge in ("start", "end")
    ]


def test_a_background_run_can_store_its_result(plugin):
    show = '[[rule]]\non = "SessionStart"\ncontext = "<{{ state.result }}>"'
    rule(plugin, "echo 7; false", f'background = true\nfailed.set.result = "{{{{ output }}}}"\n{show}')
    plugin.fire("PostToolUse")
    assert wait_until(lambda: plugin.fire("SessionStart").context == "<7>")


@pytest.mark.parametrize("env", [{}, {"XDG_CACHE_HOME": "/proc/nowhere"}])
def test_delayed_work_outlives_the_plugins_folder(plugin, env):
    plugin.env.update(env)
    plugin.write("bin/job", '#!/bin/sh\ncat "${0%/*}/../note"\n').chmod(0o755)
    plugin.write("note", "still here")
    plugin.rules("""[[rule]]
on = "Stop"
run = ["{{ plugin }}/bin/job"]
background = true
wait = "1s"
passed.log = { file = "done", line = "{{ output | tail 1 }}" }
""")
    assert plugin.fire("Stop").silent
    shutil.rmtree(plugin.root)
    assert wait_until(lambda: text_of(plugin.project / "done") == "still here\n")


@pytest.mark.parametrize("canceller", ["UserPromptSubmit", "SessionEnd", "Stop", "the host's death"])
def test_waiting_work_is_cancelled(plugin, canceller):
    rule(plugin, "touch ran", 'background = true\nwait = ["50s", "1ms"]', on="Stop")
    with subprocess.Popen(["sleep", "60"]) as host:
        plugin.fire("Stop", env={"CLAUDE_PID": str(host.pid)})
        if canceller[0].isupper():
            plugin.fire(canceller)
            assert wait_until(lambda: "(cancelled)" in plugin.run("log").stdout)
        host.kill()
    assert wait_until(lambda: "(cancelled)" in plugin.run("log").stdout)
    assert wait_until(lambda: (plugin.project / "ran").exists() is (canceller == "Stop"))


def test_a_timeout_that_no_action_answers_is_told(plugin):
    assert (
        "timed out"
        in rule(plugin, "sleep 9", 'timeout = "100ms"\npassed.deny = "x"').fire("PostToolUse").told
    )


def test_only_the_authors_tilde_is_expanded(plugin):
    rule(plugin, 'echo "$@"', BOTH, arguments=["~/{{ command }}", "{{ command }}"])
    assert plugin.bash("~/a", event="PostToolUse").context == f"passed {plugin.home}/~/a ~/a"


def test_a_timeout_that_the_conditions_of_failed_leave_out_is_told(plugin):
    rest = 'timeout = "50ms"\nfailed.if.status = 1\nfailed.deny = "x"'
    assert "timed out" in rule(plugin, "sleep 9", rest).fire("PostToolUse").told


def test_once_the_time_is_up_the_other_paths_fail_without_a_start(plugin):
    rest = 'if.path = "*"\ntimeout = "200ms"\nfailed.context = "{{ status }} {{ path | name }} {{ output }}"'
    rule(plugin, "sleep 9", rest, arguments=["{{ path }}"])
    assert plugin.bash("cat a b", event="PostToolUse").context.splitlines() == [
        "124 a [timed out after 0.2 s]",
        "124 b [timed out before it could start]",
    ]


@pytest.mark.parametrize("command", ["x" * (3 << 20), "x\0"], ids=["long", "NUL"])
def test_input_that_no_program_can_take_does_not_get_past_a_guard(plugin, command):
    def result(event):
        rule(plugin, "true", 'failed.deny = "{{ status }}"', event, ["{{ command }}"])
        return plugin.bash(command, event=event)

    before, after = result("PreToolUse"), result("PostToolUse")
    assert (before.decision, before.reason, after.decision) == ("deny", "126", None)
    assert "could not start" in before.told
    assert "could not start" in after.told


@pytest.mark.parametrize("later", ["Stop", "UserPromptSubmit"])
def test_what_a_background_run_tells_is_shown(plugin, later):
    rule(plugin, "exit 3", 'background = true\nfailed.tell = "got {{ status }}"').fire("PostToolUse")
    assert wait_until(lambda: plugin.fire(later).told == "got 3")


def test_a_full_queue_whose_runs_are_gone_heals(plugin):
    rule(plugin, "echo x >> ran", "background = true").fire("PostToolUse")
    assert wait_until(lambda: text_of(plugin.project / "ran") == "x\n")
    (queue,) = (
        path for path in plugin.home.glob(".local/state/hookkit/rules/demo/queues/*") if path.is_dir()
    )
    for number in range(300):
        (queue / f"{number:020}-1").touch()
    assert plugin.fire("PostToolUse").silent
    assert wait_until(lambda: text_of(plugin.project / "ran") == "x\nx\n" and not list(queue.iterdir()))


def test_the_rules_next_match_cancels_its_wait_even_if_it_starts_nothing(plugin):
    rule(plugin, "touch ran", 'background = true\nwait = "50s"\nmax = 1')
    for _ in range(2):
        plugin.fire("PostToolUse")
    assert wait_until(lambda: "(cancelled)" in plugin.run("log").stdout)
