"""The plugin that one job's session loads."""

from __future__ import annotations

import json
import sys

from hookkit import __version__
from hookkit.authoring import loading
from hookkit.authoring.install import bundle
from hookkit.authoring.lint import rules
from hookkit.compiler import sources
from hookkit.hosts.claude.wiring import wire
from hookkit.hosts.claude.wiring.site import ClaudeSite
from hookkit.system import files, resources
from hookkit.system.portable import os


class Plugin:
    def __init__(self, root: str, rules_files: list[str]) -> None:
        """Writes it. Raises HookkitError if the rules do not load."""
        site = ClaudeSite(root)
        includes = json.dumps(["events.toml", "hookkit:autonomy", *rules_files], ensure_ascii=False)
        files.replace(root + "/events.toml", resources.read("apps/auto/events.toml").encode())
        files.replace(site.rules, os.fsencode(f"include = {includes}\n"))
        files.replace(site.manifest, json.dumps({"name": "hookkit-auto", "version": __version__}).encode())
        files.make_folders(f"{root}/{sources.KEPT}")
        ruleset = loading.load(site.rules)
        for name, _, seen in ruleset.sources.inputs:
            if os.path.isabs(name) and seen.startswith(b"+"):
                files.replace(f"{root}/{sources.kept_name(name)}", seen[1:])
        self.warnings = [f"warning: {loading.located(one, ruleset)}" for one in rules.warnings(ruleset)]
        wire.rewired(site, ruleset.rules, with_mod=False).save()  # The job has a tmux pane of its own.
        bundle.install(site.bundle, bundle.running())
        if not os.access(site.bundle, os.X_OK):  # The temporary folder is mounted noexec.
            os.remove(site.bundle)
            os.symlink(os.path.realpath(sys.argv[0]), site.bundle)
        written = (f"{folder}/{name}" for folder, _, names in os.walk(root) for name in names)
        self._stamps = {path: _stamp(path) for path in written}

    def changed_file(self) -> str | None:
        return next((path for path, stamp in self._stamps.items() if _stamp(path) != stamp), None)


def _stamp(path: str) -> object:
    found = files.stat(path)
    return found and (found.st_size, found.st_mtime_ns)
