"""What only Windows can show, through the bundle."""

import contextlib
import ctypes
import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.host import wait_until
from tests.harness.plugin import PYTHON, WINDOWS, Result

pytestmark = pytest.mark.skipif(not WINDOWS, reason="it needs Windows")

PATHS = """[[rule]]
on = "PreToolUse"
if.path = [".env", "~/.ssh", "{{ project }}/long folder name"]
deny = "no"
"""
SHOW = "import json, sys; print(json.dumps(sys.argv[1:]))"
OLD_HOOK = """import json, sys
status = int(json.load(sys.stdin)["tool_input"]["command"])
if status != 1:
    print(json.dumps({"decision": "block", "reason": "out é✓"}, ensure_ascii=False, indent=1))
print("err é✓\\nmore", file=sys.stderr)
sys.exit(status)
"""


def rule(event, *lines):
    return "\n".join(["[[rule]]", f'on = "{event}"', *lines, ""])


def appears(path, text=""):
    deadline = time.monotonic() + 60
    while not (path.exists() and text in path.read_text("utf-8")) and time.monotonic() < deadline:
        time.sleep(0.1)
    return path.read_text("utf-8")


def test_no_spelling_gets_past_a_path_rule(plugin):
    plugin.rules(PATHS)
    (plugin.project / "long folder name").mkdir()
    short = ctypes.create_unicode_buffer(500)
    ctypes.windll.kernel32.GetShortPathNameW(str(plugin.project / "long folder name"), short, 500)
    key = str(plugin.home / ".ssh/key")
    spellings = [key, key.upper(), key[2:], rf"\\?\{key}", rf"\\localhost\{key[0]}${key[2:]}", r"~\.ssh\key"]
    spellings += [".ENV", ".env. ", ".env::$DATA", r"a\..\.env", rf"{short.value}\a", r"D:\other\.env"]
    assert [path for path in spellings if plugin.tool("Read", {"file_path": path}).decision != "deny"] == []
    in_bash = [f"cat '{key}'", f"cat /{key[0]}{key[2:]}".replace("\\", "/"), "cd ~ && cat .ssh/key"]
    assert [line for line in in_bash if plugin.bash(line).decision != "deny"] == []
    assert plugin.tool("Read", {"file_path": str(plugin.project / "env")}).silent


def test_a_program_in_a_bash_line_matches_however_either_is_spelt(plugin):
    plugin.rules(
        rule("PreToolUse", 'if.command = ["Rscript", "MSBuild.exe", "Py*"]', 'deny = "no"')
        + rule("PreToolUse", 'if.command = "tool show"', "allow = true")
    )
    denied = ["Rscript a", "rscript a", "RSCRIPT.EXE a", r"'C:\R\Rscript' a", "msbuild", "PyTest"]
    assert [line for line in denied if plugin.bash(line).decision != "deny"] == []
    shows = ["Tool show", r"'C:\other\Tool' show", r"'C:\other\tool.exe' show"]
    assert [plugin.bash(line).decision for line in shows] == ["allow", None, None]


def test_the_temporary_folder_is_scratch(plugin):
    plugin.env["TEMP"] = str(plugin.home / "Temp")
    plugin.rules(rule("PreToolUse", 'if.writes = "/"', "unless.scratch = true", 'deny = "no"'))
    decisions = [plugin.tool("Write", {"file_path": path}).decision for path in (r"~\Temp\a", r"~\a")]
    assert decisions == [None, "deny"]


def test_a_junction_is_followed(plugin):
    (plugin.home / ".ssh").mkdir()
    try:
        __import__("_winapi").CreateJunction(str(plugin.home / ".ssh"), str(plugin.project / "door"))
        os.readlink(plugin.project / "door")
    except OSError:
        pytest.skip("it needs junctions, which Wine lacks")
    assert plugin.rules(PATHS).tool("Read", {"file_path": r"door\key"}).decision == "deny"


def test_a_server_that_is_not_in_use_is_not_looked_at(monkeypatch):
    from hookkit.system.windows import calls

    with pytest.raises(FileNotFoundError):
        calls.on_disk(r"\\files.invalid\share\a")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", r"\\FILES.invalid\share\project")
    assert calls.on_disk("/UNC/files.invalid/share/a") == r"\\files.invalid\share\a"


@pytest.mark.parametrize("program", ["show.py", "show", "show-batch"])
def test_arguments_reach_a_script_as_text(plugin, program):
    plugin.write("show.py", SHOW)
    plugin.write("show", f"#!/usr/bin/env python3\n{SHOW}")
    plugin.write("show-batch.cmd", f'@"{PYTHON}" "%~dp0show.py" %*\r\n')
    run = f'run = ["{{{{ plugin }}}}/{program}", "{{{{ tool_input.words }}}}"]'
    plugin.rules(rule("PostToolUse", run, 'context = "{{ output }}"'))
    words = ["a b", "é✓", "x&echo>made", "a\\", "*", "", '" & echo>made "']
    assert json.loads(plugin.tool("Bash", {"words": words}, "PostToolUse").context) == words
    assert not (plugin.project / "made").exists()


def test_a_timeout_ends_the_children_too(plugin):
    child = "import time; file = open('held', 'w'); time.sleep(100)"
    plugin.write("parent.py", f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {child!r}])")
    lines, held = ['run = ["{{ plugin }}/parent.py"]', 'context = "{{ status }}"'], plugin.project / "held"
    for seconds in (2, 10, 40):  # Until the child has had the time to start.
        plugin.rules(rule("PostToolUse", *lines, f"timeout = {seconds}"))
        assert plugin.fire("PostToolUse").context == "124"
        if held.exists():
            break

    def is_let_go():
        with contextlib.suppress(PermissionError):  # Windows refuses while the child lives.
            held.unlink()
            return True

    assert wait_until(is_let_go, 30)


def test_a_relayed_script_has_its_stderr_kept_apart(plugin):
    plugin.write("old.py", OLD_HOOK)
    plugin.rules(rule("PreToolUse", 'run = ["{{ plugin }}/old.py"]', "relay = true"))
    answered, refused, failed = (plugin.bash(status) for status in "021")
    assert (answered.decision, answered.reason) == ("deny", "out é✓")
    assert (refused.decision, refused.reason) == ("deny", "err é✓\nmore")
    assert failed.decision is None and "status 1: err é✓" in failed.told
    assert not list(plugin.home.rglob("stderr-*"))


def test_background_runs_keep_their_order_and_what_they_matched(plugin):
    plugin.write("show.py", SHOW)
    lines = ["if.command = 'touch'", r"if.'tool_input.command' = { regex = '(\d+)' }", "background = true"]
    lines += ['run = ["{{ plugin }}/show.py", "{{ match.1 }}"]']
    lines += ['passed.log = { file = "seen", line = "{{ output }} {{ match.1 }} {{ path | name }}" }']
    plugin.rules(rule("PostToolUse", *lines))
    for number in range(3):
        assert plugin.tool("Bash", {"command": f"touch f{number}"}, "PostToolUse").silent
    assert appears(plugin.project / "seen", "f2").splitlines() == [f'["{n}"] {n} f{n}' for n in range(3)]


def test_delayed_work_outlives_the_plugins_folder(plugin):
    plugin.write("job.py", "print('still here')")
    lines = ['run = ["{{ plugin }}/job.py"]', "background = true", 'wait = "4s"']
    plugin.rules(rule("Stop", *lines, 'passed.log = { file = "done", line = "{{ output }}" }'))
    assert plugin.fire("Stop").silent
    shutil.rmtree(plugin.root)
    assert appears(plugin.project / "done", "here") == "still here\n"


def test_the_hosts_death_cancels_what_is_waiting(plugin):
    plugin.rules(rule("Stop", 'run = ["python", "-V"]', "background = true", 'wait = "500s"'))
    with subprocess.Popen([PYTHON, "-c", "input()"], stdin=subprocess.PIPE) as host:
        assert plugin.fire("Stop", env={"CLAUDE_PID": str(host.pid)}).silent
        host.kill()
    assert "(cancelled)" in appears(next(plugin.home.rglob("journal.jsonl")), "(cancelled)")


def test_a_runaway_regex_is_cut_off(plugin):
    plugin.rules(rule("PreToolUse", "if.'tool_input.command' = { regex = '^(a+)+$' }", 'deny = "no"'))
    assert "it took more than 2 s" in plugin.bash("a" * 60 + "!").stdout


def test_a_slow_run_at_the_end_outlives_the_hook(plugin):
    plugin.write("slow.py", "import os, time\nwhile not os.path.exists('go'): time.sleep(0.1)")
    plugin.rules(
        rule("SessionEnd", 'run = ["{{ plugin }}/slow.py"]', 'passed.log = { file = "end", line = "é" }')
    )
    assert plugin.fire("SessionEnd").silent
    (plugin.project / "go").touch()
    assert appears(plugin.project / "end", "é") == "é\n"


def test_parallel_calls_lose_no_count_and_no_line(plugin):
    plugin.rules(rule("PostToolUse", "max = 99", 'log = { file = "counts", line = "{{ count }}" }'))
    with ThreadPoolExecutor(8) as pool:
        assert [result for result in pool.map(plugin.fire, ["PostToolUse"] * 16) if not result.silent] == []
    assert sorted(map(int, (plugin.project / "counts").read_text().split())) == list(range(1, 17))


def test_notify_goes_to_powershell_as_text(plugin):
    plugin.write("bin/powershell.exe.cmd", f'@"{PYTHON}" "%~dp0note.py"\r\n')
    plugin.write(
        "bin/note.py", "import os; open('note', 'w', encoding='utf-8').write(os.environ['HOOKKIT_TEXT'])"
    )
    plugin.env["PATH"] = str(plugin.root / "bin")
    assert plugin.rules(rule("Stop", 'notify = "done é $(1)"')).fire("Stop").silent
    assert appears(plugin.project / "note", ")") == "done é $(1)"


def test_what_needs_tmux_says_so(plugin):
    assert "Windows does not have" in plugin.rules(rule("Stop", 'type = "go"')).fire("Stop").told
    assert "Windows does not have" in plugin.run("auto", "go").stderr


def in_powershell(plugin, line, stdin):
    done = subprocess.run(
        [shutil.which("pwsh") or "powershell", "-NoProfile", "-NonInteractive", "-Command", line],
        input=json.dumps(stdin, ensure_ascii=False).encode(),
        env={**os.environ, **plugin.env, "CLAUDE_PLUGIN_ROOT": str(plugin.root)},
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace")


def wired(file):
    return json.loads(file.read_text("utf-8"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


GUARD = rule("PreToolUse", 'if.command = "git push"', 'deny = "no {{ tool_input.description }}"')
PUSH = {"command": "git push", "description": "é✓"}


def test_the_launcher_passes_over_a_stub_and_blocks_without_a_python(plugin, tmp_path):
    assert plugin.rules(GUARD).run("sync").status == 0
    line, payload = wired(plugin.root / "hooks/hooks.json"), plugin.payload("PreToolUse", tool_input=PUSH)
    (tmp_path / "stub").mkdir()
    shutil.copy(os.environ["SYSTEMROOT"] + r"\System32\reg.exe", tmp_path / "stub/python.exe")  # It fails.
    plugin.env.update(XDG_CACHE_HOME=str(tmp_path / "caché"), PATH=str(tmp_path / "stub"))
    status, _, said = in_powershell(plugin, line, payload)
    assert (status, said.strip()) == (2, "hookkit: needs Python 3.9 or later, and found none on PATH")
    for path in (f"{tmp_path / 'stub'};{os.path.dirname(PYTHON)}", str(tmp_path)):  # Then it is remembered.
        plugin.env["PATH"] = path
        status, reply, _ = in_powershell(plugin, line, payload)
        assert status == 0 and Result(status, reply, "").reason.startswith("no é✓")


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_each_scope_is_wired_for_powershell(plugin, bundle, scope):
    (plugin.project / ".git").mkdir()
    settings = (plugin.home if scope == "user" else plugin.project) / ".claude"
    folder = settings / ("hookkit.local" if scope == "local" else "hookkit")
    assert plugin.run("init", "--scope", scope, executable=bundle).status == 0
    (folder / "rules.toml").write_text(GUARD)
    assert plugin.run("sync", folder, executable=bundle).status == 0
    line = wired(settings / ("settings.local.json" if scope == "local" else "settings.json"))
    assert '"deny"' in in_powershell(plugin, line, plugin.payload("PreToolUse", tool_input=PUSH))[1]


def test_the_status_line_is_drawn_below_ones_own(plugin):
    settings = plugin.home / ".claude/settings.json"
    settings.parent.mkdir()
    before = {"statusLine": {"type": "command", "command": """python -c "print('my', 'own')" """}}
    settings.write_text(json.dumps(before))
    assert plugin.run("statusline", "--install").status == 0
    line = json.loads(settings.read_text())["statusLine"]["command"]
    drawn = in_powershell(plugin, line, {})[1]
    assert drawn.startswith("my own\n") and "ctx –" in drawn
    assert plugin.run("statusline", "--uninstall").status == 0
    assert json.loads(settings.read_text()) == before


def test_a_usage_approves_no_look_at_another_machines_share(plugin):
    plugin.rules('include = ["hookkit:read-only/files"]')
    assert plugin.bash("ls src").decision == "allow"
    for line in ("ls //host/share", r"ls '\\host\share'", "wc < //host/share/a"):
        assert plugin.bash(line).decision is None, line
