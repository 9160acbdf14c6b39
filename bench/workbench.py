"""Plugins, payloads and transcripts to time."""

import itertools
import json
import subprocess

from bench.timing import Case
from tests.harness.plugin import DATA, ROOT, Plugin

BUNDLE = ROOT / "dist" / "hookkit"
GUARD = 'include = ["hookkit:guard"]\n'
BOTH_PRESETS = 'include = ["hookkit:guard", "hookkit:read-only"]\n'
HARMLESS = "cd api && git status --short | head -20"
COMMIT = """git add -A && git commit -m "$(cat <<'EOF'\nFix the parser (it's been broken)\nEOF\n)\""""


def many(count, body, on="PreToolUse"):
    """`count` rules, each with its own number in place of N."""
    rule = f'[[rule]]\nid = "rule-#N"\non = "{on}"\n{body}\n'
    return "".join(rule.replace("#N", str(number)) for number in range(count))


def regex_rules(count):
    test = r"{ regex = '\btool#N\s+(push|drop)\b' }"
    return many(count, f'if.tool = "Bash"\nif.tool_input.command = {test}\ndeny = "Not tool#N."')


def command_rules(count):
    examples = 'fires = ["tool#N push -f"]\nignores = ["tool#N pull"]'
    return many(count, f'if.command = "tool#N push -f|--force"\ndeny = "Not tool#N."\n{examples}')


class Workbench:
    def __init__(self, scratch):
        self.scratch = scratch
        self._numbers = itertools.count()

    def plugin(self, rules):
        """A wired plugin, whose project is a git repository."""
        plugin = Plugin(self.scratch / str(next(self._numbers)), BUNDLE, self.scratch / "cache").rules(rules)
        subprocess.run(["git", "init", "-q", "-b", "main", plugin.project], check=True)
        (plugin.project / "api").mkdir()
        if (synced := plugin.run("sync")).status:
            raise SystemExit(synced.stderr)
        return plugin

    def file(self, value):
        path = self.scratch / f"input-{next(self._numbers)}"
        path.write_text(json.dumps(value))
        return path

    def hook(self, name, plugin, recording="PreToolUse", fields=(), **options):
        plugin = self.plugin(plugin) if isinstance(plugin, str) else plugin
        payload = plugin.payload(recording, **dict(fields))
        argv = [plugin.executable, payload["hook_event_name"]]
        return Case(name, argv, dict(plugin.env), plugin.project, self.file(payload), **options)

    def bash(self, name, plugin, line=HARMLESS, **options):
        return self.hook(name, plugin, fields={"tool_input": {"command": line}}, **options)

    def command(self, name, plugin, *arguments, **options):
        return Case(name, [plugin.executable, *arguments], plugin.env, plugin.project, **options)

    def transcript(self, megabytes):
        """A recorded session, over and over."""
        path = self.scratch / f"transcript-{megabytes}.jsonl"
        recorded = (DATA / "payloads" / "transcript.jsonl").read_bytes()
        if not path.exists():
            with path.open("wb") as file:
                for turn in range(megabytes * 10**6 // len(recorded)):
                    file.write(recorded.replace(b"msg_0", b"msg_%d_" % turn))
        return path
