"""Keystrokes while somebody watches with `attach -r`. From 3.7 on, tmux refuses keys in a watcher's name."""

import subprocess

import pytest

from tests.harness.fake_api import Text
from tests.harness.plugin import ROOT
from tests.harness.terminal import Terminal

pytestmark = pytest.mark.slow

NEWEST = ROOT / ".tools" / "tmux" / "bin"
RULES = """[[rule]]
on = "Stop"
if.last_assistant_message = "READY"
type = "typed text"
keys = ["h", "i", "Enter"]
exit = true
"""


@pytest.mark.parametrize("tmux", ["system", "newest"])
def test_keys_are_sent_with_a_read_only_watcher(host, api, bundle, need, tmux):
    if tmux == "newest":
        need((NEWEST / "tmux").exists(), "tmux 3.7 or later: run `tools/newest_tmux.sh .tools/tmux`")
        host.env["PATH"] = f"{NEWEST}:{host.env['PATH']}"
    host.disable_mods()
    ui = Terminal(host, api, bundle)
    api.add(Text("READY"))
    ui.rules(RULES)
    ui.shell_hook("Stop", f"until [ -e {host.root}/gate ]; do sleep 0.05; done")
    with ui.session() as pane:
        attach = ["tmux", "-S", host.root / "x.sock", "-C", "attach", "-r"]
        with subprocess.Popen(attach, env=host.env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
            ui.until(lambda: "read-only" in pane.tmux("list-clients", "-F", "#{client_flags}"))
            assert tmux == "system" or pane.tmux("display-message", "-p", "#{version}") >= "3.7"
            ui.open_gate()
            ui.until(lambda: pane.exited() or any("error" in entry for entry in ui.journal()))
            assert [entry["error"] for entry in ui.journal() if "error" in entry] == []
    assert ui.told("typed text") == [False, True, False]
