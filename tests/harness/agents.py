"""Run the real Codex, Copilot, Gemini and Qwen against a scripted API, offline.

Linux only. `make agents` installs them. `Agent` refuses to run outside the namespace that `isolate` makes.
"""

import json
import os
import signal
import subprocess

from tests.harness.host import DUMMY_KEY, Pane
from tests.harness.isolate import loopback_only
from tests.harness.other_api import Call
from tests.harness.plugin import ROOT, search_path

PROGRAMS = ROOT / ".tools/agents/node_modules/.bin"
NODE = ROOT / ".tools/node/bin/node"


def write(path, content):
    """Write text, or a table as JSON. A file that starts with `#!` is executable."""
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755 if text.startswith("#!") else 0o644)
    return path


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


class Agent:
    """A scratch home under `root`, with a git project and a from-scratch environment.

    Each kind says how its model calls a tool: `shell`, `create`, `edit` and `read`.
    """

    name = ""
    model = ""
    unattended = ()  # With these, only a hook can refuse a call.
    cautious = ()  # With these, a call that needs approval is refused.
    may_fail = False

    def __init__(self, root, api, cache):
        if not loopback_only():
            raise RuntimeError("the network is reachable: run under `python -m tests.harness.isolate`")
        self.api = api
        self.root = root.resolve()
        self.project = self.root / "project"
        self.options = []
        for folder in (self.project, self.root / "tmp", self.root / "bin"):
            folder.mkdir(parents=True, exist_ok=True)
        (self.root / "bin/node").symlink_to(NODE)
        self.env = {
            "PATH": f"{self.root}/bin:{search_path()}",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
            "HOME": str(self.root),
            "TMPDIR": str(self.root / "tmp"),
            "XDG_CACHE_HOME": str(cache),
        }
        write(self.root / ".profile", f"PATH='{self.env['PATH']}'\n")  # A login shell resets it.
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=self.project, env=self.env, check=True)
        self.configure()

    def command(self, args):
        pairs = [f"{name}={value}" for name, value in self.env.items()]
        return ["env", "-i", *pairs, str(PROGRAMS / self.name), *map(str, args)]

    def run(self, *args, cwd=None, timeout=300):
        """Run without a terminal. Some relaunch themselves, so a timeout ends the whole group."""
        with subprocess.Popen(
            self.command(args),
            cwd=cwd or self.project,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                output, _ = process.communicate(timeout=timeout)
            except BaseException:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        assert process.returncode == 0 or self.may_fail, output
        return output

    def play(self, *turns, cautious=False, cwd=None):
        """Run one prompt, which the model answers with `turns`."""
        self.api.add(*turns)
        mode = self.cautious if cautious else self.unattended
        return self.run(*self.prompt("go"), *mode, *self.options, cwd=cwd)

    def follow_up(self, text, *turns):
        """Send the last session one more prompt."""
        self.api.add(*turns)
        return self.run(*self.resumed(text), *self.options)

    def prompt(self, text):
        return ["-p", text]

    def add_server(self, name, command, *arguments):
        path = self.root / f".{self.name}/settings.json"
        servers = {name: {"command": command, "args": arguments}}
        write(path, {**json.loads(path.read_text()), "mcpServers": servers})

    def interactive(self, *args):
        return Pane(self, [*args, *self.options])


class Codex(Agent):
    name = "codex"
    model = "gpt-5.5"
    unattended = ("--sandbox", "danger-full-access")
    cautious = ("--sandbox", "read-only", "-c", 'approval_policy="on-request"')

    def configure(self):
        self.env["SCRIPTED_KEY"] = DUMMY_KEY
        # The hooks are the test's own. Without this, Codex skips any that nobody has reviewed.
        self.options.append("--dangerously-bypass-hook-trust")
        write(
            self.root / ".codex/config.toml",
            f'model = "{self.model}"\nmodel_provider = "scripted"\n'
            "check_for_update_on_startup = false\n"
            "[analytics]\nenabled = false\n"
            "[features]\ndaemon_auto_start = false\nremote_plugin = false\napps = false\n"
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.api.url}/v1"\n'
            'env_key = "SCRIPTED_KEY"\nwire_api = "responses"\n'
            f'[projects."{self.project}"]\ntrust_level = "trusted"\n',
        )

    def install(self, plugin):
        entry = {"name": plugin.name, "source": f"./{plugin.name}"}
        market = {"name": "market", "owner": {"name": "test"}, "plugins": [entry]}
        write(plugin.parent / ".claude-plugin/marketplace.json", market)
        self.run("plugin", "marketplace", "add", plugin.parent)
        return self.run("plugin", "add", f"{plugin.name}@market")

    def prompt(self, text):
        return ["exec", text]

    def resumed(self, text):
        return ["exec", *self.unattended, "resume", "--last", text]

    def add_server(self, name, command, *arguments):
        self.run("mcp", "add", name, "--", command, *arguments)

    def mcp(self, server, tool, tool_input):
        return [Call(tool.replace("-", "_"), tool_input, "mcp__" + server.replace("-", "_"))]

    def shell(self, line, folder=None):
        return Call("exec_command", {"cmd": line, **({"workdir": str(folder)} if folder else {})})

    def create(self, name, line):
        return Call("apply_patch", patch(f"*** Add File: {name}", f"+{line}"))

    def edit(self, name, old, new):
        return Call("apply_patch", patch(f"*** Update File: {name}", "@@", f"-{old}", f"+{new}"))

    def read(self, name):
        return self.shell(f"cat {name}")


class Copilot(Agent):
    name = "copilot"
    model = "claude-sonnet-4.5"
    wire = "completions"
    unattended = ("--allow-all-tools",)

    def configure(self):
        self.options.append("--trust-folder")
        self.env.update(
            COPILOT_OFFLINE="true",
            COPILOT_AUTO_UPDATE="false",
            COPILOT_PROVIDER_BASE_URL=f"{self.api.url}/v1",
            COPILOT_PROVIDER_API_KEY=DUMMY_KEY,
            COPILOT_PROVIDER_WIRE_API=self.wire,
            COPILOT_MODEL=self.model,
        )

    def install(self, plugin):
        self.options += ["--plugin-dir", plugin]

    def add_server(self, name, command, *arguments):
        server = {"type": "local", "command": command, "args": arguments, "tools": ["*"]}
        write(self.root / ".copilot/mcp-config.json", {"mcpServers": {name: server}})

    def mcp(self, server, tool, tool_input):
        return [Call(f"{server}-{tool}", tool_input)]

    def shell(self, line, folder=None):
        return Call(
            "bash", {"command": f"cd '{folder}' && {line}" if folder else line, "description": "test"}
        )

    def create(self, name, line):
        return Call("create", {"path": str(self.project / name), "file_text": f"{line}\n"})

    def edit(self, name, old, new):
        return Call("edit", {"path": str(self.project / name), "old_str": old, "new_str": new})

    def read(self, name):
        return Call("view", {"path": str(self.project / name)})


class CopilotWithPatches(Copilot):
    """A GPT model is given `apply_patch` in place of the other tools that write."""

    model = "gpt-5.5"
    wire = "responses"
    create = Codex.create
    edit = Codex.edit


class Gemini(Agent):
    name = "gemini"
    model = "gemini-2.5-pro"
    unattended = ("--approval-mode", "yolo")

    def configure(self):
        self.env.update(GEMINI_API_KEY=DUMMY_KEY, GOOGLE_GEMINI_BASE_URL=self.api.url)
        settings = {
            "model": {"name": self.model},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.root / ".gemini/settings.json", settings)
        write(self.root / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def resumed(self, text):
        return [*self.prompt(text), *self.unattended, "--resume", "latest"]

    def mcp(self, server, tool, tool_input):
        return [Call(f"mcp_{server}_{tool}", tool_input)]

    def shell(self, line, folder=None):
        return Call("run_shell_command", {"command": line, **({"dir_path": str(folder)} if folder else {})})

    def create(self, name, line):
        return Call("write_file", {"file_path": name, "content": f"{line}\n"})

    def edit(self, name, old, new):
        return Call("replace", {"file_path": name, "instruction": "x", "old_string": old, "new_string": new})

    def read(self, name):
        return Call("read_file", {"file_path": name})


class Qwen(Agent):
    name = "qwen"
    model = "scripted"
    cautious = ("--approval-mode", "default")
    unattended = ("--approval-mode", "yolo")

    def configure(self):
        self.env.update(
            OPENAI_API_KEY=DUMMY_KEY, OPENAI_BASE_URL=f"{self.api.url}/v1", OPENAI_MODEL=self.model
        )
        settings = {
            "security": {"auth": {"selectedType": "openai"}, "folderTrust": {"enabled": True}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
        }
        write(self.root / ".qwen/settings.json", settings)
        write(self.root / ".qwen/trustedFolders.json", {str(self.root): "TRUST_FOLDER"})

    def install(self, plugin):
        return self.run("extensions", "install", plugin, "--consent")

    def mcp(self, server, tool, tool_input):
        name = f"mcp__{server}__{tool}"
        return [Call("tool_search", {"query": f"select:{name}"}), Call(name, tool_input)]

    def shell(self, line, folder=None):
        return Call("run_shell_command", {"command": line, **({"directory": str(folder)} if folder else {})})

    def create(self, name, line):
        return Call("write_file", {"file_path": str(self.project / name), "content": f"{line}\n"})

    def edit(self, name, old, new):
        return Call("edit", {"file_path": str(self.project / name), "old_string": old, "new_string": new})

    def read(self, name):
        return Call("read_file", {"file_path": str(self.project / name)})
