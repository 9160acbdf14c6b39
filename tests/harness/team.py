"""A team's repository, with its scopes and its past sessions."""

import json
import re
import shutil


class Team:
    """A repository and a home, with the executable outside both, as on a team lead's machine."""

    def __init__(self, plugin, bundle):
        self.plugin, self.bundle = plugin, bundle
        self.home, self.project = plugin.home, plugin.project
        self.git("init", "-qb", "main")

    def run(self, *arguments, **options):
        return self.plugin.run(*arguments, executable=self.bundle, **options)

    def git(self, *arguments):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
        done = self.plugin.run(*identity, *arguments, executable=shutil.which("git"))
        assert done.status == 0, done.stderr
        return done.stdout

    def scope(self, name, rules):
        assert self.run("init", "--scope", name).status == 0
        above = self.home if name == "user" else self.project
        folder = above / ".claude" / ("hookkit.local" if name == "local" else "hookkit")
        (folder / "rules.toml").write_text(rules)
        done = self.run("sync", folder)
        assert done.status == 0, done.stderr
        return folder

    def record(self, name, commands, folder=None, day="2026-03-01", branch="main"):
        folder = str(folder or self.project)
        path = self.home / ".claude/projects" / re.sub("[^a-zA-Z0-9]", "-", folder) / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        common = {"cwd": folder, "sessionId": name, "gitBranch": branch}
        rows = [{"type": "user", "message": {"content": "Go"}, "timestamp": f"{day}T12:00:00.000Z", **common}]
        for number, command in enumerate(commands):
            call = {"type": "tool_use", "id": f"t{number}", "name": "Bash", "input": {"command": command}}
            when = f"{day}T12:00:{number + 1:02}.000Z"
            rows.append({"type": "assistant", "message": {"content": [call]}, "timestamp": when, **common})
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def fire(self, folder, command, session="s1"):
        project = str(folder.parents[1])
        payload = self.plugin.payload(
            "PreToolUse", tool_input={"command": command}, cwd=project, session_id=session
        )
        options = {"stdin": json.dumps(payload), "env": {"CLAUDE_PROJECT_DIR": project}}
        return self.plugin.run("PreToolUse", executable=folder / "hookkit", **options)
