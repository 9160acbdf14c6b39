import json
import shutil
import sys

import pytest

from hookkit.effects import notify as notifier
from hookkit.errors import HookkitError
from hookkit.hosts.claude.host import Claude
from tests.harness.host import wait_until
from tests.harness.stand_in import stand_in

AWKWARD = '-e "it\'s" $(touch x) `id` #{pane_id} 100%d;'
STUB = """#!{python}
import json, os, sys
with open({log!r}, "a") as log:
    print(json.dumps([os.path.basename(sys.argv[0]), sys.argv[1:], dict(os.environ)]), file=log)
sys.exit({status})
"""


class Desktop:
    """A PATH that holds only the programs that a test installs."""

    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "log"
        self.log.touch()

    def install(self, name, status=0):
        path = self.folder / name
        path.write_text(STUB.format(python=sys.executable, log=str(self.log), status=status))
        path.chmod(0o755)

    def calls(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


def notify(text, title):
    notifier.notify(text, title, Claude().terminal, lambda _: False)


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    for name in ("TMUX", "CLAUDE_PID", "WSL_DISTRO_NAME", "WSL_INTEROP", "WSLENV", "SSH_CONNECTION"):
        monkeypatch.delenv(name, raising=False)
    if tmux := shutil.which("tmux"):
        (tmp_path / "tmux").symlink_to(tmux)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    return Desktop(tmp_path)


def test_macos_gets_the_text_as_arguments(desktop, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    desktop.install("osascript")
    notify(AWKWARD, "-title")
    ((_, (option, script, *arguments), _),) = desktop.calls()
    assert (option, arguments) == ("-e", ["hookkit", "-title", AWKWARD])
    assert "sound name" in script and "touch" not in script


def test_half_a_surrogate_pair_does_not_stop_a_notification(desktop):
    desktop.install("notify-send")
    notify("cut \ud83d", "title")
    assert desktop.calls()[0][1][-1] == "cut ?"


def test_wsl_gets_the_text_in_the_environment(desktop, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    monkeypatch.setenv("WSLENV", "MINE/p")
    desktop.install("powershell.exe")
    notify(AWKWARD, "Title")
    ((_, arguments, env),) = desktop.calls()
    assert (env["HOOKKIT_TEXT"], env["HOOKKIT_TITLE"]) == (AWKWARD, "Title")
    assert env["WSLENV"] == "MINE/p:HOOKKIT_TITLE:HOOKKIT_TEXT"
    assert "touch" not in " ".join(arguments)


def test_linux_gets_no_markup_and_the_first_sound_that_plays(desktop):
    desktop.install("notify-send")
    desktop.install("canberra-gtk-play", status=1)
    desktop.install("pw-play")
    desktop.install("paplay")
    notify("-u <b>a</b> & C:\\new\x1b\0", "Title")
    calls = desktop.calls()
    assert [name for name, _, _ in calls] == ["notify-send", "canberra-gtk-play", "pw-play"]
    assert calls[0][1] == ["--app-name=hookkit", "--", "Title", "-u &lt;b&gt;a&lt;/b&gt; &amp; C:\\\\new"]


def test_without_a_desktop_the_terminal_rings_and_shows_the_text(desktop, monkeypatch, need):
    need(shutil.which("tmux"), "tmux")
    desktop.install("notify-send", status=1)
    with stand_in() as program, stand_in() as watcher:
        for name, value in program.start("").items():
            monkeypatch.setenv(name, value)
        attach = ["/usr/bin/env", "-u", "TMUX", shutil.which("tmux"), "-S", program.socket, "attach"]
        watcher.tmux("new-session", "-d", "-x", "140", "-y", "20", *attach)
        assert wait_until(lambda: program.tmux("list-clients"))
        program.tmux("set-hook", "-g", "alert-bell", "set-option -g @rang yes")
        notify(AWKWARD, "-title")
        assert wait_until(lambda: f"-title: {AWKWARD}" in watcher.tmux("capture-pane", "-p"))
        assert wait_until(lambda: program.tmux("show-options", "-gqv", "@rang") == "yes")
        assert program.received() == b""


def test_no_way_at_all_is_an_error(desktop):
    with pytest.raises(HookkitError, match="no way to notify"):
        notify("hello", "Title")
