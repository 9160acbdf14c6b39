import shutil

import pytest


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


@pytest.fixture
def team(plugin, bundle):
    return Team(plugin, bundle)
