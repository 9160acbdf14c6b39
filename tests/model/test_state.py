import json
import os
import random
import subprocess
import time

import pytest

from tests.harness.plugin import DATA, Plugin

COUNT = '[[rule]]\nid = "n"\non = "PreToolUse"\ncontext = "{{ count }}"\n'


def sessions(plugin):
    return plugin.home / ".local/state/hookkit/rules/demo/sessions"


def test_state_is_private_and_carries_its_version(plugin):
    plugin.rules(COUNT).bash("ls")
    assert json.loads((sessions(plugin) / "session-1.json").read_text())["version"] == 1
    assert [
        path for path in (plugin.home / ".local/state/hookkit").rglob("*") if path.stat().st_mode & 0o077
    ] == []


def test_version_1_opens_whole(plugin):
    plugin.rules(COUNT + '[[rule]]\non = "PreToolUse"\ntell = "{{ state.files }} {{ state.untested }}"')
    sessions(plugin).mkdir(parents=True)
    (sessions(plugin) / "session-1.json").write_bytes((DATA / "state-1.json").read_bytes())
    result = plugin.bash("ls")
    assert (result.context, result.told) == ("42", "a.py, é.py true\nkept for later")


def test_a_newer_version_is_left_alone(plugin):
    plugin.rules(COUNT).bash("ls")
    stored = sessions(plugin) / "session-1.json"
    stored.write_text('{"version": 99}')
    assert "newer hookkit" in plugin.bash("ls").told
    assert stored.read_text() == '{"version": 99}'


@pytest.mark.parametrize("damage", ['{"vers', "[]", '{"version": 1, "counts": 5}'])
def test_a_damaged_file_is_set_aside(plugin, damage):
    plugin.rules(COUNT).bash("ls")
    (sessions(plugin) / "session-1.json").write_text(damage)
    assert "damaged" in plugin.bash("ls").told
    assert (sessions(plugin) / "session-1.json.damaged").read_text() == damage
    assert plugin.bash("ls").context == "2"


def test_plugins_are_kept_apart_and_a_moved_one_is_the_same(plugin, bundle, cache):
    plugin.rules(COUNT).bash("ls")
    other = Plugin(plugin.root.parent, bundle, cache, name="other").rules(COUNT)
    assert other.bash("ls").context == "1"
    plugin.executable = plugin.root.rename(plugin.root.with_name("moved")) / "hooks/hookkit"
    assert plugin.bash("ls").context == "2"


def test_odd_session_ids_neither_escape_nor_share(plugin):
    plugin.rules(COUNT)
    odd = ["../../x", "/etc/x", "a/b", "a_b", "A", "a", ".", "..", "x" * 5000, "\0", "é", "\ud83d"]
    assert [plugin.bash("ls", session_id=one).context for one in odd] == ["1"] * len(odd)
    assert [plugin.bash("ls", session_id=one).context for one in odd] == ["2"] * len(odd)
    assert len(list(sessions(plugin).glob("*.json"))) == len(odd)
    assert [plugin.bash("ls", session_id=one).context for one in ("", "", None, None, 5)] == ["1"] * 5


def test_without_a_session_id_a_stop_loop_still_ends(plugin):
    plugin.rules('[[rule]]\non = "Stop"\ndeny = "again"')
    assert plugin.fire("Stop", session_id=None).decision == "block"
    assert plugin.fire("Stop", session_id=None, stop_hook_active=True).decision is None


def test_old_sessions_are_cleaned_up(plugin):
    plugin.rules(COUNT)
    for name in ("old", "recent"):
        plugin.bash("ls", session_id=name)
    for path in sessions(plugin).glob("old.*"):
        os.utime(path, (0, time.time() - 31 * 86400))
    plugin.bash("ls", session_id="new")
    assert {path.stem for path in sessions(plugin).iterdir()} == {"recent", "new"}


def test_state_is_whole_after_a_kill_at_any_moment(plugin):
    plugin.rules(COUNT + 'add.big = "{{ command }}"\n')
    payload = plugin.project / "payload"
    payload.write_text(json.dumps(plugin.payload("PreToolUse", tool_input={"command": "x" * 300_000})))
    plugin.bash("ls")
    chance, last = random.Random(1), 1
    for _ in range(40):
        with payload.open() as stdin:
            hook = subprocess.Popen(
                [plugin.executable, "PreToolUse"], env=plugin.env, stdin=stdin, stdout=subprocess.DEVNULL
            )
        time.sleep(chance.uniform(0.004, 0.03))
        hook.kill()
        hook.wait()
        result = plugin.bash("ls")
        assert result.told == ""
        assert int(result.context) in (last + 1, last + 2)
        last = int(result.context)


def test_a_home_that_cannot_be_written_keeps_state_elsewhere(plugin, tmp_path):
    plugin.rules(COUNT)
    env = {"HOME": "/proc/nowhere", "XDG_CACHE_HOME": None, "TMPDIR": str(tmp_path)}
    assert [plugin.bash("ls", env=env).context for _ in range(2)] == ["1", "2"]


def test_on_a_full_disk_a_guard_holds_and_a_loop_ends(plugin):
    plugin.rules('[[rule]]\non = ["PreToolUse", "Stop"]\ndeny = "no"\nmax = 9')

    resource = pytest.importorskip("resource", reason="it needs a limit on the size of files")

    def full(event, **fields):
        done = subprocess.run(
            [plugin.executable, event],
            input=json.dumps(plugin.payload(event, **fields)).encode(),
            env=plugin.env,
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        )
        return json.loads(done.stdout)

    assert full("PreToolUse")["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert full("Stop")["decision"] == "block"
    assert "decision" not in full("Stop", stop_hook_active=True)
    assert (plugin.bash("ls").decision, plugin.bash("ls").told) == ("deny", "")
    plugin.rules('[[rule]]\non = "PreToolUse"\nset.a = 1\nrun = ["false"]\nfailed.deny = "checked"')
    assert full("PreToolUse")["hookSpecificOutput"]["permissionDecisionReason"].startswith("checked")
