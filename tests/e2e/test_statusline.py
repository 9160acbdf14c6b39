"""The installed status line, in the real terminal UI."""

import json
import subprocess

import pytest

from tests.harness.fake_api import Text, ToolUse
from tests.harness.host import wait_until, write_plugin


@pytest.fixture
def flags(host, bundle):
    mine = {"type": "command", "command": "echo my own line"}
    (host.config / "settings.json").write_text(json.dumps({"statusLine": mine}))
    subprocess.run([bundle, "statusline", "--install"], env=host.env, check=True, capture_output=True)
    host.env["ENABLE_PROMPT_CACHING_1H"] = "1"
    hooks = {
        "SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "echo '# Style'"}]}]
    }
    skills = {
        f"skills/{name}/SKILL.md": "---\ndescription: A skill\n---\n" + "x" * 4000 for name in ("tdd", "qa")
    }
    root = write_plugin(host.root / "kit", hooks, skills)
    return ["--permission-mode", "default", "--plugin-dir", root, "--allowedTools", "Skill"]


def test_it_follows_the_session_and_the_terminal(host, api, flags):
    loaded = "loaded: style·hook 2  tdd 1.0k  qa 2.0k ×2"
    with host.interactive(*flags) as pane:
        pane.wait_for("ctx –")
        api.add(ToolUse("Skill", {"skill": "kit:tdd"}))
        for number, prompt in enumerate(("go", "/kit:qa", "/kit:qa")):
            api.add(Text(f"reply {number}", usage={"input_tokens": 248_000}))
            pane.submit(prompt)
            pane.wait_for(f"reply {number}")
        pane.wait_for(loaded)
        pane.wait_for("m │ ctx 62% → /handoff")
        assert "my own line" in pane.screen()
        pane.tmux("resize-window", "-x", "34")
        pane.wait_for("loaded: qa 2.0k ×2  +2", 40)
        pane.submit("/exit")
        assert wait_until(pane.exited)
    with host.interactive(*flags, "--continue") as pane:
        pane.wait_for(loaded)
        pane.submit("/compact")
        pane.wait_for("Compacted")
        assert wait_until(lambda: "loaded:" not in pane.screen(), 40)
        api.add(Text("Afresh."))
        pane.submit("go")
        pane.wait_for("Afresh.")
        assert "x" * 4000 not in json.dumps(api.main[-1].body)
