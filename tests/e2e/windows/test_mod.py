"""The mod in the real Windows host. The bed has no terminal UI, so the mod is made to start without one."""

import shutil

import pytest

from tests.e2e.windows.test_host import session
from tests.harness.fake_api import Text, ToolUse

pytestmark = pytest.mark.slow

RULES = """
[[rule]]
on = "PostToolUse"
context = "mod {{ session.mod }}, window {{ session.context_window }}"
notify = "Grüße ✓"
"""


def test_the_mod_starts_hookkit_and_takes_a_step(windows, plugin):
    assert plugin.rules(RULES).run("sync").status == 0
    script = plugin.root / "hooks/hookkit.mod.js"
    shown = windows.project / "toast"
    text = script.read_text().replace("!e.isInteractive", "false")
    script.write_text(
        text.replace("$.ui.toast(text, { timeoutMs: TOAST })", "await $.fs.write('toast', text)")
    )
    shipped = shutil.copytree(plugin.root, windows.drive / "my plügin")
    write = ToolUse("Write", {"file_path": windows.spell(windows.project / "a.txt"), "content": "a"})
    assert "mod true, window 1000000" in session(windows, shipped, [write, Text("Done.", delay=25)])[1]
    assert shown.read_text() == "Grüße ✓"
