"""`hookkit auto` with a stand-in for the host."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

from hookkit.apps.auto import prompt
from hookkit.apps.auto.arguments import Invocation
from hookkit.errors import HookkitError
from tests.apps.auto.driver import Driver
from tests.harness.plugin import search_path

# It notes how it was started, then runs $STUB. `event` reports as the job's plugin would.
STUB = f"""#!{sys.executable} -IS
import json, os, signal, subprocess, sys, time, tty
if sys.argv[1:] == ["--version"]:
    sys.exit(print("2.1.358 (Claude Code)"))
def event(name, **facts):
    with open(os.environ["HOOKKIT_AUTO_EVENTS"], "a") as file:
        print(json.dumps(dict(dict(event=name, host=os.getpid()), **facts)), file=file)
def ready():
    open(os.environ["HOME"] + "/ready", "w").write(str(os.getpid()))
    time.sleep(600)
seen = dict(argv=sys.argv[1:], env=dict(os.environ), stdin=sys.stdin.read(), cwd=os.getcwd())
open(os.environ["HOME"] + "/seen", "w").write(json.dumps(seen))
exec(os.environ.get("STUB", "event('Stop')"))
"""
TAKES_OVER = "tty.setraw(1); os.write(1, b'\\x1b[?1049h\\x1b[?25l'); event('UserPromptSubmit'); ready()"


@pytest.fixture
def auto(bundle, cache, need):
    need(shutil.which("tmux"), "tmux")
    with tempfile.TemporaryDirectory(prefix="hk", dir="/tmp") as scratch:
        root = Path(scratch).resolve()
        for name in ("project", "tmp"):
            (root / name).mkdir()
        (root / "stub").write_text(STUB)
        (root / "stub").chmod(0o755)
        env = {
            "PATH": f"{search_path()}:{os.path.dirname(shutil.which('tmux'))}",
            "HOME": str(root),
            "TMPDIR": str(root / "tmp"),
            "XDG_CACHE_HOME": str(cache),
            "LANG": "C.UTF-8",
        }
        driver = Driver(root, env, bundle, root / "stub")
        yield driver
        driver.close()


def seen(auto):
    return json.loads(auto.text("seen"))


def test_arguments_and_environment_reach_the_host(auto):
    (auto.root / ".tmux.conf").write_text("set -g destroy-unattached on\nrun 'touch ~/configured'")
    folder = auto.project / "Jo's #{host} é"
    folder.mkdir()
    env = {"LARGE": "x" * 50000, "odd.name": "a\nb;", "SHELL": "/no/such", "PWD": "/elsewhere"}
    given = ["--append-system-prompt", "#{pane_id} $x;" * 3000, "--tools", "", "--plugin-dir", "a b"]
    assert auto.run(*given, "Go", env=env, cwd=folder).returncode == 0
    found = seen(auto)
    _, _, flag, session, debug, _, *rest = found["argv"]
    assert (flag, uuid.UUID(session).version, debug, rest) == ("--session-id", 4, "--debug-file", given)
    assert (found["stdin"], found["cwd"]) == ("Go", str(folder))
    changed = {name for name, _ in found["env"].items() ^ {**auto.env, **env}.items()}
    # The bundle's launcher is a shell script, and shells keep PWD and the like for themselves.
    shells = {"PWD", "OLDPWD", "SHLVL", "_", "odd.name", "__CF_USER_TEXT_ENCODING"}
    assert changed - shells == {"HOOKKIT_AUTO_EVENTS", "TERM", "TMUX", "TMUX_PANE"}
    assert not (auto.root / "configured").exists()


def test_secrets_stay_private_and_children_end(auto):
    stubborn = "signal.signal(15, signal.SIG_IGN); subprocess.Popen(['sleep', '600'], start_new_session=True)"
    job = auto.start(stdin=subprocess.PIPE, env={"TOKEN": "hunter2", "STUB": f"{stubborn}; ready()"})
    job.stdin.write(b"my hunter3")
    job.stdin.close()
    job.stdin = None
    auto.until(lambda: auto.text("ready"))
    (folder,) = auto.folders()
    assert folder.stat().st_mode & 0o777 == 0o700
    assert not any(b"hunter2" in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert not any("hunter" in line for line in auto.processes())
    job.terminate()
    assert auto.finish(job).returncode == 143
    auto.assert_nothing_left()


def test_the_children_of_a_killed_host_end(auto):
    child = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
    done = auto.run("Go", env={"STUB": f"{child}; time.sleep(5); os.kill(os.getpid(), 9)"})
    assert "was killed" in done.stderr
    auto.assert_nothing_left()


@pytest.mark.parametrize("name", ["t" * 120, "two\nlines", "caf\udce9"], ids=["long", "lines", "latin-1"])
def test_a_temporary_folder_that_cannot_be_used(auto, name):
    with contextlib.suppress(OSError):  # macOS takes only UTF-8 names.
        (auto.root / name).mkdir()
    assert auto.run("Go", env={"TMPDIR": str(auto.root / name)}).returncode == 0
    assert seen(auto)["argv"][1].startswith("/tmp/hookkit-auto-")


def test_process_substitution(auto):
    stub = "event('Stop'); assert open(sys.argv[-1]).read() == '{}\\n'"
    line = "hookkit auto --settings <(echo {}) Go"
    assert auto.finish(auto.spawn(["bash", "-c", line], env={"STUB": stub})).returncode == 0


@pytest.mark.parametrize("opener", [os.pipe, lambda: os.openpty()[::-1]], ids=["pipe", "terminal"])
def test_a_stdin_that_never_closes(auto, opener):
    reading, writing = opener()
    done = auto.finish(auto.start("Go", stdin=reading))
    os.close(reading)
    os.close(writing)
    assert (done.returncode, seen(auto)["stdin"]) == (0, "Go")
    assert ("stdin stayed silent" in done.stderr) == (opener is os.pipe)


def test_half_a_prompt_is_not_run(monkeypatch):
    arrivals = iter([True, False])
    monkeypatch.setattr(prompt.pipes, "is_ready", lambda *_: next(arrivals))
    monkeypatch.setattr(os, "isatty", lambda _: False)
    monkeypatch.setattr(os, "read", lambda *_: b"Delete everything")
    with pytest.raises(HookkitError, match="stdin is still open"):
        prompt.read(Invocation([]))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hookkit auto --model opus", "there is no prompt"),
        ("yes | hookkit auto", "limit of 10 MiB"),
        ("hookkit auto --timeout soon Go", "`soon` is not a length of time"),
        ("hookkit auto --output-format stream-json Go", "invalid choice: 'stream-json'"),
        ("hookkit auto --rules none.toml Go", "there is no file or folder"),
        ("printf '[[rule]]\\non = \"Stpo\"\\nexit = true' >r; hookkit auto --rules r Go", "\nr:2: "),
        ("hookkit auto --log . Go", "Is a directory"),
        ("rm ~/.local/bin/claude; PATH=~/.local/bin:~/tools hookkit auto Go", "`claude` is not on PATH"),
        ("rm ~/tools/tmux; PATH=~/.local/bin:~/tools hookkit auto Go", "`tmux` is not on PATH"),
    ],
)
def test_what_cannot_start(auto, line, cause):
    (auto.root / "tools").mkdir()
    for name in ("python3", "tmux"):
        (auto.root / "tools" / name).symlink_to(shutil.which(name, path=auto.env["PATH"]))
    done = auto.finish(auto.spawn(["sh", "-c", line]))
    assert cause in done.stderr
    assert (done.returncode, done.stdout, auto.text("seen"), auto.folders()) == (4, "", "", [])


@pytest.mark.parametrize(
    ("stub", "status", "cause"),
    [
        ("sys.exit('\\x1b[31mbad key')", 4, "status 1 before it took the prompt; it says:\n  bad key"),
        ("print('on screen'); sys.exit(2)", 4, "status 2 before it took the prompt; it says:\n  on screen"),
        ("event('UserPromptSubmit')", 1, "status 0 before the job was done"),
        ("event('UserPromptSubmit'); os.kill(os.getpid(), 9)", 1, "was killed before the job was done"),
        ("event('due', by=1, reasons=['no']); event('dropped', by=1); event('Stop')", 0, ""),
        ("event('due', by=1, reasons=['no']); event('typed', by=2); event('dropped', by=1)", 1, "no"),
        ("event('Stop'); event('typed', host=1, reasons=['of a nested session'])", 0, ""),
        ("event('Stop'); event('stuck', error='no box'); ready()", 0, ""),
    ],
)
def test_endings(auto, stub, status, cause):
    done = auto.run("--output-format", "json", "Go", env={"STUB": stub})
    result = json.loads(done.stdout)
    assert (done.returncode, result["is_error"]) == (status, bool(status))
    assert result["result"].endswith(cause)
    assert done.stderr.endswith(cause + "\n")
    auto.assert_nothing_left()


def test_a_log_that_fills_up(auto, need):
    need(os.path.exists("/dev/full"), "/dev/full")
    done = auto.run("--log", "/dev/full", "Go")
    assert (done.returncode, "cannot write to /dev/full: No space left" in done.stderr) == (1, True)


def test_a_job_may_delete_its_folder(auto):
    stub = "os.rmdir(os.getcwd()); event('Stop')"
    assert auto.run("--log", "../log", "Go", env={"STUB": stub}).returncode == 0
    assert auto.text("log") == f"# Session (none) in {auto.project}\n\n"


@pytest.mark.parametrize("victim", ["host", "auto"])
def test_the_pane_is_restored_after_kill_9(auto, victim):
    auto.env["STUB"] = TAKES_OVER
    auto.in_pane("sh -c 'echo $$ >~/pid; exec hookkit auto Go'; until [ -e ~/go ]; do sleep 0.1; done")
    auto.until(lambda: auto.text("ready"))
    assert seen(auto)["env"]["TMUX"].startswith(f"{auto.root}/x.sock,")
    os.kill(int(auto.text("ready" if victim == "host" else "pid")), signal.SIGKILL)
    auto.until(lambda: not auto.folders())
    (auto.root / "go").touch()
    auto.pane_status()
    assert auto.text("before") == auto.text("after")
    assert auto.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"
    auto.assert_nothing_left()


def test_closing_the_pane_still_writes_the_log(auto):
    auto.env["STUB"] = TAKES_OVER
    auto.in_pane("hookkit auto --log ~/log Go")
    auto.until(lambda: auto.text("ready"))
    auto.tmux("kill-server")
    auto.until(lambda: "Exit status 129: ended by SIGHUP" in auto.text("log"))
    auto.assert_nothing_left()


@pytest.mark.parametrize("line", ["hookkit auto --private Go", "set -m; hookkit auto Go & wait $!"])
def test_the_pane_is_left_alone(auto, line):
    auto.in_pane(line)
    assert auto.pane_status() == 0
    assert "/hookkit-auto-" in seen(auto)["env"]["TMUX"]
    assert "to watch: tmux -S" in auto.screen()


def test_a_hook_fails_the_job_unless_it_was_run_by_hand(auto):
    stub = (
        "event('UserPromptSubmit', transcript='/t/ours.jsonl'); event('failed', session='b', text='X'); "
        "event('failed', session='ours', text='No guard'); ready()"
    )
    done = auto.run("Go", env={"STUB": stub})
    assert (done.returncode, done.stderr.splitlines()[1:]) == (1, ["hookkit: No guard"])
    auto.assert_nothing_left()
