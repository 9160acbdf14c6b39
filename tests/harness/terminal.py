"""The real host in its terminal UI, with plugins made of rules."""

import contextlib
import json
import shutil
import subprocess
from pathlib import Path

from hookkit.authoring.loading import load
from hookkit.hosts.claude.wiring.site import ClaudeSite
from tests.harness.fake_api import ToolUse
from tests.harness.host import wait_until, write_plugin

PATIENCE = 60


class Terminal:
    def __init__(self, host, api, bundle):
        self.host = host
        self.api = api
        self.bundle = bundle
        self.plugins = []
        self.pane = None

    def rules(self, text, name="demo"):
        root = self.host.root / name
        root.mkdir()
        (root / "rules.toml").write_text(text)
        write_plugin(root, {})
        ClaudeSite(str(root)).rewired(load(str(root / "rules.toml")).rules).save()
        shutil.copy(self.bundle, root / "hooks" / "hookkit")
        self.plugins.append(root)
        return root

    def shell_hook(self, event, script):
        """Another plugin, which knows nothing of hookkit."""
        handler = {"type": "command", "command": script}
        self.plugins.append(write_plugin(self.host.root / "other", {event: [{"hooks": [handler]}]}))

    def plugin_options(self):
        return [word for root in self.plugins for word in ("--plugin-dir", str(root))]

    @contextlib.contextmanager
    def session(self, *arguments, prompt="go", mode="default"):
        options = [*arguments, *self.plugin_options(), "--permission-mode", mode]
        with self.host.interactive(*options, *([prompt] if prompt else [])) as self.pane:
            yield self.pane
        self.until(lambda: not self.workers())

    def until(self, condition):
        if not wait_until(condition, PATIENCE):
            with contextlib.suppress(Exception):
                print(self.pane.screen().rstrip(), *self.journal(), sep="\n")
            raise AssertionError("the condition never held")

    def until_shown(self, text):
        self.until(lambda: text in self.pane.screen())

    def until_requests(self, count):
        self.until(lambda: len(self.api.main) >= count)

    def until_acted(self, action, times=1):
        self.until(lambda: sum(action in entry.get("actions", []) for entry in self.journal()) >= times)

    def until_done(self):
        """Wait until hookkit has nothing left to do."""
        self.until(lambda: not self.workers())

    def exit_reason(self):
        """Wait for the session to end, and return the reason that hookkit recorded."""
        self.until(self.pane.exited)
        log = [self.bundle, "log", "--all", "--json", "-n", "999"]
        lines = subprocess.run(log, env=self.host.env, cwd="/", capture_output=True).stdout.splitlines()
        (reason,) = (entry.get("reason", "") for entry in map(json.loads, lines) if "failed" in entry)
        assert not any(reason in str(entry) for entry in self.journal() if reason)
        return reason

    def journal(self):
        paths = self.host.root.glob(".local/state/hookkit/rules/*/journal.jsonl")
        return [json.loads(line) for path in paths for line in path.read_text().splitlines()]

    def workers(self):
        """The command lines of the hookkit processes that run for these plugins."""
        wanted = [f"{root}/hooks/hookkit".encode() for root in self.plugins]
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                if any(word in wanted for word in path.read_bytes().split(b"\0")):
                    found.append(path)
        return found

    def told(self, text):
        """For each request of the main agent, whether `text` was new in it."""
        return [text in request.news for request in self.api.main]

    def gated_task(self):
        """A background command that runs until `open_gate`. Start the session with ALLOW_BASH."""
        command = f"until [ -e {self.host.root}/gate ]; do sleep 0.1; done"
        return ToolUse("Bash", {"command": command, "description": "build", "run_in_background": True})

    def open_gate(self):
        (self.host.root / "gate").touch()


ALLOW_BASH = ("--allowedTools", "Bash")


def background_agent(marker):
    task = {"description": "look", "prompt": marker, "subagent_type": "general-purpose"}
    return ToolUse("Agent", {**task, "run_in_background": True})
