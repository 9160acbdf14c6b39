"""The same calls in each agent."""

import json

from bench.timing import Case, report
from bench.workbench import GUARD, HARMLESS
from tests.harness.callers import RECORDED, Caller


class _Timed(Caller):
    """Gives the call to time, and does not make it."""

    def send(self, event, payload, env):
        plugin = self.plugin
        stdin = plugin.home / f"{len(list(plugin.home.iterdir()))}.json"
        stdin.write_text(json.dumps(payload))
        env = {name: value for name, value in {**plugin.env, **env}.items() if value is not None}
        return Case(self.name, [plugin.executable, event], env, plugin.project, stdin)


def run(bench):
    plugin = bench.plugin(GUARD)
    callers, path = [_Timed(name, plugin) for name in RECORDED], str(plugin.project / "a.py")
    write = {"tool_name": "Write", "tool_input": {"file_path": path, "content": "x\n"}}
    groups = {
        "new file": [bench.hook("claude", plugin, fields=write), *(one.write(path, "x") for one in callers)]
    }
    for what, line in (("no match", HARMLESS), ("deny", "cd api && git push -f")):
        groups[what] = [bench.bash("claude", plugin, line), *(one.bash(line) for one in callers)]
    for what, cases in groups.items():
        for case in cases:
            case.name, case.expect = f"guard preset, {what}, {case.name}", "deny" * (what == "deny")
    report("Other agents", [case for cases in groups.values() for case in cases], rounds=200)
