import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from hookkit.hosts.claude.transcript import long_rows, steps
from hookkit.hosts.claude.transcript.summary import Summary
from tests.harness.plugin import DATA
from tests.hosts.claude.transcript.recording import Recording

AT = "2026-05-14 09:12:03"


@pytest.fixture
def show(plugin, log):
    def run(*flags, **options):
        done = plugin.run("transcript", log.path, *flags, **{"env": {"TZ": "UTC"}, **options})
        assert (done.status, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in flags else done.stdout

    return run


def session_in(config, folder, name, age=0):
    log = Recording(config / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(folder)) / f"{name}.jsonl")
    log.prompt(f"I am {name}")
    os.utime(log.path, (1e9 - age, 1e9 - age))


def test_the_form_of_a_step(log, show):
    log.prompt("Fix it")
    log.reply("Done.\n\nTwice.\n")
    assert show() == f"## [1] {AT} — USER\n\nFix it\n\n## [2] {AT} — CLAUDE\n\nDone.\n\nTwice.\n\n"
    assert show(env={"TZ": "JST-9"}).startswith("## [1] 2026-05-14 18:12:03 — USER")


def test_a_recorded_session(log, show):
    shutil.copy(DATA / "payloads" / "transcript.jsonl", log.path)
    agents = log.path.with_suffix("") / "subagents"
    agents.mkdir(parents=True)
    shutil.copy(DATA / "payloads" / "transcript-subagent.jsonl", agents / "agent-a1d2ed3da74c55815.jsonl")
    assert [step["text"] for step in show("--json")] == ["Tidy up app.py", "Edited.", "waiting", "done"]
    printed = show("--tools")
    assert "— TOOL Bash\n\n    command: git push\n\n" in printed
    assert "— DENIED Bash\n\n    PreToolUse:Bash hook error: Do not push.\n\n" in printed
    assert "— USER (subagent a1d2ed3)\n\nSUBTASK list the files\n\n" in printed
    assert '— NOTICE\n\n    Agent "List files" finished\n\n' in printed
    assert "system-reminder" not in printed


def test_prompts_read_as_they_were_typed(log, show):
    log.command("review", "the skill's body", "a.py b.py")
    log.user("<bash-input>ls</bash-input>")
    log.user("<bash-stdout>a.py</bash-stdout>")
    log.user("<local-command-stdout>Compacted</local-command-stdout>")
    log.compact()
    log.attach("queued_command", prompt="and this", origin={"kind": "human"})
    log.prompt("<system-reminder>a</system-reminder>\nReal words\n<system-reminder>b</system-reminder>")
    log.prompt("What is a <system-reminder>x</system-reminder> for?")
    log.prompt([{"type": "image", "source": {"data": "A" * 500_000}}, {"type": "text", "text": "Look"}])
    log.reply("No response requested.", model="<synthetic>")
    assert [step["text"] for step in show("--json")] == [
        "/review a.py b.py",
        "!ls",
        "and this",
        "Real words",
        "What is a <system-reminder>x</system-reminder> for?",
        "[image]\n\nLook",
    ]


def test_failures_are_told_apart(log, show):
    log.call("Bash", {"command": "false"}, "Exit code 1", is_error=True)
    log.api_error("API Error: 529")
    assert [step["role"] for step in show("--tools", "--json")] == ["tool", "failed", "error"]
    assert show() == f"## [1] {AT} — ERROR\n\nAPI Error: 529\n\n"


def test_long_messages_are_cut_unless_raw(log, show):
    text = "```sh\n" + "x" * 3000 + "\n```"
    log.reply(text)
    assert show().endswith("x\n```\n[… cut; --raw prints it all]\n\n")
    assert show().count("x") == 1994
    assert show("--raw").endswith(text + "\n\n")
    assert show("--json")[0]["text"] == text


def test_no_control_sequence_is_printed(log, show, plugin):
    text = "a\x1b[31mb\x1b]0;title\x07c\rd\x9be\x1b\x7f\tf"
    log.call("Ba\x1b[2Jsh", {"com\x07mand": text}, text)
    log.write(json.dumps({"type": "user", "message": {"content": text + "\ud800"}}) + "\n")
    printed = show("--tools", "--raw")
    assert printed.count("abcde\tf") == 3
    assert printed.replace("\n", "").replace("\t", "").isprintable()
    assert plugin.run("transcript", log.path, "--tools", "--json").stdout.replace("\n", "").isprintable()


@pytest.mark.parametrize("size", [10, 400_000])
def test_damaged_and_half_written_lines_are_passed_over(log, show, size):
    half = b'{"type":"user","message":{"content":"' + b"x" * size
    log.prompt("one")
    log.write(b"\xff\xfe\n\n[]\n" + half + b"\n" + b'{"type":"user","a":' + b"[" * size + b"\n")
    log.reply("two")
    log.write(half + b"\\")
    assert [step["text"] for step in show("--json")] == ["one", "two"]


@pytest.mark.parametrize("ascii_only", [False, True])
def test_a_long_text_is_exact_wherever_its_pieces_end(log, monkeypatch, ascii_only):
    text = 'é😀"\\\\\n\\u0041 日x' * 20_000
    log.write(json.dumps({"type": "user", "message": {"content": text}}, ensure_ascii=ascii_only))
    monkeypatch.setattr(long_rows, "_PIECE", 997)
    assert ["".join(step.text()) for step in steps.read(str(log.path))] == [text]


@pytest.mark.parametrize("flags", [(), ("--tools", "--raw"), ("--tools", "--json")])
def test_lines_of_many_megabytes_take_little_memory(log, plugin, tmp_path, flags):
    text = "😀 a line\n" * 700_000
    log.prompt(text)
    log.call("Write", {"content": text}, text, toolUseResult={"patch": [{"lines": ["+a"] * 200_000}]})
    log.reply("the end")
    measure = (
        "import resource,subprocess,sys;subprocess.run(sys.argv[2:],stdout=open(sys.argv[1],'w'),check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    plugin.run("--version")  # The first run compiles the bundle.
    command = [sys.executable, "-c", measure, tmp_path / "out", plugin.executable, "transcript", log.path]
    peak = int(subprocess.check_output([*command, *flags], env=plugin.env))
    assert peak / (1 << 20 if sys.platform == "darwin" else 1 << 10) < 30
    printed = (tmp_path / "out").read_text()
    assert printed.count("a line") == (2_100_000 if flags else 222)
    assert "the end" in printed[-20:]


def test_the_default_is_this_projects_latest(plugin):
    config = plugin.home / "other [config]"
    session_in(config, plugin.project, "old", age=9)
    session_in(config, plugin.project, "new", age=5)
    session_in(config, plugin.home, "elsewhere")
    for folder in (".git", "src"):
        (plugin.project / folder).mkdir()
    for cwd in (plugin.project, plugin.project / "src"):
        assert "I am new" in plugin.run("transcript", env={"CLAUDE_CONFIG_DIR": str(config)}, cwd=cwd).stdout


@pytest.mark.parametrize("as_the_host_had_it", ["cafe\u0301", "caf\xe9"])
def test_the_project_is_found_by_either_spelling_of_an_accent(plugin, as_the_host_had_it):
    (folder := plugin.project / "cafe\u0301").mkdir()
    session_in(plugin.home / ".claude", plugin.project / as_the_host_had_it, "here")
    assert "I am here" in plugin.run("transcript", cwd=folder).stdout


def test_a_session_is_found_by_the_start_of_its_id_and_through_a_link(plugin):
    for name in ("ab12", "ab34"):
        session_in(plugin.home / ".claude", "/elsewhere", name)
    (plugin.home / "claude-transcript").symlink_to(plugin.executable)
    assert "I am ab34" in plugin.run("ab3", executable=plugin.home / "claude-transcript").stdout
    assert "`ab` starts 2 session ids: ab12, ab34" in plugin.run("transcript", "ab").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "has no session that was started in"),
        (("*",), "neither a file nor a session"),
        ((".",), "is not a regular file"),
        ((DATA / "statusline.json",), "holds no messages"),
    ],
)
def test_errors_name_the_cause(plugin, arguments, cause):
    session_in(plugin.home / ".claude", "/elsewhere", "ab12")
    done = plugin.run("transcript", *arguments)
    assert (done.status, done.stdout) == (1, "")
    assert cause in done.stderr


def test_summary_counts_each_reply_once_from_an_offset(log):
    log.reply("before the resume", tokens=9999)
    start = log.path.stat().st_size
    log.call("Bash", {}, "ok")
    log.api_error("API Error: 529")
    failed = Summary(str(log.path), start)
    assert (failed.answer, failed.error) == ("", "API Error: 529")
    log.reply("One.", id="m", tokens=5, usage={"output_tokens": 1})
    log.reply("Two.", id="m", tokens=5, usage={"output_tokens": 7})
    found = Summary(str(log.path), start)
    assert (found.answer, found.error, found.turns) == ("One.\n\nTwo.", "", 2)
    assert (found.usage["input_tokens"], found.usage["output_tokens"]) == (1005, 7)
