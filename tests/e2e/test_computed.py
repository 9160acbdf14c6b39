"""Changed files, counts and token totals, in the real host."""

import subprocess

from tests.harness.fake_api import Text, ToolUse
from tests.harness.terminal import ALLOW_BASH, Terminal

RULES = """
[[rule]]
on = "PostToolUse"
if.count = { every = 2 }
context = "Call number {{ count }}."

[[rule]]
on = "Stop"
if.changed = "*.py"
if.session.total_tokens = { above = "{{ session.output_tokens }}" }
max = 1
deny = "Check {{ changed | name | join ' and ' }}."
"""


def test_a_scripts_changes_are_seen_at_the_stop(host, api, bundle):
    subprocess.run(["git", "init", "-q", host.project], check=True)
    (host.project / "earlier.py").touch()
    (host.project / "make.sh").write_text("touch a.py b.py notes.md")
    ui = Terminal(host, api, bundle)
    ui.rules(RULES)
    api.add(ToolUse("Bash", {"command": "sh make.sh"}), ToolUse("Bash", {"command": "true"}), Text("Done."))
    done = host.run(*ui.plugin_options(), "--permission-mode", "default", *ALLOW_BASH, "-p", "go")
    assert done.returncode == 0
    assert ui.told("Call number") == [False, False, True, False]
    assert ui.told("Check a.py and b.py.") == [False, False, False, True]
