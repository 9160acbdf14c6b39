"""The plugin that one job's session loads."""

from __future__ import annotations

import json
import os
import sys

from hookkit import __version__, resources
from hookkit.lean import files
from hookkit.plugin import bundle, loading, wire
from hookkit.plugin.site import Site


def write(root: str, rules_files: list[str]) -> None:
    """Raises HookkitError if the rules do not load."""
    site = Site(root)
    includes = json.dumps(["events.toml", "hookkit:autonomy", *rules_files], ensure_ascii=False)
    files.replace(root + "/events.toml", resources.read("auto/events.toml").encode())
    files.replace(site.rules, os.fsencode(f"include = {includes}\n"))
    files.replace(site.manifest, json.dumps({"name": "hookkit-auto", "version": __version__}).encode())
    wire.rewired(site, loading.load(site.rules).rules).save()
    bundle.install(site.bundle, bundle.running())
    if not os.access(site.bundle, os.X_OK):  # The temporary folder is mounted noexec.
        os.remove(site.bundle)
        os.symlink(os.path.realpath(sys.argv[0]), site.bundle)
