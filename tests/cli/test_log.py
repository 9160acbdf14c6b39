import json
import subprocess

from tests.harness.plugin import DATA, starting

RULES = """[[rule]]
id = "push"
on = "PreToolUse"
if.command = "git push"
deny = "no {{ command }}"
[[rule]]
id = "lint"
on = "PostToolUse"
run = ["{{ command }}"]
"""


def journal(plugin):
    return plugin.home / ".local/state/hookkit/rules/demo/journal.jsonl"


def entries(plugin, *options):
    return [json.loads(line) for line in plugin.run("log", "--json", *options).stdout.splitlines()]


def test_firings_and_errors_are_kept_without_payload_text(plugin):
    plugin.rules(RULES).bash("git push SECRET")
    plugin.bash("ls SECRET")
    plugin.bash("SECRET", event="PostToolUse")
    assert [(entry["rule"], entry.get("actions"), "error" in entry) for entry in entries(plugin)] == [
        ("push", ["deny"], False),
        ("lint", ["run"], False),
        ("lint", None, True),
    ]
    assert "PreToolUse Bash  push  deny" in plugin.run("log").stdout
    assert not any("SECRET" in path.read_text() for path in plugin.home.rglob("*") if path.is_file())


def test_entries_of_all_plugins_name_their_plugin(plugin):
    plugin.rules(RULES).bash("git push")
    assert plugin.run("log", "--all").stdout.endswith("PreToolUse Bash  [demo]  push  deny\n")


def test_recorded_payloads_can_be_replayed(plugin):
    plugin.rules(RULES).bash("git pull", env={"HOOKKIT_RECORD": "1"})
    (entry,) = entries(plugin)
    assert plugin.run("explain", entry["payload"], "--json").reply["commands"][0]["text"] == "git pull"


def test_version_1_opens_whole_and_a_cut_line_is_passed_over(plugin):
    plugin.rules(RULES).bash("git push")
    journal(plugin).write_bytes(b'{"version":1,"ti\n' + (DATA / "journal-1.jsonl").read_bytes())
    assert [line[30:] for line in plugin.run("log").stdout.splitlines()] == [
        "PreToolUse Bash  push  deny",
        "Stop  leave  later: exit",
        "Stop  lint  error: `ruff` could not start",
    ]


def test_it_is_bounded_and_followed_across_rotation(plugin):
    plugin.rules(RULES).bash("git push")
    line = journal(plugin).read_bytes()
    command = [*starting(plugin.executable), "log", "-f", "--json", "-n", "1"]
    journal(plugin).write_bytes(line * ((1 << 20) // len(line)))
    with subprocess.Popen(command, env=plugin.env, stdout=subprocess.PIPE) as follower:
        try:
            follower.stdout.readline()
            for session in ("before", "after"):
                plugin.bash("git push", session_id=session * 10)
            followed = [json.loads(follower.stdout.readline())["session"] for _ in range(2)]
        finally:
            follower.kill()
    assert followed == ["before" * 10, "after" * 10]
    assert journal(plugin).stat().st_size < 1000
    assert [entry["session"] for entry in entries(plugin, "-n", "2")] == followed
