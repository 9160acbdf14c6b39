"""Mixed calls from 16 processes at once. CI makes the full 10,000."""

import json
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

RULES = """include = ["hookkit:guard"]
[[rule]]
on = "PreToolUse"
if.command = "ls"
allow = true
[[rule]]
on = "PreToolUse"
if.command = "make"
ask = "sure?"
[[rule]]
on = ["PreToolUse", "PostToolUse"]
context = "{{ count }}"
log = { file = "calls", line = { session = "{{ session_id }}" } }
"""
CALLS = [
    ("PreToolUse", "Bash", {"command": "cd api && git push -f"}, "deny"),
    ("PreToolUse", "Bash", {"command": "git commit -m 'git push -f'"}, None),
    ("PreToolUse", "Bash", {"command": "ls -l"}, "allow"),
    ("PreToolUse", "Bash", {"command": "ls; make"}, "ask"),
    ("PreToolUse", "Read", {"file_path": ".env"}, "deny"),
    ("PreToolUse", "Read", {"file_path": "README.md"}, None),
    ("PostToolUse", "Bash", {"command": "git push -f"}, None),
]


@pytest.mark.parametrize(
    "total", [10_000 if os.environ.get("CI") and "HOOKKIT_TEST_PYTHON" not in os.environ else 500]
)
def test_no_wrong_decision_and_no_lost_count(plugin, tmp_path, total):
    plugin.rules(RULES).env["XDG_CACHE_HOME"] = str(tmp_path / "cold")
    chance = random.Random(16)
    work = [(f"session-{chance.randrange(4)}", *chance.choice(CALLS)) for _ in range(total)]

    def call(job):
        session, event, tool, tool_input, expected = job
        result = plugin.tool(tool, tool_input, event=event, session_id=session)
        assert (result.status, result.decision, result.told) == (0, expected, "")
        return session, int(result.context)

    with ThreadPoolExecutor(16) as pool:
        counts = sorted(pool.map(call, work))
    sizes = Counter(job[0] for job in work)
    assert counts == [(session, count + 1) for session in sorted(sizes) for count in range(sizes[session])]
    logged = (plugin.project / "calls").read_text().splitlines()
    assert Counter(json.loads(line)["session"] for line in logged) == sizes
