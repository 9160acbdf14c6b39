"""The host's PowerShell tool, which it offers on Linux too where `pwsh` is installed."""

from tests.harness.fake_api import FakeApi, ToolUse
from tests.harness.host import Host
from tests.harness.plugin import ROOT

INSTALLED = ROOT / ".tools" / "powershell"
RULES = """
include = ["hookkit:guard"]

[[rule]]
on = "PreToolUse"
if.command = "Get-Content"
if.path = "private.txt"
deny = "{{ path | name }} is private"
"""


def test_a_rule_holds_for_an_alias_and_so_does_the_guard(plugin, tmp_path, cache, need):
    need((INSTALLED / "bin/pwsh").exists(), "PowerShell in .tools/powershell")
    plugin.rules(RULES)
    assert plugin.run("sync", cwd=plugin.root).status == 0
    lines = ("GC -Lit:./private.txt", "gc public.txt # not private.txt", "type .\\.env")
    with FakeApi([ToolUse("PowerShell", {"command": line}) for line in lines]) as api:
        env = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
        env |= {"DOTNET_ROOT": str(INSTALLED / "lib/dotnet"), "XDG_CACHE_HOME": str(cache)}
        host = Host(tmp_path / "host", api.url, env=env)
        host.env["PATH"] += f":{INSTALLED / 'bin'}"
        for name in ("private", "public"):
            (host.project / f"{name}.txt").write_text(f"the {name} words")
        (host.project / ".env").write_text("the secret words")
        options = [
            "--plugin-dir",
            plugin.root,
            "--permission-mode",
            "default",
            "--allowedTools",
            "PowerShell",
        ]
        host.run("-p", "go", *options)
    assert "private.txt is private" in api.main[1].news
    assert "the public words" in api.main[2].news
    assert ".env may hold secrets" in api.main[3].news
    assert "the secret words" not in api.main[3].news
