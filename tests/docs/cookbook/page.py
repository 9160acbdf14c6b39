"""The cookbook's recipes, and a plugin that runs one of them among stub programs."""

import json
import re
import subprocess
import sys

from tests.harness.plugin import ROOT

PAGE = ROOT / "docs" / "cookbook.md"
BLOCK = re.compile(r"(?ms)^```toml\n(.*?)^```")

_STUB = """#!{python} -IS
import json, sys
call = {{"argv": [{name!r}, *sys.argv[1:]], "stdin": sys.stdin.read()}}
with open({log!r}, "a") as log:
    print(json.dumps(call), file=log)
print({output!r})
sys.exit({status})
"""


def sections():
    """Each recipe's heading, and the text under it."""
    return re.findall(r"(?ms)^### ([^\n]+)\n(.*?)(?=^##+ |\Z)", PAGE.read_text())


def name_of(heading):
    """The name of the test that the recipe must have."""
    return "test_" + "_".join(re.findall(r"[a-z]+", heading.lower().replace("'", "")))


def recipe(test_name):
    (text,) = (text for heading, text in sections() if name_of(heading) == test_name)
    return BLOCK.search(text)[1]


class Kitchen:
    """A plugin's surroundings: its data folder, its project, and stubs that come first on PATH."""

    def __init__(self, plugin):
        self.plugin = plugin
        self.project = plugin.project
        self.data = plugin.home / "plugin data"
        self.bin = plugin.home / "bin"
        self.log = plugin.home / "calls.jsonl"
        self.bin.mkdir()
        self.log.touch()
        plugin.env.update(
            PATH=f"{self.bin}:{plugin.env['PATH']}",
            CLAUDE_PLUGIN_DATA=str(self.data),
            GIT_CONFIG_NOSYSTEM="1",
            GIT_CEILING_DIRECTORIES=str(plugin.project.parent),
        )
        (plugin.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")

    def stub(self, name, output="", status=0):
        path = self.bin / name
        path.write_text(
            _STUB.format(python=sys.executable, name=name, log=str(self.log), output=output, status=status)
        )
        path.chmod(0o755)

    def calls(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def ran(self):
        """The arguments of each stub that has run since the last look."""
        calls = self.calls()
        self.log.write_text("")
        return [call["argv"] for call in calls]

    def file(self, name, text=""):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments],
            cwd=self.project,
            env=self.plugin.env,
            check=True,
            capture_output=True,
            text=True,
        ).stdout.rstrip()

    def repository(self):
        self.file("app.py", "first\n")
        self.git("init", "-b", "main")
        self.git("add", ".")
        self.git("commit", "-m", "First")

    def write(self, name, content="", event="PostToolUse", **fields):
        tool_input = {"file_path": str(self.project / name), "content": content}
        return self.plugin.tool("Write", tool_input, event=event, **fields)
