"""The log of rules whose folder has a hash for a name. A repository's worktrees share it."""

from __future__ import annotations

from hookkit.inspect.workspace import projects
from hookkit.model import folders
from hookkit.system import files, paths

LABEL = "/name"  # Holds the plugin's name, or the path of the rules in the main checkout.


def find(rules_file: str) -> tuple[str, str]:
    """Its folder, and its label."""
    if name := paths.name(rules_file) == "rules.toml" and folders.plugin_name(rules_file):
        return folders.own_folder(rules_file), name
    shared = projects.in_main_checkout(paths.resolve(rules_file))
    return folders.own_folder(shared), shared


def labelled(rules_file: str) -> str:
    folder, label = find(rules_file)
    if not files.exists(folder + LABEL):
        files.replace(folder + LABEL, files.encoded(label))
    return folder
